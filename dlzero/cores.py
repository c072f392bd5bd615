"""Cut a large job into parts, for the processor's cores to share.

The cuts depend on the job's size alone. So the result is the same on any number of cores, and in
the browser, which has one. threads.py runs the parts.
"""

import sys
from collections.abc import Callable

import numpy as np

from dlzero.threads import MOST_THREADS, each

SMALL = 2**17  # a job on fewer numbers is over before another thread could help
PRODUCTS_TO_A_NUMBER = 64  # multiplications in a product that take as long as fetching a number
NO_BLAS = sys.platform == "emscripten"  # in the browser


def product(A: np.ndarray, B: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    """``A @ B``. The cores share it if A and B are large matrices."""
    numbers = A.size * B.shape[1] // PRODUCTS_TO_A_NUMBER if A.ndim == B.ndim == 2 else 0
    cuts = parts(max(len(A), B.shape[1]), numbers, least=48) if numbers >= SMALL else []
    if len(cuts) < 2:
        return whole_product(A, B, out)
    C = np.empty((len(A), B.shape[1]), np.result_type(A, B)) if out is None else out
    if len(A) >= B.shape[1]:
        each(lambda rows: whole_product(A[rows], B, out=C[rows]), cuts)
    else:
        each(lambda columns: whole_product(A, B[:, columns], out=C[:, columns]), cuts)
    return C


def whole_product(A: np.ndarray, B: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    """``A @ B`` on one core. Without BLAS, einsum is several times faster, but for short rows."""
    if not (NO_BLAS and B.ndim == 2 and A.shape[1:] == B.shape[:1] and min(B.shape) >= 16):
        return np.matmul(A, B, out=out)
    C = np.einsum("ik,kj->ij", np.ascontiguousarray(A), B)  # slower if it must follow out's layout
    if out is None:
        return C
    out[:] = C
    return out


def by_rows(work: Callable[..., object], *arrays: np.ndarray) -> None:
    """``work(*arrays)``, for work that treats each row alone and fills some of the arrays."""
    largest = max([array.size for array in arrays])
    if largest < SMALL:
        work(*arrays)
    else:
        each(lambda rows: work(*[array[rows] for array in arrays]), parts(len(arrays[0]), largest))


def parts(length: int, numbers: int, least: int = 1) -> list[slice]:
    """Cut so many rows into 1, 2, 4 or 8 parts, of ``least`` rows or more.

    Each cut costs some time, which one core would never win back. So only a huge job gets many.
    """
    count = 1
    while 2 * count <= min(MOST_THREADS, length // least) and numbers >= SMALL * count**4:
        count *= 2
    return [slice(length * n // count, length * (n + 1) // count) for n in range(count)]
