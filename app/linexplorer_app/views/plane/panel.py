"""Paints the points and the surface in a cage."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtGui import QPixmap

from linexplorer.arrays import Matrix, Rows, Vector
from linexplorer.model.observations import Batch
from linexplorer_app.plot.drawing.markers import Marker
from linexplorer_app.plot.drawing.memo import Memo
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.fits.own_line import OwnLine, paint_squares, trial_stroke
from linexplorer_app.plot.fits.slice_panel import SlicePanel
from linexplorer_app.plot.fits.surface import Floor, Sheet
from linexplorer_app.plot.rows.points import MOST_DOTS
from linexplorer_app.plot.rows.swarm import Kinds, Look, Stage
from linexplorer_app.plot.space.cage import paint_cage
from linexplorer_app.plot.space.camera import Camera, directions
from linexplorer_app.plot.space.handle import Handle
from linexplorer_app.state.workspace import Workspace

CORNERS, ELEVATION = (-32, 32, -122, 122), 22
MOST_SHADOWS = 60
BEHIND, IN_FRONT = 0, 1


class PlanePanel(SlicePanel):
    lights = "y", "fitted", "residuals"
    _is_seen_from_above = True

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.frame: Camera = Camera(CORNERS[0], ELEVATION)
        self._floor: Memo[Floor] = Memo()
        self._cage: Memo[QPixmap] = Memo()

    def handles(self) -> Sequence[Handle]:
        return plane.handles() if (plane := self._own_plane()) else ()

    def new_row(self, at: Vector) -> Mapping[str, float]:
        """Under the mouse, and as near to the surface as that allows."""
        fit, box = self.snapshot.fit, self.frame.box
        surface = self._surface(fit.fitted_in if fit else lambda b: np.full(len(b), box[2].mean()))
        offsets = np.nan_to_num(at[:, None] - self.frame.pixels(surface), nan=1e9)
        nearest, spans = int(np.hypot(*offsets).argmin()), box[:, 1] - box[:, 0]
        step = np.linalg.lstsq(self.frame.matrix * spans, offsets[:, nearest])[0] * spans
        return self.cut.new_row(surface[:, nearest] + step, fit)

    def bounds(self) -> Matrix:
        """With room for the surface's corners, unless that would crowd the points."""
        bounds = super().bounds()
        if (fit := self.snapshot.fit) and np.isfinite(bounds).all():
            heights = Floor(self.cut, bounds).lifted(fit.fitted_in)[2]
            limits = bounds[2] + np.ptp(bounds[2]) * np.array([-0.5, 0.5])
            heights = np.append(bounds[2], heights[np.isfinite(heights)].clip(*limits))
            bounds[2] = heights.min(), heights.max()
        return bounds

    def start_afresh(self) -> None:
        """From the first corner that shows the plane's face."""
        normal = np.append(-self._slopes(), 1.0)
        facing = [
            directions(*np.radians([a, ELEVATION]))[2] @ normal / math.hypot(*normal)
            for a in CORNERS
        ]
        self.frame.go_to(CORNERS[int(np.minimum(facing, 0.35).argmax())], ELEVATION)

    def look_edge_on(self) -> None:
        along_x, along_y = self._slopes()
        self.frame.azimuth, self.frame.elevation = math.atan2(along_y, along_x), 0.0

    def _slopes(self) -> Vector:
        """As drawn, of the plane or of the one that is nearest to the surface."""
        if not (fit := self.snapshot.fit):
            return np.zeros(2)
        camera = self.frame
        with np.errstate(all="ignore"):
            surface = self._surface(fit.fitted_in)
        surface = surface[:, np.isfinite(surface).all(axis=0)]
        x, y, z = (surface - camera.box[:, :1]) / np.diff(camera.box) * camera.proportions[:, None]
        slopes: Vector = np.linalg.lstsq(np.column_stack([x, y, np.ones_like(x)]), z)[0][:2]
        return slopes

    def arrange(self) -> None:
        self.frame.fill(self.room)

    def stage(self, sketch: Sketch) -> Stage:
        return replace(super().stage(sketch), area=self.room)

    def look(self) -> Look:
        near, stalk = self.data_marker(), self.residual_stroke()
        stalk = stalk._replace(colour=self.snapshot.theme.guess) if self.snapshot.guess else stalk
        far = near._replace(radius=0.8 * near.radius, alpha=0.7 * near.alpha, edge_width=0)
        stalks = [stalk._replace(alpha=0.55 * stalk.alpha), stalk] if self.measured_from else []
        return Look([far, near], stalks)

    def kinds(self, batch: Batch, pixels: Matrix) -> Kinds:
        is_above: Kinds = pixels[1] <= pixels[2] + 1e-6
        return (is_above if self._is_seen_from_above else ~is_above).view(np.uint8)

    def paint(self, sketch: Sketch) -> None:
        front = self.measured_from
        self._sheet = sheet = front and Sheet(self._surface(front.fitted_in), self.frame)
        self._is_seen_from_above = sheet.shows_its_top if sheet else True
        super().paint(sketch)
        if not self.snapshot.is_figure and (plane := self._own_plane()):
            with sketch.clipped(self.room):
                plane.paint_handles(sketch, self.active_handle)

    def paint_still(self, sketch: Sketch) -> None:
        assert self.points
        snapshot, camera, used, theme = self.snapshot, self.frame, self.points.used, sketch.theme
        sheet, colour = self._sheet, theme.guess if snapshot.guess else theme.fit
        is_dense = len(used.rows) > MOST_DOTS
        cage = partial(paint_cage, camera=camera, rulers=self.rulers())
        sketch.backdrop(self._cage, (camera.state, self.rulers()), self.room, cage)
        with sketch.clipped(self.room):
            self._paint_shadows(sketch)
            self.paint_lit(sketch)
            if snapshot.guess and len(used.rows) <= MOST_SHADOWS:
                pixels = self.place(self.few_rows())[0]
                paint_squares(sketch, pixels, Stroke(colour, alpha=0.5), is_rising=True)
            self.points.paint_beneath(sketch)
            for side in (BEHIND, IN_FRONT):
                used.paint_stalks(sketch, side)
                used.paint_points(sketch, side)
                if sheet and side == BEHIND:
                    sheet.paint(sketch, colour)
                if sheet and side == (IN_FRONT if is_dense else BEHIND):  # a cloud would hide it
                    sheet.paint_grid(sketch, Stroke(colour, 1, 0.7 if is_dense else 0.3))
            self._paint_other_planes(sketch)
            if sheet:
                sketch.curve(sheet.outline, Stroke(colour, 1.6))

    def paint_held(self, sketch: Sketch) -> None:
        """A plumb line for the row in hand."""
        if (row := self.snapshot.hover) is not None:
            grey, (point, shadow) = sketch.theme.muted, self._plumb_lines(np.array([row]))
            sketch.segments(point, shadow, Stroke(grey, dashes=(3, 3)))
            sketch.dots(shadow, Marker(3, grey, grey, 0))

    def _own_plane(self) -> OwnLine | None:
        guess = self.snapshot.guess
        return OwnLine(self._workspace, guess, self.cut, self.frame) if guess else None

    def _paint_other_planes(self, sketch: Sketch) -> None:
        snapshot, theme = self.snapshot, sketch.theme
        if snapshot.trial:
            self._outline(sketch, snapshot.trial.fitted_in, trial_stroke(theme))
        if snapshot.hides_fit:
            return
        if snapshot.ghost:
            self._outline(sketch, snapshot.ghost.fitted_in, Stroke(theme.fit, 1, 0.8, (3, 3)))
        if truth := self.truth():
            self._outline(sketch, truth, Stroke(theme.truth, 1.8, 1, (5, 3)))
        if snapshot.guess:
            Sheet(self._surface(self.fit.fitted_in), self.frame).paint(sketch, theme.fit)
            self._outline(sketch, self.fit.fitted_in, Stroke(theme.fit, 1.6))

    def _outline(self, sketch: Sketch, mean: Callable[[Batch], Vector], stroke: Stroke) -> None:
        sketch.curve(Sheet(self._surface(mean), self.frame).outline, stroke)

    def _paint_shadows(self, sketch: Sketch) -> None:
        """Where points stand on the floor, while they are few."""
        grey, rows = sketch.theme.muted, self.observations.rows
        if 0 < len(rows) <= MOST_SHADOWS:
            sketch.dots(self._plumb_lines(rows)[1], Marker(2.5, grey, grey, 0, 0.25))

    def _plumb_lines(self, rows: Rows) -> tuple[Matrix, Matrix]:
        coordinates = self.coordinates(self.snapshot.rows_now(rows))
        coordinates[3] = self.frame.box[2, 0]
        pixels = self.frame.pixels(coordinates)
        return pixels[:2], pixels[::2]

    def _surface(self, mean: Callable[[Batch], Vector]) -> Matrix:
        box = self.frame.box
        return self._floor.get((self.cut, box.tobytes()), lambda: Floor(self.cut, box)).lifted(mean)
