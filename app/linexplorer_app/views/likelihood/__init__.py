"""Least squares as maximum likelihood: how probable the points are under a line and a σ."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from linexplorer.analysis.slices import Scale, Slice
from linexplorer.arrays import holds
from linexplorer.fitting.fit import Fit
from linexplorer.theory import likelihood
from linexplorer.theory.guess import Guess
from linexplorer.theory.loss.surface import UNSQUARABLE, can_square
from linexplorer.wording import number
from linexplorer_app.controls.basic import action, tool_button
from linexplorer_app.controls.slider import Slider
from linexplorer_app.plot.drawing.memo import Memo
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.plot_view import Caption, PlotView
from linexplorer_app.plot.rows.points import MOST_DOTS
from linexplorer_app.state import commands
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.view import Obstacle
from linexplorer_app.views.likelihood.bells import Bells
from linexplorer_app.views.likelihood.charts import AlongSlope, AlongVariance
from linexplorer_app.views.likelihood.state import State

NARROWEST, WIDEST, FURTHEST = 0.4, 2.5, 1e3  # multiples of the best σ: slid to, and typed


class Likelihood(PlotView):
    name, title = "likelihood", "Likelihood"
    needs_least_squares = True
    caption_lines = 2
    hint = "Each bar is a point’s density under its Normal curve; ℓ adds up their logarithms"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        set_line = partial(commands.set_guess, workspace)
        self.across = self.choice("The predictor on the horizontal axis")
        self.across.hide()  # until there is something to choose
        self.controls.insert(0, self.across)
        self.remembered["across"] = self.across
        self.slider = Slider("σ", [1.0], self.set_sigma, write=number)
        self.slider.set_widths(16, 76)
        self.slider.setToolTip("The standard deviation of the errors")
        self.best_sigma = action(
            self, "Best σ", self._toggle_best, checked=True, tip="Keep σ at √(RSS/n) for the line"
        )
        self.best_line = action(
            self, "Best line", partial(set_line, None), tip="Go back to the least-squares line"
        )
        self.strip(self.slider, *map(tool_button, (self.best_sigma, self.best_line)), stretch=0)
        self.panel = Bells(workspace)
        self.along_slope, self.along_variance = AlongSlope(set_line), AlongVariance(self.set_sigma)
        self._sigma: float | None = None
        """None while it follows the best one."""
        self._measured: object = None
        self._resting: Memo[likelihood.Likelihood] = Memo()

    def find_obstacle(self, snapshot: Snapshot) -> Obstacle | None:
        if not ((fit := snapshot.fit) and (resting := snapshot.study.fit)):
            return super().find_obstacle(snapshot)
        if not (fit.model.predictors and fit.rank):
            return self.lack_of_predictors("Add a predictor to see a line.")
        if fit.is_exact or resting.is_exact:
            return Obstacle("The fit is exact, so the likelihood grows without end as σ shrinks.")
        if not can_square(fit):
            return Obstacle(UNSQUARABLE)
        return None

    def panels(self, snapshot: Snapshot) -> Sequence[Panel]:
        fit, resting = snapshot.fit, snapshot.study.fit
        assert fit
        assert resting
        design = resting.design
        names = design.predictors_numeric_first
        name = self.across.pick(names)
        self.across.setVisible(len(names) > 1)
        self.state = state = self._state(snapshot, fit, resting)
        self.panel.state = self.along_slope.state = self.along_variance.state = state
        self.panel.look_along(Slice(resting.observations, (Scale.of(design, name, True),)))
        kept = fit.solution.kept.tolist()
        own = (j for j in kept for f, _ in design.columns[j].product if name in f.source.inputs)
        self.along_slope.look_along(next(own, kept[-1]))
        if not self.slider.track.isSliderDown():
            own_best = state.likelihood.best_sigma(state.line.rss) / state.usual_sigma
            ratios = np.geomspace(NARROWEST, max(WIDEST, 1.5 * own_best), 121)
            self.slider.set_stops((state.usual_sigma * ratios).tolist())
        self.slider.show_value(state.sigma)
        self.best_sigma.setChecked(self._sigma is None)
        self.best_line.setEnabled(snapshot.guess is not None)
        self.footer_lines = 1 + bool(self._small_print())
        return [self.panel, self.along_slope, self.along_variance]

    def set_sigma(self, sigma: float) -> None:
        if sigma > 0:
            self._sigma = sigma
        self.redraw()

    def caption(self) -> Caption:
        state, theme = self.state, self.snapshot.theme
        line, like = "β", max(abs(state.greatest), state.likelihood.n)
        if len(state.line.coef) == 2 and state.resting.model.intercept:
            a, b = map(number, state.line.coef, (4, 4), state.resting.coef)
            line = f"a = {a},  b = {b}"
        sigma = number(state.sigma, like=state.usual_sigma)
        now = f"ℓ({line},  σ = {sigma}) = {number(state.log, self._digits, like)}     "
        greatest = f"greatest {number(state.greatest, self._digits, like)}"
        return [
            [Words(now, state.colour, 14, bold=True), Words(greatest, theme.muted)],
            [Words(self._about_the_pointed_row() or self.hint, theme.muted)],
        ]

    def footer(self) -> Caption:
        theme, (best, unbiased) = self.snapshot.theme, self.state.variances
        digits, like = self._digits - 1, self.state.usual_sigma**2
        variances = [
            Words(f"Best σ² = RSS/n = {number(best, digits, like)}     ", theme.fit, bold=True),
            Words(f"unbiased: RSS/(n − p) = {number(unbiased, digits, like)}", theme.muted),
        ]
        if guess := self.snapshot.guess:
            own = number(guess.rss / self.state.likelihood.n, digits, like)
            variances.append(Words(f"     your line’s RSS/n = {own}", theme.guess))
        return [variances, [Words(self._small_print(), theme.muted, 11)]]

    def describe(self) -> str:
        variances = "".join(words.text for words in self.footer()[0])
        return f"{super().describe()}. The best line is the same for every σ. {variances}."

    @property
    def _digits(self) -> int:
        """Enough to show a change of one row in n."""
        return max(5, len(str(self.state.likelihood.n)) + 2)

    def readings(self) -> Mapping[str, float]:
        if self.obstacle or not self.canvas.panels:
            return {}
        return {"sigma": self.state.sigma, "log": self.state.log, "greatest": self.state.greatest}

    def settings(self) -> dict[str, Any]:
        return super().settings() | {"sigma": self._sigma}

    def restore(self, settings: Mapping[str, Any]) -> None:
        super().restore(settings)
        sigma = settings.get("sigma")
        self._sigma = float(sigma) if isinstance(sigma, int | float) and sigma > 0 else None
        self._measured = None

    def _toggle_best(self) -> None:
        self._sigma = None if self.best_sigma.isChecked() else self.state.sigma
        self.redraw()

    def _state(self, snapshot: Snapshot, fit: Fit, resting: Fit) -> State:
        measured = snapshot.study.document.source.name, fit.model.response, fit.model.weights
        if self._measured not in (None, measured):  # a σ means nothing in other units
            self._sigma = None
        self._measured = measured
        now = self._resting.get(resting, partial(likelihood.Likelihood.of, resting))
        if snapshot.drag:
            now = now.moved(resting.observations, snapshot.held, snapshot.drag.move)
        line = snapshot.guess or Guess(fit, np.nan_to_num(fit.coef))
        best = now.best_sigma(line.rss)
        sigma = min(max(self._sigma or best, best / FURTHEST), best * FURTHEST)
        colour = snapshot.theme.guess if snapshot.guess else snapshot.theme.fit
        return State(now, line, sigma, colour, resting)

    def _small_print(self) -> str:
        notes = [self.panel.cut.explanation]
        if weights := self.state.resting.model.weights:
            notes.append(f"A row’s variance is σ²/{weights.label}")
        if self.state.likelihood.n > MOST_DOTS:
            notes.append("ℓ is over every row, though only a few get a bar")
        return ".  ".join(filter(None, notes))

    def _about_the_pointed_row(self) -> str:
        row, state = self.snapshot.hover, self.state
        if row is None or not holds(self.panel.observations.rows, row):
            return ""
        batch = self.snapshot.rows_now(np.array([row]))
        residual, spread = state.line.residuals_in(batch), likelihood.spreads(batch, state.sigma)
        (log,) = likelihood.log_density(residual, spread)
        name = self.snapshot.study.table.name_of_row(row)
        return f"{name} has density {number(math.exp(log), 3)}, and adds {number(log, 3)} to ℓ"
