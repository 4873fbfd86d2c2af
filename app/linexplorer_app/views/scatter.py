"""The points and the fitted line, along one predictor."""

from collections.abc import Mapping, Sequence

import numpy as np
from PySide6.QtGui import QActionGroup

from linexplorer.analysis.notes import degeneracies
from linexplorer.analysis.slices import Scale, Slice
from linexplorer.arrays import Matrix, Vector, contains
from linexplorer.model.expression import Name
from linexplorer.model.observations import Batch
from linexplorer_app.controls.basic import Choice, menu_button
from linexplorer_app.plot.captions import fit_caption
from linexplorer_app.plot.curves import Curve, paint_legend
from linexplorer_app.plot.markers import Marker
from linexplorer_app.plot.memo import Memo
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.plot_view import Caption, PlotView
from linexplorer_app.plot.point_panel import FlatPanel, SlicePanel
from linexplorer_app.plot.points import MOST_DOTS
from linexplorer_app.plot.sketch import Sketch, Stroke
from linexplorer_app.plot.swarm import Kinds, Look
from linexplorer_app.plot.words import Words
from linexplorer_app.state.snapshot import Snapshot, Tool
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.view import Obstacle

MOST_CURVES = 12
BLANK_SHEET = np.array([[0.0, 1.0], [0.0, 10.0]])


class Scatter(PlotView):
    name, title = "scatter", "Scatter"
    caption_lines = 2

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.segments = self.switch("Residuals as segments", True)
        self.squares = self.switch("Residuals as squares")
        residuals = QActionGroup(
            self, exclusionPolicy=QActionGroup.ExclusionPolicy.ExclusiveOptional
        )
        residuals.addAction(self.segments)
        residuals.addAction(self.squares)
        self.means = self.switch("Means")
        self.confidence = self.switch("Confidence band")
        self.prediction = self.switch("Prediction band")
        self.raw = self.switch("Raw scale")
        self.across = Choice("The predictor on the horizontal axis", lambda _: self.redraw())
        shown = [self.segments, self.squares, None, self.means, self.confidence, self.prediction]
        self.controls[:0] = [self.across, menu_button("Show", [*shown, None, self.raw])]
        keys = "segments", "squares", "means", "confidence", "prediction", "raw", "across"
        self.remembered = {key: getattr(self, key) for key in keys}
        self.panel = _Panel(self)

    def find_obstacle(self, snapshot: Snapshot) -> Obstacle | None:
        if not snapshot.study.observations:
            return super().find_obstacle(snapshot)
        if not snapshot.study.document.model.predictors:
            return self.lack_of_predictors("Add a predictor to see a line.")
        return None

    def panels(self, snapshot: Snapshot) -> Sequence[Panel]:
        observations = snapshot.study.observations
        assert observations
        design = observations.design
        names = sorted(design.model.predictors, key=design.categories.__contains__)
        name = self.across.currentText() if self.across.currentText() in names else names[0]
        self.across.offer(names, name)
        self.across.setVisible(len(names) > 1)
        is_transformed = Scale.of(design, name, True) != Scale.of(design, name)
        has_raw_response = design.model.response.inputs == [design.response_name]
        has_raw_response &= not isinstance(design.model.response, Name)
        self.raw.setEnabled(is_transformed or has_raw_response)
        raw = self.raw.isChecked()
        groups = (n for n in names if n != name and Scale.of(design, n).levels)
        group = next((n for n in groups if len(design.categories[n].codes) <= MOST_CURVES), None)
        cut = Slice(
            observations, (Scale.of(design, name, not raw),), group, raw and has_raw_response
        )
        self.panel.look_along(cut)
        return [self.panel]

    def caption(self) -> Caption:
        hint = self.panel.cut.explanation
        if self.squares.isChecked() and len(self.panel.observations.rows) > MOST_DOTS:
            hint = hint or "With so many points, only those selected or pointed at get a square"
        level = self.panel.cut.design.model.level_label
        bands = {self.confidence: "shaded for the mean", self.prediction: "dashed for a new point"}
        if shown := [words for switch, words in bands.items() if switch.isChecked()]:
            hint = f"{hint}{'.  ' * bool(hint)}{level} bands: {', '.join(shown)}"
        return fit_caption(self.snapshot, hint)

    def remark(self) -> str:
        snapshot = self.snapshot
        if snapshot.fit:
            return next(degeneracies(snapshot.fit), "")
        if len(snapshot.study.table):
            return str(snapshot.study.problem)
        how = "Click" if snapshot.tool is Tool.ADD else "Choose Add in the toolbar, and click"
        return f"There are no points yet. {how} anywhere here to add one."


