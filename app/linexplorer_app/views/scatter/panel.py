"""Paints the scatter plot."""

from collections.abc import Mapping, Sequence

import numpy as np

from linexplorer.arrays import Matrix, Rows, Vector, contains
from linexplorer.model.observations import Batch
from linexplorer.theory.correlation import Moments
from linexplorer.wording import number
from linexplorer_app.plot.drawing.labels import Labels
from linexplorer_app.plot.drawing.markers import Marker
from linexplorer_app.plot.drawing.memo import Memo
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.fits.curves import Curve, Legend, holding_bands, truth_stroke
from linexplorer_app.plot.fits.guessing import Guessing
from linexplorer_app.plot.fits.own_line import OWN_DASHES, OwnLine, paint_squares, trial_stroke
from linexplorer_app.plot.fits.slice_panel import SlicePanel
from linexplorer_app.plot.point_panel import FlatPanel
from linexplorer_app.plot.rows.points import MOST_DOTS
from linexplorer_app.plot.rows.swarm import Kinds, Look
from linexplorer_app.plot.space.frame import Follow
from linexplorer_app.plot.space.handle import Handle
from linexplorer_app.plot.space.ticks import Ruler
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.views.scatter import correlation, marks
from linexplorer_app.views.scatter.rivals import Rivals
from linexplorer_app.views.scatter.switches import Switches, is_on

BLANK_SHEET = np.array([[0.0, 1.0], [0.0, 10.0]])


