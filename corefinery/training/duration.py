"""How long adapting will take, from how fast this machine multiplies matrices."""

import math
import timeit

import numpy as np

from corefinery.ml.threads import one_blas_thread

_SIDE = 512
_PRODUCTS_A_WORD_LABELLED = 1.4
_PRODUCTS_A_WORD_LEARNED = 0.9
"""In products of two matrices of that side, as measured on a Xeon without VNNI or bf16."""
_OTHER_WORDS = 40_000
"""What the passages, the checks and starting up cost, as words learned."""


def adaptation_minutes(words: int, passes: int, workers: int) -> int:
    matrix = np.ones((_SIDE, _SIDE), dtype=np.float32)
    with one_blas_thread():
        seconds = min(timeit.repeat(lambda: matrix @ matrix, number=1, repeat=10))
    labelling = words * _PRODUCTS_A_WORD_LABELLED / workers
    learning = (passes * words + _OTHER_WORDS) * _PRODUCTS_A_WORD_LEARNED
    return math.ceil(seconds * (labelling + learning) / 60)
