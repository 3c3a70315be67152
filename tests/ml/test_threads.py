import numpy  # noqa: F401
from threadpoolctl import threadpool_info, threadpool_limits

from corefinery.ml.threads import one_blas_thread


def numpy_threads():
    return {each["num_threads"] for each in threadpool_info() if "numpy" in each["filepath"]}


def test_the_limit_lasts_until_its_last_holder_leaves_in_any_order():
    first, second = one_blas_thread(), one_blas_thread()
    with threadpool_limits(2):
        before = numpy_threads()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert numpy_threads() <= {1}
        second.__exit__(None, None, None)
        assert numpy_threads() == before