class ScatterPanel(SlicePanel, FlatPanel):
    lights = "x", "y", "fitted", "residuals"
    moments: Moments | None = None
    """Of the points, if they are wanted and the fit is a straight line."""
    resting_moments: Moments | None = None
    _banded: object = None

    def __init__(
        self, workspace: Workspace, shows: Switches, guessing: Guessing, rivals: Rivals
    ) -> None:
        super().__init__()
        self._rivals, self.legend = rivals, Legend()
        self._workspace, self._shows, self._guessing = workspace, shows, guessing
        self._last_curves: Memo[list[tuple[Curve, str]]] = Memo()

    @property
    def standard(self) -> Moments | None:
        """What the axes are standardised by, if they are. It stays as it is through a drag."""
        return self.resting_moments if self._shows.standard.isChecked() else None

    def rulers(self) -> Sequence[Ruler]:
        if not (m := self.standard):
            return super().rulers()
        pairs = zip(super().rulers(), [(m.x_mean, m.x_sd), (m.y_mean, m.y_sd)], strict=True)
        return [Ruler(f"{r.title}, in standard units", standard=pair) for r, pair in pairs]

    def subject(self) -> object:
        return super().subject(), self._guessing.is_level and bool(self.cut.held)

    def arrange(self) -> None:
        """In standard units a step is as long on one axis as on the other, so that r is seen."""
        if not self.snapshot.is_moving:
            self._make_room_for_bands()
        super().arrange()
        if (m := self.standard) and not (self.frame.is_users or self.snapshot.is_moving):
            means, sds = np.array([[[m.x_mean], [m.y_mean]], [[m.x_sd], [m.y_sd]]])
            room = np.array([[self.frame.area.width()], [self.frame.area.height()]])
            reach = np.fmax(np.abs(self.bounds() - means) / sds, 1.5) / room
            self.frame.box = means + 1.08 * reach.max() * room * sds * [-1, 1]
            super().arrange()

    def handles(self) -> Sequence[Handle]:
        return line.handles() if (line := self._own_line()) else ()

    def bounds(self) -> Matrix:
        is_blank = not len(self.snapshot.study.document.source.table)
        bounds = super().bounds()
        if is_blank:
            bounds = np.column_stack(
                [np.fmin(bounds, BLANK_SHEET)[:, 0], np.fmax(bounds, BLANK_SHEET)[:, 1]]
            )
        return self.cut.scales[0].widened(self._with_bands(bounds))

    def new_row(self, at: Vector) -> Mapping[str, float]:
        return self.cut.new_row(self.frame.point_at(at), self.snapshot.fit)

    def look(self) -> Look:
        markers = self._markers()[: len(self.snapshot.theme.groups)]
        has_stalks = bool(self.measured_from) and (
            self._shows.segments.isChecked() or self._shows.squares.isChecked()
        )
        return Look(markers, [self.residual_stroke()] * len(markers) * has_stalks, has_stalks)

    def residual_stroke(self) -> Stroke:
        stroke = super().residual_stroke()
        return stroke._replace(colour=self.snapshot.theme.guess) if self.snapshot.guess else stroke

    def kinds(self, batch: Batch, pixels: Matrix) -> Kinds:
        if not self.cut.group:
            return super().kinds(batch, pixels)
        codes = np.sort(self._levels())
        place = np.searchsorted(codes, batch.values[self.cut.group]).clip(max=len(codes) - 1)
        return np.asarray(place % len(self.snapshot.theme.groups), np.uint8)

    def paint_under(self, sketch: Sketch) -> None:
        snapshot, (mean, new) = self.snapshot, self._bands
        if (mean or new) and (inference := snapshot.inference):
            for curve, colour in self._curves():
                curve.paint_bands(sketch, inference, colour, mean, new)
        if len(self.observations.rows) <= MOST_DOTS:
            self._paint_squares(sketch, self.observations.rows)
        if snapshot.weighed is not None and snapshot.fit:
            marks.paint_weights(sketch, self, snapshot.weighed)

    def paint_over(self, sketch: Sketch) -> None:
        snapshot, lit = self.snapshot, self.snapshot.lit
        if not snapshot.fit:
            return
        labels = Labels(sketch, self.frame.area)
        if self._shows_fit:
            self._paint_fit(sketch, labels)
        elif not snapshot.hides_fit:
            self._paint_best_constant(sketch, labels)
        self._paint_guess(sketch)
        is_mean_lit = lit is not None and lit.kind in ("x mean", "y mean")
        is_marked = self._shows.means.isChecked() or self.moments or is_mean_lit
        if is_marked and not self.cut.scales[0].levels:
            self._paint_means(sketch)
        if lit and lit.kind == "coefficient":
            marks.paint_coefficient(sketch, self, lit.column)
        if self.cut.group:
            self._paint_legend(sketch, self.cut.group)

    def paint_held(self, sketch: Sketch) -> None:
        """Among many rows, a square for each would only blacken the plot."""
        rows, snapshot = self.observations.rows, self.snapshot
        if len(rows) > MOST_DOTS and self._shows.squares.isChecked():
            lit = snapshot.selection[:50] if snapshot.hover is None else np.array([snapshot.hover])
            self._paint_squares(sketch, lit[contains(rows, lit)])

    def paint(self, sketch: Sketch) -> None:
        super().paint(sketch)
        if (line := self._own_line()) and not self.snapshot.is_figure:
            line.paint_handles(sketch, self.active_handle)

    @property
    def _shows_fit(self) -> bool:
        return not (self.snapshot.hides_fit or self._guessing.is_level)

    @property
    def _bands(self) -> tuple[bool, bool]:
        """Whether that for the mean is shown, and that for a new point."""
        shows, has_fit = self._shows, self._shows_fit
        return has_fit and is_on(shows.confidence), has_fit and is_on(shows.prediction)

    def _with_bands(self, bounds: Matrix) -> Matrix:
        if not (any(self._bands) and (inference := self.snapshot.inference)):
            return bounds
        levels = list(self._levels()) or [None]
        return holding_bands(bounds, self.cut, levels, inference, new=self._bands[1])

    def _make_room_for_bands(self) -> None:
        last, self._banded = self._banded, (self.snapshot.fit, self._bands)
        if any(self._bands) and last != self._banded:
            with np.errstate(all="ignore"):
                self.frame.follow(self.bounds(), Follow.GROW)

    def _own_line(self) -> OwnLine | None:
        guess, is_level = self.snapshot.guess, self._guessing.is_level
        return OwnLine(self._workspace, guess, self.cut, self.frame, is_level) if guess else None

    def _paint_fit(self, sketch: Sketch, labels: Labels) -> None:
        ghost, theme, truth = self.snapshot.ghost, sketch.theme, self.truth()
        for curve, colour in self._curves():
            if ghost:
                curve.paint(sketch, ghost.fitted_in, Stroke(colour, 1.6, 0.55, (2, 2.5)))
            if truth:
                curve.paint(sketch, truth, truth_stroke(theme))
            curve.paint(sketch, self.fit.fitted_in, *self._halo(), Stroke(colour, 2.6))
        self._rivals.paint(sketch, curves := [curve for curve, _ in self._curves()], labels)
        if self._rivals.fits:
            name = Words(self.fit.method.label, theme.fit, 11, True)
            curves[0].label(labels, self.fit.fitted_in, name)
        if self.moments and self._shows.sd.isChecked():
            correlation.paint_sd_box(sketch, self.frame, self.moments, labels)
        if self.moments and self._shows.reverse.isChecked():
            correlation.paint_reverse_line(sketch, self.frame, self.moments, labels)

    def _paint_best_constant(self, sketch: Sketch, labels: Labels) -> None:
        name, height = self._guessing.best_constant()
        curve, colour = self._curves()[0][0], sketch.theme.fit

        def level(batch: Batch) -> Vector:
            return np.full(len(batch), height)

        curve.paint(sketch, level, *self._halo(), Stroke(colour, 2.6))
        curve.label(labels, level, Words(f"{name} {number(height)}", colour, 12, True))

    def _paint_guess(self, sketch: Sketch) -> None:
        guess, trial, colour = self.snapshot.guess, self.snapshot.trial, sketch.theme.guess
        for curve, _ in self._curves():
            if trial:
                curve.paint(sketch, trial.fitted_in, trial_stroke(sketch.theme))
            if guess:
                curve.paint(
                    sketch, guess.fitted_in, *self._halo(), Stroke(colour, 2.4, 1, OWN_DASHES)
                )

    def _paint_legend(self, sketch: Sketch, group: str) -> None:
        names = map(self.observations.table.column(group).spell, np.sort(self._levels()))
        points = None
        if self.points and not (self.snapshot.is_moving or self.is_navigating):
            points = self.place(self.snapshot.rows_now(self.points.used.outline()))[0]
        self.legend.paint(sketch, self.frame, [*zip(self._markers(), names, strict=True)], points)

    def _halo(self) -> list[Stroke]:
        return [Stroke(self.snapshot.theme.paper, 4.6, 0.7)] * (len(self.observations.rows) > 300)

    def _paint_squares(self, sketch: Sketch, rows: Rows) -> None:
        is_wanted = self._shows.squares.isChecked() and not self._guessing.is_absolute
        if is_wanted and self.measured_from and len(rows):
            pixels = self.place(self.snapshot.rows_now(rows))[0]
            paint_squares(sketch, pixels, self.residual_stroke(), self._is_rising())

    def _paint_means(self, sketch: Sketch) -> None:
        drag = self.snapshot.drag
        if self.moments:
            centre: Vector = np.array([self.moments.x_mean, self.moments.y_mean])
        else:
            rows = self.observations.rows if drag and drag.is_whole else self.snapshot.held
            centre = self.cut.centre(self.snapshot.study.fit, (rows, drag.move) if drag else None)
        x, y = self.frame.pixel(*centre)
        area, ink = self.frame.area, sketch.theme.ink
        lines = {
            "x mean": ((x, area.top()), (x, area.bottom())),
            "y mean": ((area.left(), y), (area.right(), y)),
        }
        if (lit := self.snapshot.lit) and lit.kind in lines:
            sketch.segments(*lines[lit.kind], Stroke(sketch.theme.selection, 6, 0.8))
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
        fit = self.snapshot.guess or self.snapshot.study.fit
        ends = fit.fitted_in(self.cut.at([self.frame.box[0]])) if fit else (0, 0)
        return bool(ends[1] >= ends[0])
