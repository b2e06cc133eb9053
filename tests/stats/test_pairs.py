import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from validity.stats import pairs
from validity.stats.means import Sampling


@given(
    st.integers(0, 10_000),
    st.sampled_from([0, 0.2, 0.9]),
    st.sampled_from([0, 1, 15]),
    st.booleans(),
    st.sampled_from([7, 100]),
)
def test_products_give_what_the_differences_give(seed, missing, digits, bounded, block):
    rng = np.random.default_rng(seed)
    matrix = rng.random((6, 20)).round(digits)
    matrix[1], matrix[2] = matrix[0], matrix[0] * (1 - 1e-9)
    matrix[rng.random(matrix.shape) < missing] = np.nan
    matrix, bounds = (matrix, (0, 1)) if bounded else (matrix * 1e3 + 1e6, None)
    first, second = np.nonzero(~np.eye(6, dtype=bool))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pairs, "_BLOCK", block)
        fast = pairs.from_products(matrix, first, second, bounds)
    plain = pairs.from_differences(matrix, first, second, bounds, Sampling())
    for found in (
        lambda m: m.estimate,
        lambda m: m.count,
        lambda m: m.plain,
        lambda m: m.p_values(),
    ):
        np.testing.assert_allclose(found(fast), found(plain), rtol=1e-8, atol=1e-11)


@given(
    st.integers(0, 10_000), st.sampled_from([0, 0.02]), st.sampled_from([0, 15]), st.integers(1, 9)
)
def test_clustered_products_give_what_the_differences_give(seed, missing, digits, clusters):
    rng = np.random.default_rng(seed)
    matrix = rng.random((6, 30)).round(digits)
    matrix[1] = matrix[0]
    matrix[rng.random(matrix.shape) < missing] = np.nan
    sampling = Sampling(np.unique(rng.integers(clusters, size=30), return_inverse=True)[1])
    first, second = np.nonzero(~np.eye(6, dtype=bool))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pairs, "_FEW", 100)
        fast = pairs.paired(matrix, first, second, (0, 1), sampling)
    plain = pairs.from_differences(matrix, first, second, (0, 1), sampling)
    for found in (lambda m: m.cluster_error, lambda m: m.cluster_df, lambda m: m.plain):
        np.testing.assert_allclose(found(fast), found(plain), rtol=1e-7, atol=1e-10)
