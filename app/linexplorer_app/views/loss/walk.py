"""Gradient descent, played a step at a time."""

import math
import time

import numpy as np
from PySide6.QtCore import QTimer

from linexplorer.theory.guess import Guess
from linexplorer.theory.loss import Descent
from linexplorer_app.controls.basic import action, tool_button
from linexplorer_app.controls.slider import Slider, read_percent
from linexplorer_app.plot.plot_view import PlotView
from linexplorer_app.views.loss.scene import Scene

MOST_STEPS, LONGEST_SECONDS = 1_000_000, 8
SHARES = 0.001, 1.5
STOPS = [k / 100 for k in range(2, 111)]


class Walk:
    """Its controls and its progress. The path is drawn whole except while it is being played."""

    def __init__(self, view: PlotView) -> None:
        self._view = view
        self.share = 0.9
        """The step size, as a share of the largest that does not diverge."""
        self.is_shown = view.switch("Gradient descent and Newton’s step")
        tip = "Walk down from your line by gradient descent, beside Newton’s single step"
        self.button = tool_button(action(view, "▶ Descend", self.play, tip=tip))
        self.button.setAccessibleName("Descend")
        self.slider = Slider("Step size", STOPS, self._slide, self, "{:.0%}".format, read_percent)
        self.slider.setToolTip("The step size η, as a share of the largest that does not diverge")
        self.slider.set_widths(72, 50)
        self.descent: Descent | None = None
        self._timer = QTimer(view, interval=16)
        self._timer.timeout.connect(self._go_on)
        self._began, self._taken = 0.0, 0
        view.workspace.overtaken.connect(self._timer.stop)

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    @property
    def steps(self) -> int:
        """How many to draw now."""
        return min(self._taken, self._all_steps) if self.is_playing else self._all_steps

    def follow(self, scene: Scene) -> None:
        self._scene = scene
        self.slider.show_value(self.share)
        is_possible = not scene.is_blind and len(scene.section.contours.root) > 0
        is_on = is_possible and self.is_shown.isChecked()
        self.slider.is_in_effect = is_on
        self.descent = Descent(scene.section, scene.point, self.share) if is_on else None
        for widget in (self.button, self.slider):
            widget.setEnabled(is_possible)

    def set_share(self, share: float) -> None:
        self.share = float(np.clip(share, *SHARES))

    def play(self) -> None:
        self.is_shown.setChecked(True)
        self._began, self._taken = time.perf_counter(), 0
        self._timer.start()
        self._view.redraw()

    def stop(self) -> None:
        if self.is_playing:
            self._timer.stop()
            self._view.workspace.set(trial=None)

    def begin_slide(self) -> None:
        self.stop()

    def end_slide(self, keep: bool = True) -> None:
        self.play()

    @property
    def _all_steps(self) -> int:
        if self.descent is None:
            return 0
        if self.descent.diverges:  # until it is a hundred times as far away
            return min(math.ceil(math.log(100) / math.log(2 * self.share - 1)), MOST_STEPS)
        return int(min(self.descent.steps_needed, MOST_STEPS))

    def _slide(self, share: float) -> None:
        self.set_share(share)
        self.is_shown.setChecked(True)
        self._view.redraw() if self.slider.track.isSliderDown() else self.play()

    def _go_on(self) -> None:
        """Slowly at first, so that each step is seen; and then ever faster."""
        seconds = min(time.perf_counter() - self._began, 2 * LONGEST_SECONDS)
        haste = math.log1p(max(self._all_steps, 3000) / 3) / LONGEST_SECONDS**2
        due = int(3 * (seconds + math.expm1(haste * seconds**2)))
        if self.descent is None or due > self._all_steps + 1 or self._view.snapshot.is_moving:
            self.stop()
        elif due != self._taken:
            self._taken, scene = due, self._scene
            coef = scene.coef_at(self.descent.after([self.steps])[:, 0])
            self._view.workspace.set(trial=Guess(scene.loss.fit, coef))
