"""Draws y, ŷ and e to scale over the span of the columns."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPixmap

from linexplorer.analysis.geometry import Projection
from linexplorer.arrays import Matrix, Vector
from linexplorer.theory.response import can_move_response
from linexplorer.wording import number
from linexplorer_app.plot.drawing.labels import Labels
from linexplorer_app.plot.drawing.markers import Marker
from linexplorer_app.plot.drawing.memo import Memo
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.space.camera import Camera
from linexplorer_app.plot.space.handle import Handle
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.views.projection.grips import Grips
from linexplorer_app.views.projection.naming import Names, is_small
from linexplorer_app.views.projection.pose import ORIGIN, SHEET, Pose

ELEVATION = 36
MOST_COLUMNS = 4
NULL_REACH = 0.46  # of the length of y: far enough to stand clear of the sheet
SHORT = 20  # pixels; a shorter e is also shown magnified

Tips = list[tuple[Vector, Words]]


class VectorPanel(Panel):
    is_opaque = True
    picture: Projection
    ghost: Projection | None = None
    is_centred = False

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.frame: Camera = Camera(0, ELEVATION)
        self._backdrop: Memo[QPixmap] = Memo()
        self._subject: object = None

    def show(self, snapshot: Snapshot) -> None:
        self.snapshot, picture, document = snapshot, self.picture, snapshot.study.document
        columns = [column.index for column in picture.columns]
        subject = document.source.name, document.model, picture.axes_are_rows, columns
        if self._subject is None or (subject != self._subject and not snapshot.drag):
            self._subject = subject
            self.fit_to_data()
        elif not (snapshot.drag or self.pose.suits(picture)):
            self._strike_pose(Pose(picture))

    def fit_to_data(self) -> None:
        pose = Pose(self.picture)
        self._elevation = pose.clearest_elevation() if self.picture.axes_are_rows else ELEVATION
        self.frame.go_to(0, self._elevation)
        self._strike_pose(pose)

    def arrange(self) -> None:
        self.frame.show_whole(
            self._extent, self.room, (20, 20) if is_small(self.room) else (30, 26)
        )

    def pixels_of(self, vectors: Matrix) -> Matrix:
        pixels = self.frame.pixels((self.pose.matrix @ vectors).reshape(3, -1))
        return pixels.reshape(2, *vectors.shape[1:])

    @property
    def guessed(self) -> Vector | None:
        """The user's own line as a vector, if the picture has all the room that it can move in."""
        guess, picture = self.snapshot.guess, self.picture
        if guess is None or self.is_centred or not picture.is_whole_span:
            return None
        return picture.fitted + guess.offset @ picture.to_model

    def handles(self) -> Sequence[Handle]:
        snapshot, to_screen = self.snapshot, self.frame.matrix @ self.pose.matrix
        grips = Grips(self._workspace, self.picture, self.pixels_of(ORIGIN), to_screen)
        handles = grips.of_data() if snapshot.fit and can_move_response(snapshot.fit) else []
        if snapshot.guess and (tip := self.guessed) is not None:
            handles.insert(0, grips.of_guess(snapshot.guess, tip))
        return handles

    def paint(self, sketch: Sketch) -> None:
        theme, span = sketch.theme, self.picture.span
        self._axes = self.pose.sheet_axes(span)
        key = self.frame.state, self.pose, self._axes.tobytes(), len(span)
        sketch.backdrop(self._backdrop, key, self.room, self._paint_span)
        shrink = self._shrinkage()
        picture, before = self.picture.scaled(shrink), (self.ghost or self.picture).scaled(shrink)
        triangle = self._triangle(picture)
        origin, fitted, y = triangle.T
        with sketch.clipped(self.room):
            tips = [*self._paint_columns(sketch), *self._paint_row_axes(sketch, picture.y)]
            if self.ghost:
                sketch.curve(
                    self._triangle(before)[:, [0, 1, 2, 0]], Stroke(theme.muted, 1, 0.9, (3, 3))
                )
            self._paint_lit(sketch, triangle, tips)
            sketch.area(triangle, theme.residual, 0.07)
            top = self._paint_null_space(sketch, picture)
            self._paint_vectors(sketch, picture, fitted, 1.0)
            sketch.dots(origin, Marker(2.5, theme.ink, theme.ink))

            labels = Names(sketch, self.room, picture, self.is_centred)
            self._paint_angle(sketch, labels, picture)
            labels.reserve(QRectF(fitted[0] - 16, fitted[1] - 14, 18, 16))  # the right angle
            labels.of_span(self._outline())
            labels.keep_off(fitted, y)
            for end in (y, fitted, origin if top is None else top, *(tip for tip, _ in tips)):
                labels.keep_off(origin, end)
            labels.of_sides(triangle)
            for tip, words in tips:
                labels.put(tip, words.elided(min(130, self.room.width() / 3)), tip - origin, 4)
            if top is not None:
                labels.of_null_space(top)
            self._paint_guess(sketch, labels, shrink, y)
            self._paint_loupe(sketch, picture, before, fitted)
            self._paint_grips(sketch, shrink)

    def _strike_pose(self, pose: Pose) -> None:
        self.pose, picture = pose, self.picture
        shown = [
            pose.on_sheet(pose.sheet_axes(picture.span), *np.meshgrid(*SHEET)),
            1.08 * picture.y[:, None],
        ]
        upright = np.array([[0, 0], [0, 0], [-0.1, NULL_REACH]])
        shown.append(np.linalg.solve(pose.matrix, upright))
        shown += [pose.row_axes()] * picture.axes_are_rows
        self._extent = self.frame.centre_on(pose.matrix @ np.hstack(shown), 0, self._elevation)

    def _triangle(self, picture: Projection) -> Matrix:
        return self.pixels_of(np.array([ORIGIN, picture.fitted, picture.y]).T)

    def _shrinkage(self) -> float:
        """Vectors that a drag would push out of sight shrink together, as if one stepped back."""
        if not self.ghost or self.frame.magnification > 1:
            return 1.0
        origin, *tips = self._triangle(self.picture).T
        room = self.room.adjusted(8, 8, -24, -8)
        walls = np.array([[[room.left(), room.top()]], [[room.right(), room.bottom()]]])
        if not ((walls[0] < origin) & (origin < walls[1])).all():
            return 1.0
        return 1 / max(float(((tips - origin) / (walls - origin)).max()), 1.0)

    def _paint_span(self, sketch: Sketch) -> None:
        theme, picture = sketch.theme, self.picture
        (left, right), (near, far) = SHEET
        at, outline = self._on_sheet, self._outline()
        if len(picture.span):
            sketch.curve(outline, Stroke(theme.fit, 1, 0.45))
        if len(picture.span) == 2:
            sketch.area(outline, theme.fit, 0.11)
            along, across = np.linspace(left, right, 13)[1:-1], np.linspace(near, far, 9)[1:-1]
            starts, ends = (np.hstack([at(along, v), at(u, across)]) for u, v in SHEET.T)
            sketch.segments(starts, ends, Stroke(theme.fit, 1, 0.14))

    def _on_sheet(self, along: ArrayLike, across: ArrayLike) -> Matrix:
        return self.pixels_of(self.pose.on_sheet(self._axes, along, across))

    def _outline(self) -> Matrix:
        return self._on_sheet(SHEET[0, [0, 1, 1, 0, 0]], SHEET[1, [0, 0, 1, 1, 0]])

    def _paint_null_space(self, sketch: Sketch, picture: Projection) -> Vector | None:
        """The one line of it that e lies along. Returns where that ends on screen."""
        if not picture.residual.any():
            return None
        reach = max(math.hypot(*picture.residual), NULL_REACH * self.pose.unit)
        end = self.pixels_of(picture.residual / math.hypot(*picture.residual) * reach)
        sketch.segments(
            self.pixels_of(ORIGIN), end, Stroke(sketch.theme.residual, 1.2, 0.8, (4, 3))
        )
        return end

    def _paint_guess(self, sketch: Sketch, labels: Labels, shrink: float, y: Vector) -> None:
        if (vector := self.guessed) is None:
            return
        colour, tip = sketch.theme.guess, self.pixels_of(shrink * vector)
        fitted = self.pixels_of(shrink * self.picture.fitted)
        sketch.segments(tip, fitted, Stroke(colour, 1, 0.7, (2, 2)))
        sketch.segments(tip, y, Stroke(colour, 2, 1, (3, 1.5)))
        sketch.arrow(self.pixels_of(ORIGIN), tip, Stroke(colour, 2.2))
        for end in (self.pixels_of(ORIGIN), y):
            labels.keep_off(tip, end)
        side = -1 if tip[1] < fitted[1] else 1
        labels.put(tip, Words("your line", colour, 12, True), (-0.3, side), 11, backed=True)

    def _paint_grips(self, sketch: Sketch, shrink: float) -> None:
        theme, origin = sketch.theme, self.pixels_of(ORIGIN)
        colours = {"The tip of y": theme.data, "Your line": theme.guess}
        for handle in [] if self.snapshot.is_figure else self.handles():
            is_active = handle.name == self.active_handle
            if is_active or handle.name in colours:
                colour = colours.get(handle.name, theme.fit)
                ring = Marker(11 if is_active else 8, colour, colour, 0, 0.3 if is_active else 0.2)
                sketch.dots(origin + shrink * (handle.at - origin), ring)

    def _paint_lit(self, sketch: Sketch, triangle: Matrix, tips: Tips) -> None:
        if (lit := self.snapshot.lit) is None:
            return
        origin, fitted, y = triangle.T
        sides = {"y": [(origin, y)], "fitted": [(origin, fitted)], "residuals": [(fitted, y)]}
        columns = zip(self.picture.columns[:MOST_COLUMNS], tips, strict=False)
        sides["x"] = [(origin, tip) for c, (tip, _) in columns if lit.column in (None, c.index)]
        for start, end in sides.get(lit.kind, []):
            sketch.segments(start, end, Stroke(sketch.theme.selection, 9, 0.8))

    def _paint_columns(self, sketch: Sketch) -> Tips:
        """As directions only: their true lengths have other units than y's."""
        origin, tips = self.pixels_of(ORIGIN), []
        for column in self.picture.columns[:MOST_COLUMNS]:
            tip = self.pixels_of(self.pose.to_edge(self._axes, column.vector))
            sketch.arrow(origin, tip, Stroke(sketch.theme.ink, 1, 0.65))
            tips.append((tip, Words(column.label, sketch.theme.ink, 13 - 2 * is_small(self.room))))
        return tips

    def _paint_row_axes(self, sketch: Sketch, y: Vector) -> Tips:
        snapshot, theme, tips = self.snapshot, sketch.theme, []
        if not (self.picture.axes_are_rows and snapshot.fit):
            return []
        ends, readings = self.pixels_of(self.pose.row_axes()).T, self.pixels_of(np.diag(y)).T
        for row, tip, reading in zip(snapshot.fit.observations.rows, ends, readings, strict=True):
            is_lit = bool(row == snapshot.hover or row in snapshot.selection)
            colour = theme.ink if is_lit else theme.muted
            sketch.arrow(self.pixels_of(ORIGIN), tip, Stroke(colour, 1, 0.8))
            sketch.segments(
                reading, self.pixels_of(y), Stroke(theme.data, 1, 0.9 if is_lit else 0.3, (2, 3))
            )
            sketch.dots(
                reading, Marker(3.5, theme.selection if is_lit else theme.data, colour, is_lit)
            )
            tips.append((tip, Words(snapshot.study.table.name_of_row(row), colour, 11, is_lit)))
        return tips

    def _paint_vectors(
        self, sketch: Sketch, picture: Projection, corner: Vector, zoom: float
    ) -> None:
        """With the right angle at `corner`. Magnified, their far ends are cut off."""
        theme, to_screen = sketch.theme, self.frame.matrix @ self.pose.matrix
        back, up = -to_screen @ picture.fitted, to_screen @ picture.residual
        legs = [
            math.hypot(*vector) / self.pose.unit for vector in (picture.fitted, picture.residual)
        ]
        if min(legs) > 1e-15:
            size = min(13 / self.frame.scale, 0.45 * zoom * min(legs))
            a, b = back * size / legs[0], up * size / legs[1]
            sketch.curve((corner + np.array([a, a + b, b])).T, Stroke(theme.ink, 1.3))
        tip = corner + zoom * up
        sketch.arrow(corner + back, corner, Stroke(theme.fit, 2.6))
        sketch.arrow(corner, tip, Stroke(theme.residual, 2.6))
        sketch.arrow(tip + back - up, tip, Stroke(theme.data, 2.6))

    def _paint_angle(self, sketch: Sketch, names: Names, picture: Projection) -> None:
        if not 0.1 < (angle := picture.angle) < math.pi / 2 - 1e-9:
            return
        flat, up = (v / math.hypot(*v) * self.pose.unit for v in (picture.fitted, picture.residual))
        turn = angle * np.arange(9) / 8
        arc = flat[:, None] * np.cos(turn) + up[:, None] * np.sin(turn)
        radius = min(0.26, 0.6 * math.cos(angle) + 0.08)
        sketch.curve(self.pixels_of(radius * arc), Stroke(sketch.theme.ink, 1, 0.6))
        if angle * (radius + 0.045) * self.frame.scale > 17:  # pixels between the sides
            middle = self.pixels_of((radius + 0.045) * arc[:, 4])
            names.write(middle, Words("θ", sketch.theme.ink), (0.5, 0.5))

    def _paint_loupe(
        self, sketch: Sketch, now: Projection, before: Projection, corner: Vector
    ) -> None:
        """The right angle magnified, where e is too short for it to be seen."""
        theme, scale = sketch.theme, self.frame.scale / self.pose.unit
        length, length_before = (math.hypot(*p.residual) * scale for p in (now, before))
        if not (0 < length < SHORT and now.fitted.any()):
            return
        zoom = float(f"{48 / max(length_before, 0.8 * length):.1g}")
        width = min(122, self.room.width() / 2)
        top = max(self.room.top() + 2, corner[1] - 190)
        box = QRectF(self.room.right() - width - 12, top, width, 84)
        inside = np.array([box.right() - 30, box.bottom() - 14])
        sketch.segments(corner, (inside[0], box.bottom()), Stroke(theme.muted, 1, 0.7, (2, 3)))
        sketch.card(box, 1.0, edged=True)
        with sketch.clipped(box.adjusted(1, 1, -1, -1)):
            self._paint_vectors(sketch, now, inside, zoom)
        sketch.text(inside + np.array([10, -20]), Words("e", theme.residual, 15, True))
        sketch.text(
            (box.left() + 6, top + 10), Words(f"×{number(zoom, 1)}", theme.muted, 11), backed=True
        )