class _Panel(SlicePanel, FlatPanel):
    def __init__(self, view: Scatter) -> None:
        super().__init__()
        self._view = view
        self._last_curves: Memo[list[tuple[Curve, str]]] = Memo()

    def bounds(self) -> Matrix:
        is_blank = not len(self.snapshot.study.document.source.table)
        bounds = super().bounds()
        if is_blank:
            bounds = np.column_stack(
                [np.fmin(bounds, BLANK_SHEET)[:, 0], np.fmax(bounds, BLANK_SHEET)[:, 1]]
            )
        return self.cut.scales[0].widened(bounds)

    def new_row(self, at: Vector) -> Mapping[str, float]:
        return self.cut.new_row(self.frame.point_at(at), self.snapshot.fit)

    def look(self) -> Look:
        markers = self._markers()[: len(self.snapshot.theme.groups)]
        view = self._view
        has_stalks = bool(self.snapshot.fit) and (
            view.segments.isChecked() or view.squares.isChecked()
        )
        return Look(markers, [self.residual_stroke()] * len(markers) * has_stalks, has_stalks)

    def kinds(self, batch: Batch, pixels: Matrix) -> Kinds:
        if not self.cut.group:
            return super().kinds(batch, pixels)
        codes = np.sort(self._levels())
        place = np.searchsorted(codes, batch.values[self.cut.group]).clip(max=len(codes) - 1)
        return np.asarray(place % len(self.snapshot.theme.groups), np.uint8)

    def paint_under(self, sketch: Sketch) -> None:
        view, inference = self._view, self.snapshot.inference
        mean, new = view.confidence.isChecked(), view.prediction.isChecked()
        if inference and (mean or new):
            for curve, colour in self._curves():
                curve.paint_bands(sketch, inference, colour, mean, new)
        if inference and view.squares.isChecked():
            self._paint_squares(sketch)

    def paint_over(self, sketch: Sketch) -> None:
        snapshot, theme = self.snapshot, sketch.theme
        if not (fit := snapshot.fit):
            return
        truth = self.truth()
        for curve, colour in self._curves():
            if snapshot.ghost:
                curve.paint(sketch, snapshot.ghost.fitted_in, Stroke(colour, 1.6, 0.55, (2, 2.5)))
            if truth:
                curve.paint(sketch, truth, Stroke(theme.truth, 2, 1, (5, 3)))
            halo = [Stroke(theme.paper, 4.6, 0.7)] * (len(self.observations.rows) > 300)
            curve.paint(sketch, fit.fitted_in, *halo, Stroke(colour, 2.6))
        if self._view.means.isChecked() and not self.cut.scales[0].levels:
            self._paint_means(sketch)
        if self.cut.group:
            column = self.observations.table.column(self.cut.group)
            names = map(column.spell, np.sort(self._levels()))
            paint_legend(sketch, self.frame, list(zip(self._markers(), names, strict=True)))

    def _paint_squares(self, sketch: Sketch) -> None:
        """Of every row while they are few; among many, squares would only blacken the plot."""
        rows, snapshot = self.observations.rows, self.snapshot
        if len(rows) > MOST_DOTS:
            lit = snapshot.selection[:50] if snapshot.hover is None else np.array([snapshot.hover])
            rows = lit[contains(rows, lit)]
        if len(rows):
            x, y, foot = self.place(self.rows_now(rows))[0]
            side, edge = np.abs(y - foot), self.residual_stroke()
            # Each square lies on that side of its residual where the line leaves it room.
            corners = np.array(
                [np.where((y < foot) == self._is_rising(), x - side, x), np.minimum(y, foot)]
            )
            fill = 0.16 * edge.alpha if len(rows) <= 300 else 0.0
            sketch.boxes(corners, np.array([side, side]), edge.colour, fill, edge._replace(width=1))

    def _paint_means(self, sketch: Sketch) -> None:
        drag = self.snapshot.drag
        moved = (self.snapshot.selection, drag.move) if drag else None
        x, y = self.frame.pixels(self.cut.centre(self.snapshot.study.fit, moved)[:, None])[:, 0]
        area, ink = self.frame.area, sketch.theme.ink
        self.frame.paint_crosshair(sketch, x, y)
        sketch.dots((x, y), Marker(4, sketch.theme.paper, ink, 1.6, outline=3))
        sketch.text((x + 5, area.bottom() - 10), Words("x̄", ink, 13), backed=True)
        sketch.text((area.right() - 5, y - 10), Words("ȳ", ink, 13), (1, 0.5), backed=True)

    def _levels(self) -> Vector:
        return self.cut.design.categories[self.cut.group].codes if self.cut.group else np.empty(0)

    def _markers(self) -> list[Marker]:
        plain, colours = self.data_marker(), self.snapshot.theme.groups
        count = len(self._levels())
        return [
            plain._replace(fill=colours[k % len(colours)], outline=k % len(colours))
            for k in range(count)
        ] or [plain]

    def _curves(self) -> list[tuple[Curve, str]]:
        key = self.cut, self.frame.box.tobytes(), self.snapshot.theme
        return self._last_curves.get(key, self._new_curves)

    def _new_curves(self) -> list[tuple[Curve, str]]:
        if not self.cut.group:
            return [(Curve(self.cut, self.frame), self.snapshot.theme.fit)]
        pairs = zip(np.sort(self._levels()), self._markers(), strict=True)
        return [(Curve(self.cut, self.frame, level), marker.colour) for level, marker in pairs]

    def _is_rising(self) -> bool:
        fit = self.snapshot.study.fit
        ends = fit.fitted_in(self.cut.at([self.frame.box[0]])) if fit else (0, 0)
        return bool(ends[1] >= ends[0])
