"""Training and held-out error as one predictor's curve is given more freedom."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from PySide6.QtGui import QResizeEvent

from linexplorer.choosing.flexibility import Family
from linexplorer.document.study import Study
from linexplorer.wording import count, number
from linexplorer_app.controls.basic import tool_button
from linexplorer_app.plot.drawing.memo import Memo
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.plot_view import Caption
from linexplorer_app.plot.working_view import WorkingView
from linexplorer_app.state import commands
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.view import Obstacle
from linexplorer_app.views.flexibility.panels import ErrorPanel, PartsPanel
from linexplorer_app.views.flexibility.scene import Curves, Scene, growing_curves

POLYNOMIAL, SPLINE = "polynomial", "spline"
SELECTED = "A search chose the terms, so errors on the rows that it saw are too low"
QUICK_ROWS, QUICK_COLUMNS = 1000, 6  # besides the curve's own


class Flexibility(WorkingView[Curves]):
    name, title = "flexibility", "Flexibility"
    needs_least_squares = True
    caption_lines = 2
    hint = "Trust the held-out error"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.predictor = self.choice("The predictor whose curve is varied")
        self.kind = self.choice("The kind of curve")
        self.kind.offer([POLYNOMIAL, SPLINE], POLYNOMIAL)
        self.predictor.hide()
        self.shows_parts = self.switch(
            "Bias and variance",
            True,
            tip="Split the expected error into its parts, given the truth",
        )
        self._parts_button = tool_button(self.shows_parts)
        self.controls[-1:-1] = [self.predictor, self.kind, self._parts_button]
        self.remembered = {
            "predictor": self.predictor,
            "curve": self.kind,
            "parts": self.shows_parts,
        }
        self.errors, self.parts = ErrorPanel(self._choose), PartsPanel(self._choose)
        self._families: Memo[Family] = Memo()
        self._reach = 0
        self._wanted: int | None = None
        """The size that a drag has reached, which large data may not yet be fitted with."""

    def find_obstacle(self, snapshot: Snapshot) -> Obstacle | None:
        if snapshot.study.fit and not _bendable(snapshot.study):
            return self.lack_of_predictors("Add a numeric predictor to bend.", numeric=True)
        if snapshot.study.fit and snapshot.study.fit.n < 3:
            return Obstacle("It takes three rows or more to try curves on.")
        return super().find_obstacle(snapshot)

    def panels(self, snapshot: Snapshot) -> Sequence[Panel]:
        study, family = snapshot.study, self._family()
        document, size = study.document, family.size_of(study.document.model)
        if self.handling.gesture:  # the axis must not shrink under the mouse
            size = self._wanted or size
        else:
            self._reach, self._wanted = max(family.usual_reach, size or 0), None
        assert study.fit
        is_small = len(study.table) <= QUICK_ROWS and study.fit.rank - (size or 1) <= QUICK_COLUMNS
        reach, is_quick = self._reach, is_small and snapshot.is_sliding  # to follow the slider
        self.ask((family, reach), partial(growing_curves, study, family, reach), is_quick)
        curves = self.running.latest
        if curves is None or curves.title != Curves(family, (), False).title:
            curves = Curves(family, (), bool(document.split))
        reach = len(curves.steps) if self.running.is_finished else reach
        self.errors.scene = self.parts.scene = Scene(curves, size, reach, self.is_stale)
        if curves.steps:
            self._parts_button.setVisible(curves.has_parts)
        if not (curves.has_parts and self.shows_parts.isChecked()):
            self.errors.share = 0, 0, 1, 1
            return [self.errors]
        is_wide = self.canvas.room.width() > 1.25 * self.canvas.room.height()
        self.errors.share, self.parts.share = (
            ((0, 0, 0.5, 1), (0.5, 0, 1, 1)) if is_wide else ((0, 0, 1, 0.5), (0, 0.5, 1, 1))
        )
        return [self.errors, self.parts]

    def caption(self) -> Caption:
        theme, scene = self.snapshot.theme, self.errors.scene
        hint = self.state_of_work or self.hint + self.snapshot.tip(". Click to choose a curve")
        if scene.curves.family.base.is_selected and not self.state_of_work:
            hint = SELECTED
        size = self.errors.pointed_size or self.parts.pointed_size or scene.size
        step = None if self.is_stale else scene.step(size)
        if step is None:
            return [[Words(scene.curves.title, theme.ink, 13, True)], [Words(hint, theme.muted)]]
        like = scene.curves.steps[0].training.mean
        figures = [
            Words(f"{scene.curves.noun} {step.size}", theme.fit, 13, True),
            Words(f"    training {_figure(step.training.mean, like)}", theme.data, 12, True),
            Words(
                f"    {scene.curves.held_out_name} {_figure(step.held_out.mean, like)}",
                theme.held_out,
                12,
                True,
            ),
            Words(f"    on {count(step.held_out.n, 'row')}", theme.muted),
        ]
        return [figures, [Words(hint, theme.muted)]]

    def describe(self) -> str:
        curves = self.errors.scene.curves
        best = curves.best and f" The held-out error is least at {curves.best.size}."
        return f"{curves.title}: {super().describe()}.{best or ''}"

    def readings(self) -> Mapping[str, float]:
        if self.is_stale or not self.running.is_finished:
            return {}
        scene, curves = self.errors.scene, self.errors.scene.curves
        steps = scene.step(scene.size), curves.best, curves.best_expected
        names = "size", "best", "best_expected"
        return {name: step.size for name, step in zip(names, steps, strict=True) if step}

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()

    def _family(self) -> Family:
        study = self.snapshot.study
        names, model = _bendable(study), study.document.model
        name = self.predictor.pick(names)
        self.predictor.setVisible(len(names) > 1)
        is_spline = self.kind.currentText() == SPLINE
        return self._families.get(
            (model, name, is_spline), lambda: Family.of(model, study.table, name, is_spline)
        )

    def _choose(self, size: int) -> None:
        family, table = self._family(), self.snapshot.study.table
        if size != family.size_of(self.workspace.history.document.model):
            commands.change_model(self.workspace, lambda _: family.member(size, table))
            self._wanted = size
            self.redraw()


def _bendable(study: Study) -> list[str]:
    """The numeric predictors that enter by themselves, and not only as in I(a * b)."""
    assert study.fit
    alone = {v.inputs[0] for v in study.fit.model.variables if len(v.inputs) == 1}
    alone -= set(study.fit.model.response.inputs)  # as in y ~ I(y^2)
    return [name for name in study.fit.design.numeric_predictors if name in alone]


def _figure(value: float, like: float) -> str:
    return number(value, 4, like if np.isfinite(like) and like / 30 < value < like * 1e3 else None)
