import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from cbirlib._utils.sorting import get_default_tie_order
from cbirlib.retrieval.stages import Candidates

TIE_ORDER = get_default_tie_order(80)


@given(
    arrays(np.float32, (2, 80), elements=st.sampled_from([-1, -0.0, 0, 0.5, 2, np.inf])),
    st.sampled_from([1, 7, 64, 65, 100]),
)
def test_every_form_of_candidates_selects_the_same_results(rows, k):
    expected = []
    for query, row in enumerate(rows):
        retrieved = [p for p in range(80) if p != query and row[p] < np.inf]
        ranking = sorted(retrieved, key=lambda p, row=row: (row[p], TIE_ORDER.ranks[p]))
        expected.append((ranking + [-1] * 80)[: min(k, 80)])
    reversed_indices = np.tile(np.arange(80)[::-1], (2, 1))
    for candidates in (
        Candidates(rows),
        Candidates(rows.astype(float)),
        Candidates(rows[:, ::-1], reversed_indices),
    ):
        _, indices = candidates.select_nearest(k, TIE_ORDER, exclude=np.array([[0], [1]]))
        assert indices.tolist() == expected
