"""Ridge and lasso coefficients against the penalty, over the cross-validated error."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linexplorer.choosing import path
from linexplorer.fitting.fit import Fit
from linexplorer.fitting.validation import FEWEST_ROWS, Validation
from linexplorer.model.method import METHODS, Method
from linexplorer.progress import Progress
from linexplorer.wording import count, number
from linexplorer_app.controls.basic import Choice
from linexplorer_app.controls.progress import WorkIndicator
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.plot_view import Caption, PlotView
from linexplorer_app.state import commands
from linexplorer_app.state.running import Running
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.view import Obstacle
from linexplorer_app.views.path.coefficients import Coefficients
from linexplorer_app.views.path.errors import Errors
from linexplorer_app.views.path.penalty import Shown

LIVE_COLUMNS, INSTANT_COLUMNS, INSTANT_ROWS = 24, 100, 20_000
HINTS = {
    "lasso": "More penalty zeroes coefficients one by one.",
    "ridge": "More penalty shrinks coefficients, but never to zero.",
}


class PenaltyPath(PlotView):
    name, title = "path", "Penalty path"
    caption_lines = 2

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.kind = Choice("Which penalty to show", self._choose_kind)
        self.kind.offer([METHODS[name] for name in HINTS], METHODS["lasso"])
        self.remembered = {"method": self.kind}
        self._path: Running[path.PenaltyPath] = Running(self, self.redraw)
        self._validation: Running[tuple[Fit, str, Validation]] = Running(self, self.redraw)
        self.controls[:0] = [WorkIndicator(self._validation.worker, self._stop), self.kind]
        self.coefficients = Coefficients(self._use)
        self.errors = Errors(self._use, self.coefficients)

    def find_obstacle(self, snapshot: Snapshot) -> Obstacle | None:
        fit = snapshot.study.fit
        if fit and fit.n < FEWEST_ROWS:
            return Obstacle(f"A penalty path needs {FEWEST_ROWS} rows or more.")
        if fit and fit.rank <= fit.model.intercept:
            return self.lack_of_predictors("Add a predictor that varies, to see it shrink.")
        if fit and not fit.solution.factor[int(fit.model.intercept) :, -1].any():
            return Obstacle("The response does not vary, so there is nothing to shrink.")
        return super().find_obstacle(snapshot)

    def panels(self, snapshot: Snapshot) -> Sequence[Panel]:
        assert snapshot.fit
        if snapshot.fit.method.is_penalised:
            self.kind.offer(self.kind.options, METHODS[snapshot.fit.method.name])
        shown = self._work_out(snapshot.fit.ordinary, self.kind.currentText().lower(), snapshot)
        self.coefficients.shown = self.errors.shown = shown
        return [self.coefficients, self.errors]

    def caption(self) -> Caption:
        fit, theme, shown = self.snapshot.fit, self.snapshot.theme, self.errors.shown
        assert fit
        first = [Words(f"{fit.method.label}     ", theme.fit, 15, bold=True)]
        if not shown.is_current or fit.is_updating:
            state = "Stopped" if self._validation.is_stopped else "Updating…"
            first.append(Words(f"{state}     ", theme.muted))
        if fit.method.name == "lasso":
            slopes = fit.coef[int(fit.model.intercept) :]
            kept = f"{np.count_nonzero(slopes)} of {count(len(slopes), 'coefficient')} left     "
            first.append(Words(kept, theme.ink, 12, bold=True))
        if fit.model.method != fit.method:
            first.append(Words("λ chosen by cross-validation", theme.muted))
        problem = self._path.problem or self._validation.problem
        hint = f"{HINTS[shown.name]} {self.snapshot.tip('Drag the line.')}"
        if fit.model.is_selected:
            hint = "A search of these rows chose the terms, so the CV error is too low."
        return [first, [Words(str(problem or hint), theme.muted)]]

    def describe(self) -> str:
        if not (found := self.errors.shown.validation):
            return super().describe()
        return (
            f"{super().describe()} The cross-validated error is least at λ = "
            f"{number(found.best, 3)}, and within one standard error of that up to λ = "
            f"{number(found.simplest, 3)}."
        )

    def rest(self) -> None:
        super().rest()
        self._path.forget()
        self._validation.forget()

    def _work_out(self, fit: Fit, name: str, snapshot: Snapshot) -> Shown:
        """Cross-validation needs every row, so it waits for the end of a drag."""
        width = len(fit.design.columns)

        def validate(progress: Progress) -> list[tuple[Fit, str, Validation]]:
            return [(fit, name, fit.validation(name, progress))]

        def is_relevant(earlier: Fit, method: str) -> bool:
            return (earlier.model, len(earlier.coef), method) == (fit.model, width, name)

        if width <= LIVE_COLUMNS or not snapshot.is_moving:
            self._path.ask(
                (fit, name), lambda p: [path.PenaltyPath.of(fit, name, p)], width <= INSTANT_COLUMNS
            )
        if not snapshot.is_moving:
            is_quick = width <= LIVE_COLUMNS and fit.n <= INSTANT_ROWS
            self._validation.ask((fit, name), validate, is_quick)
        shown = Shown(name)
        if (found := self._path.latest) and is_relevant(found.fit, found.method):
            shown = replace(shown, path=found)
            if (latest := self._validation.latest) and is_relevant(*latest[:2]):
                is_current = found.fit is latest[0] is fit
                shown = replace(shown, validation=latest[2], is_current=is_current)
        return shown

    def _use(self, method: Method) -> None:
        commands.change_model(self.workspace, lambda model: model.by(method))

    def _choose_kind(self, title: str) -> None:
        method = self.workspace.document.model.method
        if method.is_penalised and method.name != title.lower():
            self._use(Method(title.lower()))
        else:
            self.redraw()

    def _stop(self) -> None:
        self._path.stop()
        self._validation.stop()
