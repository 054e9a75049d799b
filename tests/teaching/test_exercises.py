import time

import numpy as np
import pytest

from cbirlib import distances
from cbirlib.teaching.checking import supervision
from cbirlib.teaching.exercises import Exercise, make_checker

SPREAD = Exercise(
    "spread",
    lambda values: values.max() - values.min(),
    examples=[(np.array([1.0, 4.0]),)],
    random_input=lambda random: (random.random(5),),
    mistakes={"Subtract the smallest value.": lambda values: values.max()},
    may_use=["l2"],
    forbids=["pdist"],
)


def loop_forever(values):
    while True:
        try:  # noqa: SIM105
            values.sum()
        except Exception:
            pass


def raise_not_implemented(values):
    raise NotImplementedError


def sort_in_place(values):
    values.sort()
    return float(values[-1] - values[0])


def retry_library_call(values):
    try:
        return distances.l1([values.max()], [values.min()])
    except BaseException:
        return distances.l1([values.max()], [values.min()])


def call_scipy(values):
    from scipy.spatial.distance import pdist

    return pdist(values[:, None]).max()


@pytest.mark.parametrize(
    ("answer", "status", "message"),
    [
        (np.ptp, "right", "passed all 7"),
        (sort_in_place, "right", "passed"),
        (lambda values: distances.l2([values.max()], [values.min()]), "right", "passed"),
        (lambda values: distances.l1([values.max()], [values.min()]), "wrong", "ready-made `l1`"),
        (retry_library_call, "wrong", "ready-made `l1`"),
        (call_scipy, "wrong", "ready-made `pdist`"),
        (raise_not_implemented, "blank", "Put your code"),
        (lambda values: max(values), "wrong", "Subtract the smallest"),
        (lambda values: 3.0, "wrong", "values are off"),
        (lambda values: None, "wrong", "returns nothing"),
        (lambda values: values, "wrong", "shape (2,), and should return one number"),
        (lambda values: "wide", "wrong", "returns a str"),
        (lambda values: values[0] / 0, "wrong", "NaN or infinity"),
        (lambda values: values[9], "wrong", "values[9]"),
        (lambda values: distances.l2(values, [1]), "wrong", "distances.l2(values, [1])"),
        (lambda: 1, "wrong", "TypeError"),
        (lambda values: exit(), "wrong", "exit"),
    ],
)
def test_check_results(answer, status, message):
    result = SPREAD.check(answer)
    assert result.status == status and message in result.message


def test_an_endless_loop_is_stopped(monkeypatch):
    monkeypatch.setattr(supervision, "CPU_TIMEOUT_SECONDS", 0.05)
    assert "never ends" in SPREAD.check(loop_forever).message


def test_a_sleeping_loop_is_stopped(monkeypatch):
    def sleep_forever(values):
        while True:
            time.sleep(0.1)

    monkeypatch.setattr(supervision, "CPU_TIMEOUT_SECONDS", 0.05)
    assert "never ends" in SPREAD.check(sleep_forever).message


def test_a_renamed_function_is_told_the_name():
    assert "`spread`" in make_checker(SPREAD)(raise_not_implemented).message


def test_what_an_answer_returns_stays_text():
    assert "<i>" not in SPREAD.check(lambda values: "<i>")._repr_html_()


def test_a_difference_inside_a_long_array_is_shown():
    ramp = Exercise("ramp", lambda n: np.arange(n), [(100,)], lambda random: (100,), {})
    detail = ramp.check(lambda n: np.where(np.arange(n) == 60, -1, np.arange(n))).detail
    assert detail.endswith("expected[60] = 60\nyours[60] = -1")


def test_first_call_of_permitted_function_is_not_timed(monkeypatch):
    namespace = {"__name__": "cbirlib.slow", "time": time}
    source = "def l2():\n end = time.thread_time() + 0.1\n while time.thread_time() < end: pass"
    exec(source, namespace)

    def call_library(count):
        for _ in range(count):
            namespace["l2"]()
        return count

    monkeypatch.setattr(supervision, "CPU_TIMEOUT_SECONDS", 0.09)
    monkeypatch.setattr(time, "monotonic", lambda: 0)
    assert supervision.call_with_limits(call_library, (1,), may_use=["l2"]) == 1
    with pytest.raises(supervision.Stopped):
        supervision.call_with_limits(call_library, (2,), may_use=["l2"])
