"""Sparse × dense products."""

import numba
import numpy as np
from scipy.sparse import csr_array

from coco.plumbing.arrays import on_cache_line


def multiply(sparse: csr_array, dense: np.ndarray) -> np.ndarray:
    """`sparse @ dense` in float32, faster than SciPy's. `dense` may be int8."""
    product = on_cache_line(sparse.shape[0], dense.shape[1], make=np.empty)
    indptr, indices = (np.asarray(array, np.int32) for array in (sparse.indptr, sparse.indices))
    _multiply(indptr, indices, np.asarray(sparse.data, np.float32), np.ascontiguousarray(dense), product)
    return product


@numba.njit(cache=True, nogil=True, fastmath=True)
def _multiply(
    indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, x: np.ndarray, out: np.ndarray
) -> None:
    """Write the product to `out`, four entries of a row at a time."""
    for row in range(len(out)):
        k, end = indptr[row], indptr[row + 1]
        for j in range(x.shape[1]):
            out[row, j] = 0
        while k + 4 <= end:
            a, b, c, d = data[k], data[k + 1], data[k + 2], data[k + 3]
            p, q = np.uint32(indices[k]), np.uint32(indices[k + 1])
            r, s = np.uint32(indices[k + 2]), np.uint32(indices[k + 3])
            for j in range(x.shape[1]):
                out[row, j] += a * x[p, j] + b * x[q, j] + c * x[r, j] + d * x[s, j]
            k += 4
        for rest in range(k, end):
            a, p = data[rest], np.uint32(indices[rest])
            for j in range(x.shape[1]):
                out[row, j] += a * x[p, j]
