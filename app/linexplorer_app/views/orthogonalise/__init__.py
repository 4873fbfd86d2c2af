"""Multiple regression as a run of simple ones: Gram–Schmidt on the columns, step by step."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtGui import QResizeEvent

from linexplorer.fitting.fit import Fit
from linexplorer.model.design import INTERCEPT
from linexplorer.theory.orthogonal import GramSchmidt
from linexplorer.theory.orthogonal_steps import Step, Working, steps
from linexplorer.wording import listing
from linexplorer_app.plot.drawing.memo import Memo
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.formulas.page import Page
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.plot_view import Caption, PlotView
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.view import Obstacle
from linexplorer_app.views.orthogonalise.arrows import Arrows
from linexplorer_app.views.orthogonalise.columns import Columns
from linexplorer_app.views.orthogonalise.player import Player
from linexplorer_app.views.orthogonalise.scatter import Scatter

FORMULA_TOP, PLOTS_TOP = 36, 104
TOO_ALIKE = "The columns are so alike that rounding swamps what is left of them"


class Orthogonalise(PlotView):
    name, title = "orthogonalise", "Orthogonalise"
    caption_lines = 2
    needs_least_squares = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.player = Player(self, self.redraw)
        self.columns = Columns(self._reorder, self._go_to_column)
        self.page, self.arrows, self.scatter = Page(workspace), Arrows(), Scatter()
        self.columns.share = 0, 0, 1, FORMULA_TOP
        self.strip(*self.player.widgets, stretch=3)
        self._names: list[str] = []
        """The user's order of the columns."""
        self._basis: Memo[GramSchmidt] = Memo()

    def settings(self) -> dict[str, Any]:
        return super().settings() | {"order": self._names, "step": self.player.step + 1}

    def restore(self, settings: Mapping[str, Any]) -> None:
        super().restore(settings)
        if isinstance(order := settings.get("order"), list):
            self._names = [str(name) for name in order]
        if isinstance(step := settings.get("step"), int):
            self.player.rest_at(step - 1)

    def find_obstacle(self, snapshot: Snapshot) -> Obstacle | None:
        if not (fit := snapshot.fit):
            return super().find_obstacle(snapshot)
        if not fit.rank:
            return self.lack_of_predictors("The model has no column to orthogonalise.")
        if not self._basis_of(fit).is_accurate:
            return Obstacle(f"{TOO_ALIKE}. Centre the predictors, or use poly().")
        return None

    def panels(self, snapshot: Snapshot) -> Sequence[Panel]:
        assert snapshot.fit
        basis, player = self._basis_of(snapshot.fit), self.player
        player.offer(len(sequence := steps(len(basis.order))))
        self.working = working = Working(basis, sequence[player.step])
        progress = 1.0 if snapshot.is_figure else player.progress
        self.columns.working, self.page.sections = working, [working.section()]
        self.page.may_scroll = is_last = working.step.kind == "substitute"
        self.page.revealed = progress if is_last else 1.0
        self.page.share = 0, FORMULA_TOP, 1, 1 if is_last else PLOTS_TOP
        if is_last:
            return [self.columns, self.page]
        if (room := self.canvas.room).height() > 1.4 * room.width():
            self.arrows.share, self.scatter.share = (0, PLOTS_TOP, 1, 0.55), (0, 0.55, 1, 1)
        else:
            self.arrows.share, self.scatter.share = (0, PLOTS_TOP, 0.48, 1), (0.48, PLOTS_TOP, 1, 1)
        for panel in (self.arrows, self.scatter):
            panel.working, panel.progress = working, progress
        return [self.columns, self.page, self.arrows, self.scatter]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()

    def rest(self) -> None:
        super().rest()
        self.player.rest_at(self.player.step)

    def caption(self) -> Caption:
        theme = self.snapshot.theme
        sentence = Words(self.working.sentence, theme.ink, 14, True)
        return [[sentence], [Words(self._aside(), theme.muted)]]

    def describe(self) -> str:
        order = listing([self.working.name(k) for k in range(len(self.working.basis.order))])
        step = f"Step {self.player.step + 1} of {self.player.count}"
        return f"{step}. {self.working.sentence}. The columns are in the order {order}."

    def readings(self) -> Mapping[str, float]:
        """The slope of y on the last remainder."""
        is_drawn = self.canvas.panels and not self.obstacle
        return {"slope": self.working.basis.coef[-1]} if is_drawn else {}

    def _basis_of(self, fit: Fit) -> GramSchmidt:
        def make() -> GramSchmidt:
            basis = GramSchmidt(fit, self._order_of(fit))
            return basis if basis.is_accurate else GramSchmidt(fit)

        return self._basis.get((fit, self._names), make)

    def _order_of(self, fit: Fit) -> list[int]:
        """The ones stay first, and columns that the user has not placed come last."""
        places = {name: place for place, name in enumerate(self._names)} | {INTERCEPT: -1}
        names = [column.name for column in fit.design.columns]
        return sorted(fit.solution.kept.tolist(), key=lambda j: places.get(names[j], math.inf))

    def _aside(self) -> str:
        fit, (kind, _, k) = self.working.basis.fit, self.working.step
        if self.working.basis.order != self._order_of(fit):
            return f"{TOO_ALIKE} in the order that you chose"
        last = self.working.label("z", k)
        notes = {
            "begin": "Each later column will be made orthogonal to those before it",
            "remove": f"What is left is at right angles to {last}: against it, the slope is zero"
            if not self.working.is_onto_ones
            else "What is left is at right angles to the ones: its mean is zero",
            "regress": f"The shorter {last}, the less sure the slope"
            + self.snapshot.tip("; drag another column to the end to get its coefficient"),
            "substitute": "Row k holds the share of zₖ in each column, and in y",
        }
        parts = [notes[kind]]
        if not fit.model.intercept and kind == "regress":
            parts.insert(0, "The line goes through the origin")
        if fit.model.weights:
            parts.insert(0, "⟨u, v⟩ = Σ w u v")
        if fit.model.se and kind == "regress":
            parts.insert(0, f"Classical variance, not {fit.model.se}")
        if redundant := [fit.design.columns[i].label for i in fit.solution.redundant]:
            parts.insert(0, f"Nothing would be left of {listing(redundant, most=2)}")
        return ".  ".join(parts)

    def _reorder(self, order: Sequence[int]) -> None:
        if fit := self.snapshot.fit:
            self._names = [fit.design.columns[j].name for j in order]
        self.redraw()

    def _go_to_column(self, position: int) -> None:
        sequence = steps(len(self.working.basis.order))
        self.player.play(sequence.index(Step("remove", position, 0)) if position else 0)
