"""What the contours, the bowl and the parabola share: the framing, the marks and the handle."""

import math
from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPixmap

from linexplorer.arrays import Matrix, Vector
from linexplorer.theory.loss import Descent
from linexplorer.wording import number
from linexplorer_app.plot.drawing.labels import Labels
from linexplorer_app.plot.drawing.markers import Marker
from linexplorer_app.plot.drawing.memo import Memo
from linexplorer_app.plot.drawing.sketch import Pair, Sketch, Stroke
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.space.camera import FLOOR_KEYS
from linexplorer_app.plot.space.frame import Follow
from linexplorer_app.plot.space.handle import Handle
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.views.loss.scene import Scene

OWN = "Your line"
DASHED, DOTTED = (5.0, 3.0), (1.5, 3.0)
DRAWN_STEPS = np.append(np.arange(120), np.geomspace(120, 1e6, 300).astype(int))


class Overlays(NamedTuple):
    gradient: bool
    axes: bool
    region: bool
    is_even: bool
    """Whether the two coefficients must be drawn on the same scale."""
    descent: Descent | None
    steps: int
    tried: Sequence[tuple[Vector, float]]
    """Where the user's line has been while the fit is hidden, and its RSS there."""


class LossPanel(Panel):
    scene: Scene
    resting_scene: Scene | None = None
    overlays: Overlays
    is_opaque = True
    is_held = False
    """Whether a gesture in its view is under way, during which the frame must not move."""
    stretch = 1.0
    """How much larger a unit of the second coefficient is drawn than one of the first."""
    _subject: object = None

    def __init__(self, set_line: Callable[[Vector], None]) -> None:
        self._set_line = set_line
        self._frame_picture: Memo[QPixmap] = Memo()
        self._surface_picture: Memo[QPixmap] = Memo()
        self.written: list[QRectF] = []
        """Where there are words on the surface."""
        self._names: list[tuple[Vector, Words, Pair]] = []

    @abstractmethod
    def bounds(self) -> Matrix: ...

    @abstractmethod
    def paint_frame(self, sketch: Sketch) -> None: ...

    @abstractmethod
    def paint_surface(self, sketch: Sketch) -> None:
        """All that does not depend on the user's line. It is kept while only that moves."""

    def is_as_at_rest(self) -> bool:
        """Whether a drag has changed the surface too little to be seen."""
        return False

    def lifted(self, points: Matrix, heights: Vector | None = None) -> Matrix:
        """In pixels: on the surface, or at the given heights."""
        heights = self.scene.section.rss(points) if heights is None else heights
        return self.frame.pixels(np.vstack([points, heights])[: len(self.frame.box)])

    def at(self, point: Vector, height: float | None = None) -> Vector:
        return self.lifted(point[:, None], None if height is None else np.array([height]))[:, 0]

    def plain_at(self, point: Vector, height: float) -> Vector:
        """Where the gradient is drawn: on the floor, if there is one."""
        return self.at(point, height)

    @property
    def stage(self) -> QRectF:
        return self.frame.area

    def show(self, snapshot: Snapshot) -> None:
        """The frame keeps still until it loses sight of something, or has become far too large."""
        self.snapshot = snapshot
        if not snapshot.drag:
            self.resting_scene = self.scene
        subject = self.scene.subject, self.overlays.is_even
        if subject != self._subject:
            self._subject = subject
            self.fit_to_data()
        elif not (self.frame.is_users or self.is_held or self._suits()):
            self.reframe()

    def fit_to_data(self) -> None:
        self.reframe()

    def reframe(self) -> None:
        self._framed = self.bounds()
        self.frame.follow(self._framed, Follow.AFRESH)

    def handles(self) -> Sequence[Handle]:
        return [self.handle(OWN, self.at(self.scene.point, self.scene.height))]

    def handle(self, name: str, at: Vector) -> Handle:
        scene = self.scene

        def drag(to: Vector, keys: Qt.KeyboardModifier) -> None:
            shift = self.frame.shift(to - at, keys | FLOOR_KEYS)[: len(scene.point)]
            self._set_line(scene.coef_at(scene.point + shift))

        return Handle(name, at, drag)

    def paint(self, sketch: Sketch) -> None:
        scene, overlays = self.scene, self.overlays
        framing = self.frame.settings(), self.frame.area.getRect(), scene.rulers
        fit = self.snapshot.study.fit
        surface = fit, scene.recoding, scene.is_blind, overlays.axes, overlays.region

        def paint_still(sketch: Sketch) -> None:
            sketch.backdrop(self._frame_picture, framing, self.room, self.paint_frame)
            self.written = []
            if not scene.is_blind:
                with sketch.clipped(self.stage):
                    self.paint_surface(sketch)

        if self.snapshot.drag and not self.is_as_at_rest():
            paint_still(sketch)
        else:
            sketch.backdrop(self._surface_picture, (framing, surface), self.room, paint_still)
        labels, self._names = Labels(sketch, self.stage), []
        for box in self.written:
            labels.reserve(box)
        with sketch.clipped(self.stage):
            if scene.is_blind:
                self._paint_tries(sketch)
            else:
                if overlays.descent:
                    self._paint_descent(sketch, labels, overlays.descent)
                self._paint_estimates(sketch, labels)
            self._paint_own(sketch, labels)
            for at, words, direction in reversed(self._names):
                labels.put(at, words, direction, 9, backed=True)

    def _name(self, at: Vector, text: str, colour: str, direction: Pair) -> None:
        """Names go on top of all else, and those asked for last get the best places."""
        self._names.append((at, Words(text, colour, 11), direction))

    def _suits(self) -> bool:
        needed = self.scene.bounds(0.0)
        box = self.frame.box[: len(needed)]
        if (needed[:, 0] < box[:, 0]).any() or (needed[:, 1] > box[:, 1]).any():
            return False
        if self.snapshot.is_moving:
            return True
        growth = np.diff(self.bounds()) / np.diff(self._framed)
        return bool(((growth > 0.4) & (growth < 1.8)).all())

    def _paint_tries(self, sketch: Sketch) -> None:
        colour = sketch.theme.guess
        for point, rss in self.overlays.tried:
            sketch.dots(at := self.at(point, rss), Marker(3.5, colour, colour, 0, 0.45))
            self._name(at, number(rss), sketch.theme.muted, (1, 0))

    def _paint_descent(self, sketch: Sketch, labels: Labels, descent: Descent) -> None:
        theme, last = sketch.theme, self.overlays.steps
        path = self.lifted(descent.after(np.append(DRAWN_STEPS[last > DRAWN_STEPS], last)))
        sketch.segments(path[:, :-1], path[:, 1:], Stroke(theme.guess, 1, 0.85))
        sketch.dots(path[:, 1:], Marker(1.8, theme.guess, theme.guess, 0))
        sketch.dots(path[:, -1], Marker(4.5, theme.paper, theme.guess, 2))
        start, end = path[:, 0], self.at(descent.newton)
        if (length := math.dist(start, end)) > 16:
            tip = end + (start - end) * 7 / length
            sketch.arrow(start, tip, Stroke(theme.fit, 1.8, 1, (3, 2)))
            labels.keep_off(start, end)
            middle, aside = (start + end) / 2, (start - end)[::-1] * [-1, 1]
            away = aside * math.copysign(1, aside @ (middle - np.median(path, axis=1)))
            self._name(middle, "Newton: 1 step", theme.fit, away)

    def _paint_estimates(self, sketch: Sketch, labels: Labels) -> None:
        scene, theme = self.scene, sketch.theme
        best = self.at(scene.section.best)
        colour = theme.fit if scene.estimate is None else theme.muted
        marks = [(best, colour, "least RSS", (-0.4, 1.0))]
        if scene.estimate is not None:
            marks.append((self.at(scene.estimate), theme.fit, scene.method.name, (1.0, -1.0)))
        for at, colour, text, direction in marks:
            sketch.dots(at, Marker(4.2, colour, theme.paper, 1.2, outline=3))
            labels.reserve(QRectF(at[0] - 5, at[1] - 5, 10, 10))
            self._name(at, text, colour, direction)

    def _paint_own(self, sketch: Sketch, labels: Labels) -> None:
        scene, theme, snapshot = self.scene, sketch.theme, self.snapshot
        if snapshot.is_figure and not (snapshot.guess or scene.estimate is None):
            return
        at = self.at(scene.point, scene.height)
        away = np.array([0.0, -1.0])
        if not scene.is_blind:
            tail = self.plain_at(scene.point, scene.rss_at(scene.point))
            if math.dist(at, tail) > 1:
                sketch.segments(at, tail, Stroke(theme.guess, 1.2, 1, DOTTED))
                sketch.dots(tail, Marker(3.5, theme.guess, theme.paper))
            if self.overlays.gradient and (arrow := self._gradient_arrow()).any():
                sketch.arrow(tail, tail + arrow, Stroke(theme.ink, 1.8))
                labels.keep_off(tail, tail + arrow)
                self._name(tail + arrow, "gradient", theme.ink, arrow)
                away = np.array([-arrow[1], arrow[0]])
        if self.active_handle:
            sketch.dots(at, Marker(12, theme.guess, theme.guess, 0, 0.22))
        fill, edge = (theme.guess, theme.paper) if snapshot.guess else (theme.paper, theme.guess)
        sketch.dots(at, Marker(6.5, fill, edge, 2))
        labels.reserve(QRectF(at[0] - 6, at[1] - 6, 12, 12))
        self._name(
            at,
            "your line" if snapshot.guess else snapshot.tip("drag me") or "another line",
            theme.guess,
            away,
        )

    def _gradient_arrow(self) -> Vector:
        """In pixels. It points up the surface, and is longer where that is steeper."""
        scene, section = self.scene, self.scene.section
        gradient, spans = section.gradient(scene.point), np.diff(self.frame.box)[:, 0]
        if not section.contours.radius_at(scene.point[:, None])[0] > 1e-6 * scene.radius:
            return np.zeros(2)
        size = math.hypot(*gradient)
        step = gradient / size
        step /= 10 * np.abs(step / spans[: len(step)]).max()
        height = scene.rss_at(scene.point)
        on_screen = self.plain_at(scene.point + step, height + float(gradient @ step))
        on_screen -= self.plain_at(scene.point, height)
        steepest = 2 * scene.radius * section.contours.axes[0][0]
        longest = 0.17 * min(self.stage.width(), self.stage.height())
        return on_screen / math.hypot(*on_screen) * (16 + longest * min(size / steepest, 1))
