"""Least squares as geometry: ŷ is the point of the columns' span that is nearest to y."""

import math
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np
from PySide6.QtGui import QResizeEvent

from linexplorer.analysis.geometry import Column, is_centred_by_default, project
from linexplorer.arrays import holds
from linexplorer.fitting.fit import Fit
from linexplorer.wording import count, number, share
from linexplorer_app.controls.basic import action, tool_button
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.plot_view import Caption, PlotView
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.views.projection.vectors import VectorPanel


class ProjectionView(PlotView):
    name, title = "projection", "Projection"
    caption_lines, footer_lines = 2, 3
    needs_least_squares = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.panel = VectorPanel(workspace)
        self._chosen: dict[bool, bool] = {}
        """Whether the user wants centring, for models where it is and is not the default."""
        self.centre = action(
            self,
            "Centre",
            self._choose_centring,
            checked=False,
            tip="Subtract the means: the sides of the triangle are then the sums of squares",
        )
        self.column = self.choice("The column that the plane passes through, with ŷ")
        self.column.hide()  # until there is something to choose
        self.controls[:0] = [self.column, tool_button(self.centre)]
        self.remembered = {"column": self.column, "centre": self.centre}

    def restore(self, settings: Mapping[str, Any]) -> None:
        super().restore(settings)
        if fit := self.workspace.snapshot.fit:
            self._chosen = {is_centred_by_default(fit): self.centre.isChecked()}

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.footer_lines != self._lines_to_spare:
            self.redraw()

    def panels(self, snapshot: Snapshot) -> Sequence[Panel]:
        fit = snapshot.fit
        assert fit
        self.footer_lines = self._lines_to_spare
        default = is_centred_by_default(fit)
        centred = fit.model.intercept and self._chosen.get(default, default)
        self.centre.setEnabled(fit.model.intercept)
        self.centre.setChecked(centred)
        labels = {
            c.label: j
            for j, c in enumerate(fit.design.columns)
            if c.term is not None or not centred
        }
        column = labels.get(self.column.currentText())
        picture = project(fit, centred, column)
        if not picture.is_whole_span:
            self.column.offer(list(labels), fit.design.columns[picture.columns[0].index].label)
        self.column.setVisible(not picture.is_whole_span)
        if self.panel.ghost is None or snapshot.ghost is None:
            self.panel.ghost = project(snapshot.ghost, centred, column) if snapshot.ghost else None
        self.panel.picture, self.panel.is_centred = picture, centred
        return [self.panel]

    def caption(self) -> Caption:
        theme, picture = self.snapshot.theme, self.panel.picture
        before = self.panel.ghost or picture
        like = math.hypot(*before.y)
        lengths = [math.hypot(*vector) for vector in (picture.y, picture.fitted, picture.residual)]
        colours = theme.data, theme.fit, theme.residual

        def pythagoras(texts: Sequence[str], size: int) -> list[Words]:
            runs = [
                Words(text, colour, size, True) for text, colour in zip(texts, colours, strict=True)
            ]
            return [
                runs[0],
                Words(" = ", theme.ink, size),
                runs[1],
                Words(" + ", theme.ink, size),
                runs[2],
            ]

        squares = [number(length * length, 5, like * like) for length in lengths]
        angle = f"θ = {math.degrees(picture.angle):.1f}°"
        asides = [angle] if lengths[0] else []
        if asides and (self.centre.isChecked() or not self._fit.model.intercept):
            name = "R²" if self.centre.isChecked() else "uncentred R²"
            explained = share(math.cos(picture.angle) ** 2, math.cos(before.angle) ** 2)
            asides.insert(0, f"{angle},  cos² θ = {name} = {explained}")
        sums = ["total", "explained", "residual"]
        names = sums if self.panel.is_centred else ["‖y‖²", "‖ŷ‖²", "‖e‖²"]
        return [
            self._with_aside(pythagoras(names, 15), self._settings()),
            self._with_aside(pythagoras(squares, 12), asides),
        ]

    def footer(self) -> Caption:
        """The normal equations; and the entries of the vectors for the row under the mouse."""
        theme, before = self.snapshot.theme, self.panel.ghost or self.panel.picture
        title = Words(
            "XᵀWe = 0   " if self._fit.model.weights else "Xᵀe = 0   ", theme.ink, 12, True
        )
        likes = {column.index: column.times_y for column in before.columns}
        lines = [
            [
                title._replace(colour=theme.paper if line else theme.ink),
                self._balance(column, likes),
            ]
            for line, column in enumerate(self.panel.picture.columns[:2])
        ]
        last = self._hovered_entry() or self._advice()
        if self.footer_lines == 1:
            is_idle = last[0].colour == theme.muted  # it is only advice
            return [lines[0] if lines and is_idle else last]
        return [*lines, *[[]] * (2 - len(lines)), last]

    def remark(self) -> str:
        if not math.hypot(*self.panel.picture.y):
            return "The vector y is zero here, so there is nothing to project."
        return "The fit is exact: y lies in the span, so e = 0." if self._fit.is_exact else ""

    @property
    def _fit(self) -> Fit:
        assert self.snapshot.fit
        return self.snapshot.fit

    @property
    def _lines_to_spare(self) -> int:
        return 3 if self.height() > 290 * self.snapshot.zoom else 1

    def _with_aside(self, runs: list[Words], asides: Sequence[str]) -> list[Words]:
        """The first of them that there is room for, if any."""
        room = self.canvas.room.width() - 20 - sum(words.width for words in runs)
        choices = (Words("     " + text, self.snapshot.theme.muted) for text in asides)
        return [*runs, *islice((words for words in choices if words.width <= room), 1)]

    def _advice(self) -> list[Words]:
        snapshot, theme = self.snapshot, self.snapshot.theme
        if snapshot.drag and snapshot.drag.is_whole and snapshot.ghost:
            is_along = math.isclose(self._fit.residual_length, snapshot.ghost.residual_length)
            along = "Along the plane: the fit moves, and the residuals stay"
            across = "Across the plane: the residuals change, and the fit stays"
            return [Words(along if is_along else across, theme.ink, 12, True)]
        if snapshot.guess and self.panel.guessed is not None:
            rss, least = snapshot.guess.rss, self._fit.rss
            parts = (number(value, 4, least) for value in (least, rss - least, rss))
            why = "‖e‖² + its gap to ŷ, squared = " * (self.canvas.room.width() > 440)
            text = "Your line is farther from y: " + why + "{} + {} = {}"
            return [Words(text.format(*parts), theme.guess)]
        return [Words(snapshot.tip("Drag the tip of y along the plane, or across it"), theme.muted)]

    def _balance(self, column: Column, likes: dict[int, float]) -> Words:
        like = abs(likes.get(column.index, column.times_y))
        size = math.hypot(*column.vector) * math.hypot(*self.panel.picture.y)
        like = max(like, 1e-3 * size) or 1.0
        # To the digits that are shown of the two products, beyond which lies only rounding.
        gap = round((column.times_y - column.times_fitted) / like, 6) * like
        y, fitted = (number(value, 5, like) for value in (column.times_y, column.times_fitted))
        x = column.label if len(column.label) <= 12 else column.label[:11] + "…"
        difference = f"{y} − {f'({fitted})' if fitted[0] == '−' else fitted}"
        words = Words(f"{x}·y − {x}·ŷ = {difference} = {gap:zg}", self.snapshot.theme.muted)
        is_roomy = (
            0.92 * words.width < self.canvas.room.width() - 84
        )  # its type can shrink a little
        return words if is_roomy else words._replace(text=f"{difference} = {gap:zg}")

    def _hovered_entry(self) -> list[Words]:
        snapshot, fit = self.snapshot, self._fit
        if snapshot.drag or snapshot.hover is None:
            return []
        if not holds(fit.observations.rows, snapshot.hover):
            return []
        batch, theme = fit.observations.batch(np.array([snapshot.hover])), snapshot.theme
        fitted, e = float(fit.fitted_in(batch)[0]), float(fit.residuals_in(batch)[0])
        parts = {"y": (fitted + e, theme.data), "ŷ": (fitted, theme.fit), "e": (e, theme.residual)}
        name = Words(snapshot.study.table.name_of_row(snapshot.hover), theme.ink, 12, True)
        return [name, *(Words(f"   {k} {number(v)}", colour) for k, (v, colour) in parts.items())]

    def _settings(self) -> list[str]:
        """In full, and in brief."""
        fit, space = self._fit, f"in {count(self._fit.n, 'dimension')}"
        words = ["centred"] * self.centre.isChecked() + ["scaled by √w"] * bool(fit.model.weights)
        return [", ".join([space, *words]), ", ".join(words)]

    def _choose_centring(self) -> None:
        if fit := self.snapshot.fit:
            self._chosen[is_centred_by_default(fit)] = self.centre.isChecked()
        self.redraw()
