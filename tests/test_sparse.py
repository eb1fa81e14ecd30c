import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from coco.plumbing.sparse import add_transposed, multiply


@given(st.integers(1, 170), st.integers(0, 7), st.integers(0, 1000))
def test_products_are_those_of_scipy_at_any_width(width, start, seed):
    rng, rows = np.random.default_rng(seed), slice(start, 7)
    sparse = csr_array(rng.poisson(0.4, (8, 5)).astype(np.float32))
    dense, pulls = (rng.standard_normal((size, width), np.float32) for size in (5, 7 - start))
    small = rng.integers(-128, 128, dense.shape, np.int8)
    assert np.allclose(multiply(sparse, dense, rows), sparse[rows] @ dense, atol=1e-5)
    assert (multiply(sparse, small) == sparse @ small).all()
    expected = dense + sparse[rows].T @ pulls
    add_transposed(sparse, pulls, dense, rows)
    assert np.allclose(dense, expected, atol=1e-5)
