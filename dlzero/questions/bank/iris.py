"""Chapter 10's questions."""

from itertools import product

import numpy as np

from dlzero.questions import Ask, Draw, num, question


def _standard_error(percent: int, N: int) -> float:
    """In points: the spread of one sample's result, over the root of the number of samples."""
    return 100 * np.std(np.arange(100) < percent) / np.sqrt(N)


@question(10, "The standard error of an accuracy")
def another_model_on_another_test(draw: Draw) -> Ask:
    N, percent, k = draw.pick(100, 400, 2500), draw.pick(80, 90, 98), draw.pick(0.25, 4, 25)
    a, old = percent / 100, _standard_error(50, N)
    spread = (a * (1 - a)) ** 0.5 / 0.5
    size = "a quarter as large" if k < 1 else f"{k} times as large"
    return Ask(
        f"A model with a true accuracy of 50% is tested, and the standard error, in percentage "
        f"points, is {num(old)}. Another model has a true accuracy of {percent}%, and its test set "
        f"is {size}. What is its standard error, in points?",
        answer=_standard_error(percent, round(k * N)),
        by_hand=old * spread / k**0.5,
        mistakes={
            "Takes the standard error to depend on the test's size alone.": old / k**0.5,
            "Forgets the square root of the test's size.": old * spread / k,
            "Scales the standard error as if it were the variance.": old * spread**2 / k,
            "Leaves out the test's size.": old * spread,
        },
        working=rf"""
            The standard error is $\sqrt{{a(1 - a)/N}}$. The factor $\sqrt{{a(1 - a)}}$ goes from
            0.5 to $\sqrt{{{a} \times {num(1 - a)}}} = {num(spread / 2)}$, and $\sqrt{{N}}$ is
            multiplied by {num(k**0.5)}. So it is ${num(old)} \times ({num(spread / 2)} / 0.5)
            / {num(k**0.5)} = {num(old * spread / k**0.5)}$.
            """,
    )


@question(10, "Cross-validation", vote=True)
def what_the_rounds_add_up_to(draw: Draw) -> Ask:
    folds, size = draw.pick(4, 5, 10), draw.pick(20, 30, 40, 50, 60)
    N = folds * size
    tested = np.arange(N) % folds == np.arange(folds)[:, None]  # round, row

    def counts(trains: int, answers: int) -> str:
        return f"{trains} rows, and {answers} predictions"

    return Ask(
        f"We cross-validate once on {N} rows, with {folds} folds. On how many rows does each model "
        "train, and on how many test predictions does the final accuracy rest?",
        answer=counts((~tested[0]).sum(), tested.sum()),
        by_hand=counts(N - size, N),
        mistakes={
            "Counts the predictions of one round only.": counts(N - size, size),
            "Trains on one fold, and tests on all the others.": counts(size, folds * (N - size)),
            **draw.pick(
                {"Lets each model train on its own test fold too.": counts(N, N)},
                {"Trains and tests each model on every row.": counts(N, folds * N)},
            ),
        },
        working=rf"""
            A fold has ${N} / {folds} = {size}$ rows, and each model trains on the other {N - size}.
            Every row is tested in exactly one round, so there are {N} predictions.
            """,
    )


