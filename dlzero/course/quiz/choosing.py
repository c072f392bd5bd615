"""What the secret decides: which questions are asked, with which numbers, and in what order."""

import hmac
import json
from dataclasses import dataclass, replace
from itertools import chain, islice

from dlzero.questions.asking import Question
from dlzero.questions.variants import LETTERS, Variant, all_variants, on_slides, variants


@dataclass(frozen=True)
class Chooser:
    secret: str
    title: str

    def questions(self, bank: list[Question], own: list[Question], count: int) -> list[Question]:
        """All of the teacher's own, as far as they fit, then from the chapters that have fewest."""
        chosen: list[Question] = []
        for pool in own, bank:
            # Each has its own rank, so to skip one question does not reshuffle the rest.
            left = sorted(pool, key=lambda one: self._rank(one.chapter, one.name))
            while left and len(chosen) < count:
                asked = [one.chapter for one in chosen]
                need = {one: (asked.count(one.chapter), self._rank(one.chapter)) for one in left}
                chosen.append(min(left, key=need.__getitem__))
                left.remove(chosen[-1])
        return sorted((one for one in bank + own if one in chosen), key=lambda one: one.chapter)

    def variants(self, question: Question, count: int, paper: bool, public: bool) -> list[Variant]:
        """Half of a question's variants are for paper and half for platforms, whatever the title.

        So an examination never repeats a quiz, unless the question has fewer than four variants.
        """
        slide = {on_slides(question).gist} if public else set()
        firsts = [
            one for one in variants(question, self._digest("halves"), 5) if one.gist not in slide
        ][:4]
        sides = {one.gist: n < 2 for n, one in enumerate(firsts)}  # two for each, at least

        def fits(gist: str) -> bool:
            for_paper = sides.get(gist, self._digest("half", question.name, gist) < "8")
            return gist not in slide and (for_paper == paper or len(firsts) < 4)

        found: dict[str, Variant] = {}
        drawn = chain(all_variants(question, self._rank("numbers")), firsts)
        for variant in islice((one for one in drawn if fits(one.gist)), count):
            found.setdefault(variant.gist, variant)
        return list(found.values())

    def versions(self, pairs: list[list[Variant]]) -> dict[str, list[Variant]]:
        """No question has the same place in both, and no place or question the same letter."""
        pairs = sorted(pairs, key=lambda pair: self._rank("order", pair[0].question.name))
        a, b = [pair[0] for pair in pairs], []
        for place, neighbours in enumerate(a):
            pair = pairs[place - len(pairs) // 2]
            free = [n for n in range(len(LETTERS)) if n not in (neighbours.right, pair[0].right)]
            right = min(free, key=lambda n: self._rank("letter", place, n))
            options = list(pair[-1].options)
            options.insert(right, options.pop(pair[-1].right))
            b.append(replace(pair[-1], options=tuple(options)))
        return {"A": a, "B": b}

    def _rank(self, *purpose: object) -> str:
        return self._digest("title", self.title, *purpose)

    def _digest(self, *purpose: object) -> str:
        return hmac.digest(self.secret.encode(), json.dumps(purpose).encode(), "sha256").hex()
