"""The game of guessing the fit: its controls, and bars that keep the score."""

import math
import re
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF

from linexplorer.analysis.slices import Slice
from linexplorer.export.equation import signed
from linexplorer.theory.constant import Constants
from linexplorer.theory.guess import Guess, level_guess
from linexplorer.wording import number
from linexplorer_app.controls.basic import action, tool_button
from linexplorer_app.plot.drawing.memo import Memo
from linexplorer_app.plot.drawing.rectangle import rectangle
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.plot_view import LINE_HEIGHT, PlotView
from linexplorer_app.state import commands
from linexplorer_app.state.snapshot import Snapshot, is_small

LINES = 3
"""Of the view's footer, which the score takes."""


class Guessing:
    def __init__(self, view: PlotView, noun: str, cut: Callable[[], Slice]) -> None:
        self._view, self._workspace, self._noun, self._cut = view, view.workspace, noun, cut
        self._constants: Memo[Constants] = Memo()
        self.switch = action(
            view, "Guess", self._switched, checked=False, tip=f"Draw a {noun} of your own"
        )
        self.switch.setObjectName("guess")
        self.hide = action(
            view, "Hide the fit", self._hide, tip="Hide or reveal least squares, in every view"
        )
        self.hide.setObjectName("hide the fit")
        self.shift = action(
            view, "Shift to the mean", self._shift, tip=f"Move your {noun} by its mean residual"
        )
        self.level = action(
            view, "Constant only", self._levelled, checked=False, tip="Guess one number for all y"
        )
        self.absolute = view.switch(
            "Absolute error", tip="Add up the residuals' sizes, and not their squares"
        )
        self.buttons = {
            each: tool_button(each) for each in (self.hide, self.shift, self.level, self.absolute)
        }
        self._strip = view.strip(*self.buttons.values())
        self._strip.setObjectName("buttons")
        view.remembered |= {"level": self.level, "absolute": self.absolute}

    @property
    def is_level(self) -> bool:
        guess = self._view.snapshot.guess
        return bool(guess and self.level.isChecked())

    @property
    def is_absolute(self) -> bool:
        return self.is_level and self.absolute.isChecked()

    def follow(self, snapshot: Snapshot) -> None:
        guess = snapshot.guess
        has_intercept = snapshot.study.document.model.intercept
        if not guess or not has_intercept or guess.coef[1:].any():
            self.level.setChecked(False)
        self.switch.setChecked(guess is not None)
        self.hide.setText("Reveal the fit" if snapshot.hides_fit else "Hide the fit")
        self.shift.setEnabled(has_intercept)
        self.level.setEnabled(has_intercept)
        self.buttons[self.absolute].setVisible(self.is_level)
        self._strip.setVisible(guess is not None or snapshot.hides_fit)

    def best_constant(self) -> tuple[str, float]:
        costs = self._costs()
        return ("median", costs.median) if self.is_absolute else ("mean", costs.mean)

    @property
    def tip(self) -> str:
        if self.is_level:
            return "Slide your line up or down to shorten its bar"
        return "Drag the rings to shorten your bar"

    def readings(self) -> dict[str, float]:
        guess = self._view.snapshot.guess
        if guess is None or self._view.obstacle:
            return {}
        return dict(zip(("your_error", "least_error"), self._errors(guess), strict=True))

    def paint_score(self, sketch: Sketch, room: QRectF) -> None:
        """In the lowest lines of `room`."""
        guess, theme = self._view.snapshot.guess, sketch.theme
        if guess is None:
            return
        yours, least = self._errors(guess)
        rows = [(f"Your {self._noun}", yours, theme.guess), ("Least possible", least, theme.fit)]
        left, top = 104.0, room.bottom() - LINES * LINE_HEIGHT - 2
        is_roomy = room.width() > 420
        measure, digits = self._measure(guess), 5 if is_roomy else 3
        texts = [f"{measure} = {number(value, digits, least or value)}" for value in (yours, least)]
        if is_roomy and 0 < least < math.inf and yours / least < 1e6:
            texts[0] += f"   {yours / least:,.2f}×"
        needed = Words(re.sub(r"\d", "0", texts[0]), "").width + 14  # steady as the digits change
        width = max(room.width() - left - max(190 if is_roomy else 95, needed), 30)
        full = max(yours, 3 * least) or 1.0
        for line, ((name, value, colour), text) in enumerate(zip(rows, texts, strict=True)):
            middle, length = top + LINE_HEIGHT * (line + 0.5), width * value / full
            sketch.text((12, middle), Words(name, colour, 12, True))
            rectangle(sketch, QRectF(left, middle - 5, length, 10), colour, 0.8, Stroke(colour))
            sketch.text((left + length + 7, middle), Words(text, theme.ink))
        advice = [Words(self._advice(guess), theme.muted)]
        sketch.line_of_text(12, top + 2.5 * LINE_HEIGHT, advice, room.width() - 8)

    def _measure(self, guess: Guess) -> str:
        return "Σ" + "w" * bool(guess.fit.model.weights) + ("|e|" if self.is_absolute else "e²")

    def _errors(self, guess: Guess) -> tuple[float, float]:
        if not self.is_level:
            return guess.rss, guess.fit.rss
        costs = self._costs()
        error = costs.absolute_error if self.is_absolute else costs.squared_error
        return error(float(guess.coef[0])), error(self.best_constant()[1])

    def _advice(self, guess: Guess) -> str:
        snapshot, fit = self._view.snapshot, guess.fit
        if self.is_absolute:
            return "Absolute error is least with as many points above as below: at the median"
        if not fit.model.intercept and snapshot.drag and not is_small(fit):
            return "With no intercept, the residuals need not average zero"
        mean, like = guess.mean_residual, math.sqrt(guess.rss / fit.n)
        if not fit.model.intercept:
            best = signed(Guess(fit, np.nan_to_num(fit.coef)).mean_residual, like, 3)
            theirs = "" if snapshot.hides_fit else f"; least squares' own is {best}"
            return (
                f"Mean residual {signed(mean, like, 3)}{theirs}: with no intercept it need not be 0"
            )
        saving = guess.rss - guess.shifted(mean).rss
        if not saving > 1e-12 * guess.rss:
            return "The residuals average zero, so no shift up or down can do better"
        gain = number(saving, 3)
        shift = f"a shift by that much takes {gain} off {self._measure(guess)}"
        return f"Mean residual {signed(mean, like, 3)}: {shift}"

    def _costs(self) -> Constants:
        snapshot = self._view.snapshot
        fit = snapshot.fit if snapshot.fit and is_small(snapshot.fit) else snapshot.study.fit
        assert fit
        return self._constants.get(fit.observations, lambda: Constants.of(fit.observations))

    def _switched(self) -> None:
        fit, is_on = self._workspace.snapshot.study.fit, self.switch.isChecked()
        if not is_on:
            self._workspace.set(hides_fit=False)
        if fit and not self._view.obstacle:
            start = level_guess(fit.ordinary, self._cut()).coef if is_on else None
            commands.set_guess(self._workspace, start)
        self.switch.setChecked(self._workspace.document.guess is not None)

    def _hide(self) -> None:
        """With the fit hidden, there is always a line to guess with."""
        self._workspace.set(hides_fit=(is_hidden := not self._workspace.snapshot.hides_fit))
        if is_hidden and not self.switch.isChecked():
            self.switch.trigger()

    def _shift(self) -> None:
        if guess := self._workspace.snapshot.guess:
            commands.set_guess(self._workspace, guess.shifted(guess.mean_residual).coef)

    def _levelled(self) -> None:
        if (guess := self._workspace.snapshot.guess) and self.level.isChecked():
            height = self._costs().mean - guess.mean_residual
            commands.set_guess(self._workspace, height * (np.arange(len(guess.coef)) == 0))
        self._view.redraw()
