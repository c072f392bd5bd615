"""Numbers as a question prints them."""

import numpy as np
from numpy.typing import ArrayLike


def num(value: ArrayLike, places: int = 3) -> str:
    """LaTeX for a number, a list of numbers or a matrix, rounded to so many decimal places."""
    array = np.asarray(value, dtype=np.float64)
    if array.ndim == 1:
        return "(" + ", ".join(num(one, places) for one in array) + ")"
    if array.ndim > 1:
        rows = (" & ".join(num(one, places) for one in row) for row in array)
        return r"\begin{bmatrix} " + r" \\ ".join(rows) + r" \end{bmatrix}"
    # A half rounds away from 0, as people round it, even if float arithmetic left it just short.
    digits = f"{float(array) + np.copysign(1e-4 * 10.0**-places, array):,.{places}f}"
    digits = digits.rstrip("0").rstrip(".") if places else digits
    if abs(array) < 10_000:
        digits = digits.replace(",", "")
    return "0" if digits == "-0" else digits.replace(",", "{,}")


def signed(value: float, places: int = 3) -> str:
    """``num``, in brackets if it is negative: for a number that follows + or ×."""
    digits = num(value, places)
    return f"({digits})" if digits.startswith("-") else digits
