"""The two charts against flexibility: the errors that are measured, and their expected parts."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF

from linexplorer.arrays import Matrix, Vector
from linexplorer.wording import number
from linexplorer_app.plot.chart import ChartPanel
from linexplorer_app.plot.drawing.markers import Marker
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.space.handle import Handle
from linexplorer_app.plot.space.ticks import Ruler
from linexplorer_app.views.flexibility.scene import Scene

HEADROOM = 2.0  # times the error of the straight line; wilder errors are only pointed at
STEEP = 10
KEY_HEIGHT = 20


@dataclass(frozen=True)
class Series:
    name: str
    values: Vector
    marker: Marker
    dashes: tuple[float, ...] = ()


class _SizePanel(ChartPanel):
    scene: Scene
    has_grip = False

    def __init__(self, choose: Callable[[int], None]) -> None:
        super().__init__()
        self._choose = choose

    @abstractmethod
    def series(self) -> list[Series]: ...

    @property
    def pointed_size(self) -> int | None:
        is_inside = self.pointer is not None and self.frame.area.contains(*self.pointer)
        is_free = is_inside and not self.snapshot.is_moving
        return self._size_at(self.pointer) if is_free and self.pointer is not None else None

    def subject(self) -> object:
        return super().subject(), self.scene.curves.is_tested, self.scene.reach

    def arrange(self) -> None:
        self.frame.arrange(self.room.adjusted(0, KEY_HEIGHT, 0, 0), self.is_steady)

    def handles(self) -> Sequence[Handle]:
        area, handles = self.frame.area, []
        for step in self.scene.curves.steps:
            left, right = self._x(step.size - 0.5), self._x(step.size + 0.5)
            handles.append(
                Handle(
                    f"{self.scene.curves.noun} {step.size}",
                    np.array([self._x(step.size), area.center().y()]),
                    drag=lambda at, _: self._choose(self._size_at(at)),
                    click=partial(self._choose, step.size),
                    extent=QRectF(left, area.top(), right - left, area.height()) & area,
                )
            )
        return handles

    def paint(self, sketch: Sketch) -> None:
        super().paint(sketch)
        self._paint_key(sketch)
        if self.scene.is_stale:
            sketch.card(self.frame.area, 0.6)

    def paint_chart(self, sketch: Sketch) -> None:
        theme, area = sketch.theme, self.frame.area
        for size, stroke in (
            (self.pointed_size, Stroke(theme.muted, 1, 0.7, (3, 3))),
            (self.scene.size, Stroke(theme.fit, 2.2)),
        ):
            if size:
                x = self._x(size)
                sketch.segments((x, area.top()), (x, area.bottom()), stroke)
        if self.scene.size and self.has_grip and not sketch.is_figure:
            grip = Marker(5, theme.paper, theme.fit, 2.2)
            sketch.dots((self._x(self.scene.size), area.bottom() - 8), grip)
        for series in self.series():
            points, colour = self.points(series.values), series.marker.colour
            sketch.curve(points, Stroke(colour, 1.8, 1, series.dashes))
            sketch.dots(points, series.marker._replace(fill=series.marker.fill or theme.paper))
            for x in points[0, points[1] < area.top()]:
                tip = np.array([x, area.top() + 1])
                sketch.arrow(tip + np.array([0, 13]), tip, Stroke(colour, 1.4))

    def points(self, values: Vector) -> Matrix:
        """Far above the axes, a point is brought near, lest Qt bend the line that leads there."""
        points = self.frame.pixels(np.array([np.arange(len(values)) + 1.0, self._heights(values)]))
        points[1] = np.maximum(points[1], -1e4)
        return points

    def _ring(self, sketch: Sketch, least: Vector, colour: str) -> None:
        sketch.dots(least, Marker(8.5, None, colour, 1.2))
        words, (x, y) = Words("least", colour, 11, True), least
        area, half = self.frame.area, words.width / 2 + 4
        x = min(max(x, area.left() + half), area.right() - half)
        sketch.text((x, y + (18 if y < area.top() + 30 else -18)), words, (0.5, 0.5), True)

    def _paint_key(self, sketch: Sketch) -> None:
        left, middle = self.frame.area.left(), self.room.top() + KEY_HEIGHT / 2 + 2
        entries = [(each, Words(each.name, each.marker.colour, 11)) for each in self.series()]
        needed = sum(words.width + 26 for _, words in entries)
        left = max(min(left, self.room.right() - needed), self.room.left() + 4)
        for series, words in entries:
            if (room := self.room.right() - left - 13) > 12:
                sketch.dots((left + 5, middle), series.marker)
                sketch.text((left + 13, middle), words.elided(room))
            left += words.width + 26

    def _heights(self, values: Vector) -> Vector:
        return values

    def _x(self, size: float) -> float:
        return float(self.frame.pixel(size)[0])

    def _size_at(self, pixel: Vector) -> int:
        size = round(float(self.frame.point_at(pixel)[0]))
        return max(min(size, len(self.scene.curves.steps)), 1)

    def _rulers(self, upright: Ruler) -> Sequence[Ruler]:
        return Ruler(self.scene.curves.title, is_whole=True), upright

    def _bounds(self, low: float, high: float) -> Matrix:
        return np.array([[1, max(self.scene.reach, 2)], self._heights(np.array([low, high]))])


class ErrorPanel(_SizePanel):
    has_grip = True

    def rulers(self) -> Sequence[Ruler]:
        return self._rulers(Ruler("Mean squared error", is_log=self._is_log))

    def series(self) -> list[Series]:
        theme, (training, held_out, _) = self.snapshot.theme, self._errors()
        square = Marker(3, None, theme.held_out, 1.6, outline=2)
        return [
            Series("training", training, Marker(3.2, theme.data, theme.data)),
            Series(f"{self.scene.curves.held_out_name} ± 1 s.e.", held_out, square),
        ]

    def bounds(self) -> Matrix:
        training, held_out, se = self._errors()
        if not len(training):
            return self._bounds(np.nan, np.nan)
        values = np.concatenate([training, held_out, held_out + se, (held_out - se).clip(min=0)])
        ceiling = HEADROOM * np.fmax(training[0], held_out[0])
        return self._bounds(np.fmin.reduce(values), np.fmin(np.fmax.reduce(values), ceiling))

    def paint_chart(self, sketch: Sketch) -> None:
        theme, (_, held_out, se) = sketch.theme, self._errors()
        is_shown = self._heights(held_out) <= self.frame.box[1, 1]
        low, high = (self.points(held_out + k * se)[:, is_shown] for k in (-1, 1))
        sketch.segments(low, high, Stroke(theme.held_out, 1, 0.45), smooth=False)
        super().paint_chart(sketch)
        if len(held_out) > 1 and (best := self.scene.curves.best):
            self._ring(sketch, self.points(held_out)[:, best.size - 1], theme.held_out)

    @property
    def _is_log(self) -> bool:
        """Where the error falls far, plain axes would flatten its least."""
        training, held_out, _ = self._errors()
        return bool(len(training) and training.min() > 0 and held_out[0] > STEEP * held_out.min())

    def _heights(self, values: Vector) -> Vector:
        if not self.frame.rulers[1].is_log:
            return values
        heights: Vector = np.log10(values.clip(min=self._errors()[0].min() / 2))
        return heights

    def _errors(self) -> Matrix:
        steps = self.scene.curves.steps
        return np.reshape([(s.training.mean, *s.held_out[:2]) for s in steps], (-1, 3)).T


class PartsPanel(_SizePanel):
    def rulers(self) -> Sequence[Ruler]:
        return self._rulers(Ruler("Expected error at the same x"))

    def series(self) -> list[Series]:
        theme, (bias, variance, noise) = self.snapshot.theme, self._parts()
        looks = [
            ("bias²", bias, theme.truth, 1, ()),
            ("variance", variance, theme.residual, 3, ()),
            ("noise", noise, theme.muted, 4, (3, 2.5)),
            ("sum", bias + variance + noise, theme.ink, 0, ()),
        ]
        place = (self.pointed_size or self.scene.size or 0) - 1
        is_known = 0 <= place < len(bias) and self.room.width() > 400
        like = float(looks[-1][1].max(initial=0.0))
        return [
            Series(
                f"{name} {number(values[place], 3, like)}" if is_known else name,
                values,
                Marker(2.6, colour, colour, outline=outline),
                dashes,
            )
            for name, values, colour, outline, dashes in looks
        ]

    def bounds(self) -> Matrix:
        total = self._parts().sum(axis=0)
        return self._bounds(0, min(total.max(), HEADROOM * total[0]))

    def paint_chart(self, sketch: Sketch) -> None:
        super().paint_chart(sketch)
        if best := self.scene.curves.best_expected:
            total = self.points(self._parts().sum(axis=0))
            self._ring(sketch, total[:, best.size - 1], sketch.theme.ink)

    def _parts(self) -> Matrix:
        return np.array([step.parts for step in self.scene.curves.steps]).T
