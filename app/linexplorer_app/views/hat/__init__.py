"""The hat matrix as a heat map: how much each observation weighs in each fitted value."""

from collections.abc import Mapping, Sequence

import numpy as np

from linexplorer.theory.hat import hat_trace, rows_by
from linexplorer.wording import count, number
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.plot_view import Caption, PlotView
from linexplorer_app.state.running import Running
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.view import Obstacle
from linexplorer_app.views.hat.cells import Ordering
from linexplorer_app.views.hat.heat_map import HeatMap

AS_IN_THE_TABLE = "(row number)"
INSTANT_ROWS = 50_000


class Hat(PlotView):
    name, title = "hat", "Hat matrix"
    caption_lines, footer_lines = 2, 1
    needs_least_squares, gives_the_fit_away = True, False
    hint = "Each row weighs every y to make one ŷ"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.map = HeatMap(workspace)
        self.order = self.choice("The predictor that puts the rows in order")
        self.order.hide()  # until there is something to choose
        self.controls.insert(0, self.order)
        self.remembered = {"order": self.order}
        self._ordering: Running[Ordering] = Running(self, self.redraw)

    def find_obstacle(self, snapshot: Snapshot) -> Obstacle | None:
        if snapshot.fit and not snapshot.fit.rank:
            return self.lack_of_predictors("With no coefficient, the hat matrix is all zeros.")
        return super().find_obstacle(snapshot)

    def panels(self, snapshot: Snapshot) -> Sequence[Panel]:
        observations = snapshot.study.observations
        assert observations
        design, rows = observations.design, observations.rows
        options = [*design.predictors_numeric_first, AS_IN_THE_TABLE]
        chosen = self.order.currentText()
        is_kept = chosen in options and self.order.options != [AS_IN_THE_TABLE]
        self.order.offer(options, chosen := chosen if is_kept else options[0])
        self.order.show()
        name = chosen if chosen in design.model.predictors else None
        self._ordering.ask(
            (observations, name),
            lambda _: [Ordering(name, rows_by(observations, name), rows)],
            is_quick=len(rows) <= INSTANT_ROWS or name is None or snapshot.is_figure,
        )
        # After an edit, the old order of the same rows serves until the new one comes.
        ordering = self._ordering.latest
        if not (ordering and (self._ordering.is_current or np.array_equal(ordering.used, rows))):
            return []
        self.map.ordering = ordering
        return [self.map]

    def rest(self) -> None:
        super().rest()
        self._ordering.forget()

    def caption(self) -> Caption:
        fit, theme = self.snapshot.fit, self.snapshot.theme
        assert fit
        w = "W" * bool(fit.model.weights)
        is_wide = self.canvas.room.width() > 330
        trace = (
            f"     trace = {number(hat_trace(fit))}" + " = p, the sum of the leverages" * is_wide
        )
        tip = self.snapshot.tip("; point at one") * is_wide
        return [
            [
                Words(f"H = X(Xᵀ{w}X)⁻¹Xᵀ{w}", theme.fit, 15, True),
                Words(trace, theme.ink, 12, True),
            ],
            [Words(self.hint + tip, theme.muted)],
        ]

    def footer(self) -> Caption:
        theme, cells = self.snapshot.theme, self.map.cells
        if (i := self.map.pointed_row) is not None:
            name = self.snapshot.study.table.name_of_row
            fitted = name(int(cells.down.rows[i]))
            if (j := self.map.pointed_column) is None or cells.across.rows[j] == cells.down.rows[i]:
                text = f"{fitted} weighs {number(cells.leverage[i], 3)} in its own ŷ: its leverage"
            else:
                weight = number(cells.entries[i, j], 3, self.map.limit)
                text = f"{name(int(cells.across.rows[j]))} weighs {weight} in the ŷ of {fitted}"
            return [[Words(text, theme.ink, 12, True)]]
        if (step := cells.down.step) > 1:
            text = f"One row and column in {step:,} is drawn" + self.snapshot.tip("; zoom for more")
            return [[Words(text, theme.muted)]]
        return []

    def readings(self) -> Mapping[str, float]:
        """Of the row that the mouse or the keyboard has reached."""
        i = self.map.cells.down.find(self.snapshot.weighed) if self.canvas.panels else None
        return {} if i is None else {"leverage": self.map.cells.leverage[i]}

    def describe(self) -> str:
        fit = self.snapshot.fit
        assert fit
        return (
            f"The hat matrix of {count(fit.n, 'row')}, in the order of {self.order.currentText()}. "
            f"The leverages on its diagonal add up to {fit.rank}, the number of coefficients."
        )
