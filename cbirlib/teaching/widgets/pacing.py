"""Stop a slow slider from computing the values that it only passes through."""

from collections import deque
from collections.abc import Iterable
from typing import Any

import ipywidgets

SLOW_SECONDS = 0.3
HISTORY_LENGTH = 3


class SliderPacer:
    """Makes a slider report only on release, while its recent redraws are slow.

    For a quick slider, ipywidgets keeps one value in flight and drops all but the latest of the
    rest.
    """

    def __init__(self, controls: Iterable[Any]) -> None:
        sliders = [control for control in controls if hasattr(control, "readout")]
        self._durations = {slider: deque[float](maxlen=HISTORY_LENGTH) for slider in sliders}

    def record_initial(self, seconds: float) -> None:
        """Judge each slider over options by the first drawing, since each may build an index."""
        for slider in self._durations:
            if isinstance(slider, ipywidgets.SelectionSlider):
                slider.continuous_update = seconds < SLOW_SECONDS

    def record(self, control: Any, seconds: float) -> None:
        """Record the duration of a redraw that `control` caused."""
        if (durations := self._durations.get(control)) is not None:
            durations.append(seconds)
            control.continuous_update = max(durations) < SLOW_SECONDS
