"""Take a displayed equation apart: into the lines of a derivation, or down to its results."""

import re

ALIGNED = re.compile(r"\s*\\begin\{aligned\}(.*)\\end\{aligned\}\s*", re.DOTALL)
TOKEN = re.compile(r"\\\\(?:\[\w+\])?|\\begin\b|\\end\b|\\.|[{}&]")
RELATION = re.compile(r"[=<>]|\\(leq?|geq?|neq?|approx|propto|to)\b")
SHORT = 42  # characters of LaTeX: a first line as short as this is worth recalling too


def rows(display: str) -> list[list[str]]:
    """The cells of each row. A display that is not `aligned` is one cell."""
    latex = re.sub(r"^\s*\\\[|\\\]\s*$|\\tag\{.*?\}", "", display)
    if not (aligned := ALIGNED.fullmatch(latex)):
        return [[latex.strip()]]
    found: list[list[str]] = [[]]
    latex, depth, start = aligned[1] + r"\\", 0, 0
    for token in TOKEN.finditer(latex):
        depth += (token[0] in ("{", r"\begin")) - (token[0] in ("}", r"\end"))
        if depth == 0 and token[0].startswith(("&", r"\\")):
            found[-1].append(latex[start : token.start()].strip())
            start = token.end()
            if token[0] != "&":
                found.append([])
    return [row for row in found if any(row)]


def runs_on(row: list[str]) -> bool:
    """Whether a row is only the rest of a line that was too long."""
    return not row[0] and not RELATION.match(row[1])


def results(display: str) -> list[str]:
    """What a display says, without its reasons or the middle of a chain of equalities."""
    chains: list[list[str]] = []
    for row in rows(display):
        left, right = (re.sub(r"\s*(?<!\\)(?<!\\right)[.,]$", "", c) for c in [*row, ""][:2])
        if left or not chains:
            chains.append([left, right])
        elif runs_on(row):
            chains[-1][-1] += re.sub(r"^(\\quad|\\;)*", " ", right)
        else:
            chains[-1].append(right)
    for chain in chains:
        if all(link.startswith("=") for link in chain[1:]):
            del chain[1 + (len(chain[1]) <= SHORT) : -1]
    return [" ".join(chain).strip() for chain in chains]


def citations(text: str) -> list[str]:
    r"""What looks like an equation's number in Markdown. In maths, only \text can cite."""

    def words(maths: re.Match[str]) -> str:
        return " ".join(re.findall(r"\\text\{.*?\}", maths[0]))

    text = re.sub(r"`+[^`]*`+|\$+[^$]*\$+", words, text)
    return re.findall(r"\((\d+\.\d+)\)", text)