@question(10, "Which spread does an error bar show")
def which_luck(draw: Draw) -> Ask:
    N, percent = draw.pick(200, 300, 400, 600), draw.pick(60, 70, 80, 90)
    folds, shuffles = draw.pick(5, 10), draw.pick(4, 9, 16)
    wanted, rows, reason = draw.pick(
        (
            "the overall accuracy, from the luck of which rows were collected",
            N,
            f"Shuffling brings no new rows, so there are still only {N}",
        ),
        (
            "the accuracy on a single fold, in a single shuffle",
            N // folds,
            f"One fold has ${N} / {folds} = {N // folds}$ rows",
        ),
    )
    a = percent / 100
    counted = {
        "Counts every row, though one fold holds only some of them.": N,
        "Counts the rows of one fold, though every row is tested.": N // folds,
        "Counts each row again in every shuffle, as if it were new.": N * shuffles,
        **draw.pick(
            {"Counts the folds, in place of the rows.": folds},
            {"Counts the rows that a model trains on, not those that are tested.": N - N // folds},
        ),
    }
    return Ask(
        f"A pipeline is cross-validated on {N} rows, with {folds} folds. This is repeated for "
        f"{shuffles} shuffles, and the overall accuracy is {percent}%. Estimate, in percentage "
        f"points, the standard error of {wanted}.",
        answer=_standard_error(percent, rows),
        by_hand=100 * (a * (1 - a) / rows) ** 0.5,
        mistakes={name: _standard_error(percent, n) for name, n in counted.items() if n != rows},
        working=rf"""
            {reason}. The standard error is
            $100 \sqrt{{{a} \times {num(1 - a)} / {rows}}} \approx
            {num(100 * (a * (1 - a) / rows) ** 0.5, 1)}$ points.
            """,
        places=1,
    )


@question(10, "The confusion matrix")
def false_alarms(draw: Draw) -> Ask | None:
    sick = draw.pick(200, 300, 400, 600)
    recall, precision = draw.pick(40, 50, 60, 75, 80, 90), draw.pick(25, 40, 60, 75, 80, 90)
    found = sick * recall // 100
    if 100 * found % precision or found * precision % 100:
        return None
    called = 100 * found // precision
    healthy = np.arange(1, 2000)
    return Ask(
        f"A test set has {sick} sick patients, and many healthy ones. For the class “sick”, a "
        f"model's recall is {recall}% and its precision is {precision}%. How many healthy patients "
        "does it call sick?",
        answer=healthy[np.argmin(abs(100 * found / (found + healthy) - precision))],
        by_hand=called - found,
        mistakes={
            "Counts the sick patients who are called healthy.": sick - found,
            "Takes precision for a share of the sick, not of those called sick.": (
                sick * (100 - precision) / 100
            ),
            "Counts everyone who is called sick.": called,
            "Takes precision for a share of the sick who were found.": (
                found * (100 - precision) / 100
            ),
        },
        working=rf"""
            The model finds ${recall / 100} \times {sick} = {found}$ of the sick. They are
            {precision}% of all whom it calls sick, so it calls ${found} / {precision / 100} =
            {called}$ sick. The healthy among them number ${called} - {found} = {called - found}$.
            """,
    )


@question(10, "Data leakage: a published experiment")
def copies_in_the_test_set(draw: Draw) -> Ask:
    N = draw.pick(200, 400, 500)
    copies = N * draw.pick(20, 40, 50, 60) // 100
    right = copies + (N - copies) * draw.pick(25, 30, 40, 50, 60, 75) // 100
    results = np.arange(N) < right  # the copies come first
    percent, new = 100 * right / N, N - copies
    return Ask(
        f"A model gets {right} of {N} test rows right. It then turns out that {copies} of the test "
        "rows are copies of training rows, and the model got all of those right. What is the "
        "fair estimate of its accuracy on new rows?",
        answer=100 * results[copies:].mean(),
        by_hand=100 * (right - copies) / new,
        mistakes={
            "Counts the copies, which the model may simply have memorized.": percent,
            "Counts the copies as mistakes, in place of leaving them out.": (
                100 * (right - copies) / N
            ),
            "Takes off the copies' share, as if they were no easier than the rest.": (
                percent * new / N
            ),
        },
        working=rf"""
            The copies are a leak, so leave them out altogether. That leaves ${N} - {copies} =
            {new}$ rows, with ${right} - {copies} = {right - copies}$ right:
            $100 \times {right - copies} / {new} = {num(100 * (right - copies) / new, 1)}$%.
            """,
        places=1,
        unit="%",
    )


@question(10, "Choosing hyperparameters", vote=True)
def the_luck_does_not_last(draw: Draw) -> Ask:
    true, settings = draw.whole(70, 86), draw.pick(20, 30, 50)
    which, sign, choose = draw.pick(("best", 1, np.argmax), ("worst", -1, np.argmin))
    luck = sign * draw.pick(4, 6)
    # Every outcome for two settings, with one validation sample and then one fresh sample.
    outcomes = np.array([*product([0, 1], repeat=4)])
    chances = np.where(outcomes, true / 100, 1 - true / 100).prod(axis=1)
    fresh = outcomes[range(16), 2 + choose(outcomes[:, :2], axis=1)]
    return Ask(
        f"Suppose that {settings} trained models all have a true accuracy of exactly {true}%. On a "
        f"small validation set, the {which} of them gets {true + luck}%. What accuracy do you "
        "expect of that model on a fresh test set?",
        answer=100 * chances @ fresh,
        by_hand=true,
        mistakes={
            "Takes the validation result for the truth, though it was picked for its luck.": (
                true + luck
            ),
            "Expects some of the luck to last, though the models are equally good.": (
                true + luck // 2
            ),
            "Expects the luck to be paid back on the next test.": true - luck,
        },
        working=f"""
            The models are equally good, so the gap of {abs(luck)} points is all luck. The fresh
            samples played no part in the choice, so on them we expect the true accuracy, {true}%.
            """,
        unit="%",
    )


@question(10, "Is one model better than another")
def shared_mistakes(draw: Draw) -> Ask:
    N, both, only_a = draw.pick(500, 1000, 2000), 5 * draw.whole(3, 12), draw.whole(6, 25)
    only_b = only_a + draw.whole(4, 20)
    a_wrong = np.arange(N) < both + only_a
    b_wrong = np.roll(np.arange(N) < both + only_b, only_a)
    a, b, M = a_wrong.sum(), b_wrong.sum(), only_a + only_b
    coins = a_wrong.astype(int) - b_wrong
    verdict = "passes" if b - a > 2 * M**0.5 else "does not pass"
    return Ask(
        f"On the same {N} test samples, model A makes {a} mistakes and model B makes {b}. There "
        f"are {both} samples that both get wrong. In a paired comparison, we believe a lead only "
        "beyond two standard deviations of what luck gives. How many samples is that limit?",
        answer=2 * np.linalg.norm(coins),
        by_hand=2 * (a + b - 2 * both) ** 0.5,
        mistakes={
            "Adds all the mistakes, though the shared ones favour neither model.": (
                2 * (a + b) ** 0.5
            ),
            "Takes the root of the lead, in place of the number of disputed samples.": draw.pick(
                2 * (b - a) ** 0.5, None
            ),
            **draw.pick(
                {"Counts the samples that both get wrong as disputed.": 2 * (M + both) ** 0.5},
                {"Gives one standard deviation.": M**0.5},
            ),
            "Counts every test sample as disputed.": 2 * N**0.5,
        },
        working=rf"""
            Only A is wrong on ${a} - {both} = {only_a}$ samples, and only B on ${b} - {both} =
            {only_b}$. So $M = {M}$ are disputed, and the limit is
            $2 \sqrt{{{M}}} \approx {num(2 * M**0.5, 1)}$. A's lead of {b - a} {verdict} it.
            """,
        places=1,
    )
