"""Every compiled scan against the NumPy formula that `show_source` displays."""

from inspect import unwrap

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from cbirlib import descriptors, distances

DIMENSIONS = {"tamura_distance": 18, "colour_layout_distance": 33}
CASES = [
    pytest.param(value, DIMENSIONS.get(name, 80), id=name)
    for module in (distances, descriptors)
    for name, value in vars(module).items()
    if isinstance(value, distances.Distance)
] + [pytest.param(descriptors.layout_distance_for(luma=4, chroma=2), 8, id="short_layout")]


@pytest.mark.parametrize(("distance", "dimension"), CASES)
@settings(max_examples=25, deadline=None)
@given(data=st.data(), order=st.sampled_from("CF"), dtype=st.sampled_from([np.float32, float]))
def test_scan_matches_formula(distance, dimension, data, order, dtype):
    shape = st.tuples(st.integers(1, 5), st.just(dimension))
    values = arrays(float, shape, elements=st.integers(0, 64).map(lambda count: count / 16))
    queries, rows = data.draw(values), data.draw(values)
    formula = unwrap(distance)
    expected = np.array([formula(query, rows) for query in queries])

    actual = distance.prepare(rows.astype(dtype, order=order))(queries.astype(dtype))

    assert actual == pytest.approx(expected, abs=1e-9 if dtype is float else 1e-3)
    assert formula(queries[0], rows[0]) == pytest.approx(expected[0, 0])


@pytest.mark.parametrize("distance", [distances.l1, distances.chi_squared, distances.cosine])
def test_a_batch_over_several_blocks_of_bins_equals_single_queries(distance):
    rows = np.random.default_rng(0).normal(size=(9, 1300)).clip(0).astype(np.float32, order="F")
    scan, queries = distance.prepare(rows), np.ascontiguousarray(rows)
    assert np.array_equal(scan(queries), np.vstack([scan(query[None]) for query in queries]))
