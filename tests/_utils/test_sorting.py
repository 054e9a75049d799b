import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from cbirlib._utils.sorting import TieOrder, rank_distances

NAMES = [f"{number}.jpg" for number in range(120)]
TIE_ORDER = TieOrder.from_names(NAMES)
VALUES = st.sampled_from([-np.inf, -2, -0.5, -0.0, 0, 1, 1.5, np.inf])


@given(arrays(np.float32, (3, 120), elements=VALUES), st.sampled_from([None, 1, 2, 30, 200]))
def test_ranking_sorts_by_distance_and_then_by_tie_rank(distances, n):
    expected = [
        sorted(range(120), key=lambda p: (row[p], TIE_ORDER.ranks[p]))[:n] for row in distances
    ]
    for values in distances, distances.astype(float):
        assert rank_distances(values, n, tie_order=TIE_ORDER).tolist() == expected
        assert rank_distances(values[0], n, tie_order=TIE_ORDER).tolist() == expected[0]


def test_tie_order_depends_on_names_and_not_on_their_order():
    shuffled = np.random.default_rng(0).permutation(NAMES)[:50]
    actual = shuffled[TieOrder.from_names(shuffled.tolist()).positions].tolist()
    assert actual == [NAMES[p] for p in TIE_ORDER.positions if NAMES[p] in shuffled]
    assert abs(np.corrcoef(TIE_ORDER.ranks, np.arange(120))[0, 1]) < 0.2
