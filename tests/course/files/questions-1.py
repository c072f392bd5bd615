from dlzero.questions import Ask, num, question


@question(4, "Prices")
def awkward(draw):
    return Ask(
        "Café: $5 or $10? <b>Bold</b> <script>alert(1)</script> & **{so}** on, `a<b & {c}$`.\n\n"
        "```{.python .run}\nGROUP\n\nprint('$x$ \\\\')\n```\n\n"
        r"Is $a<b \text{<i>} {}$ in \$2, ![x](secret.txt) \num{3}?",
        answer="1. yes",
        mistakes={"Has <u> & a < b.": "> 0", "Second $x_1^*$.": "a) no", "Third.": "% *"},
        working="]]> <!-- gone? -->",
    )


@question(4)
def doubled(draw):
    m = draw.wholes(1, 9, 2, 2, repeats=False)
    return Ask(
        f"What is twice ${num(m)}$?",
        answer=2 * m,
        mistakes={"Squares.": m * m, "Halves.": m / 2, "Transposes.": 2 * m.T},
        working=f"It is ${num(2 * m)}$.",
    )
