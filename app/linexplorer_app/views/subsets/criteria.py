"""A small plot for each criterion, with the size that it prefers."""

from collections.abc import Sequence

import numpy as np

from linexplorer.arrays import Matrix, Vector
from linexplorer.choosing.subsets.scores import CRITERIA
from linexplorer.wording import count
from linexplorer_app.plot.drawing.markers import Marker
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.space.axes import RIGHT_ROOM, TICK_ROOM, TITLE_ROOM
from linexplorer_app.plot.space.ticks import Ruler
from linexplorer_app.views.subsets.scene import SubsetPanel, Target

HEADING = 20


class CriterionPanel(SubsetPanel):
    """Where there is little room, it is a curve without axes."""

    def __init__(self, place: int, name: str) -> None:
        super().__init__()
        self.place, self.name = place, name
        self._has_axes = True

    @property
    def title(self) -> str:
        return CRITERIA[self.name]

    def curve(self) -> Matrix:
        """The sizes, and the value at each."""
        best = self.scene.subsets.best
        return np.array([best.size, getattr(best, self.name)])

    def preferred(self) -> int | None:
        return self.scene.preferred[self.name]

    def verdict(self) -> str:
        size = self.preferred()
        if size is None:
            return "undefined" if self.scene.subsets.fit.df_residual else "too few rows"
        return count(size, "term")

    def rulers(self) -> Sequence[Ruler]:
        return Ruler("", is_whole=True), Ruler("")

    def bounds(self) -> Matrix:
        return np.array([self.scene.sizes, self._about_the_best(*self.curve())])

    def arrange(self) -> None:
        """The axes keep room for titles and ticks, most of which these do without."""
        rooms = self.scene.rooms(self.room).criteria
        self.room = room = rooms[self.place]
        self._has_axes, is_last = rooms[0].height() >= 65, room is rooms[-1]
        below = TITLE_ROOM + (0 if is_last and self._has_axes else TICK_ROOM - 6)
        inner = room.adjusted(0, HEADING - 4 * (not self._has_axes), RIGHT_ROOM - 10, below)
        if self._has_axes:
            self.arrange_from(inner, room.left() + self.scene.tick_room, -TITLE_ROOM)
        else:
            self.arrange_from(inner, room.left() + 8, -np.inf)

    def targets(self) -> Sequence[Target]:
        return self.columns(self.frame.area, self.title)

    def paint(self, sketch: Sketch) -> None:
        theme, room, area = sketch.theme, self.room, self.frame.area
        is_defined, verdict = bool(np.isfinite(self.curve()[1]).any()), self.verdict()

        def paint_ground(sketch: Sketch) -> None:
            if is_defined and self._has_axes:
                self.frame.paint(sketch)
            heading = Words(f"{self.title}  ", theme.ink, 12, True), Words(verdict, theme.muted)
            sketch.line_of_text(room.left() + 8, room.top() + 10, heading, room.right() - 4)
            if is_defined:
                self.paint_columns(sketch, area)

        self.paint_kept(sketch, (is_defined, verdict), room, paint_ground)
        if is_defined:
            with sketch.clipped(area.adjusted(-3, -2, 3, 2)):
                self.paint_chart(sketch)

    def paint_chart(self, sketch: Sketch) -> None:
        theme, curve = sketch.theme, self.curve()
        pixels = self.frame.pixels(curve)
        sketch.curve(pixels, Stroke(theme.data, 1.5))
        if self.frame.area.width() > 8 * pixels.shape[1]:
            sketch.dots(pixels, Marker(2.2, theme.data, theme.data, 0))
        if (size := self.preferred()) is not None:
            sketch.dots(pixels[:, curve[0] == size], Marker(4.5, None, theme.ink, 1.5))

    def _about_the_best(self, sizes: Vector, values: Vector) -> list[float]:
        """The smallest subsets are often so poor that the rest would look flat beside them."""
        preferred = self.preferred() or 0
        near = values[np.isfinite(values) & (sizes >= min(preferred - 2, 0.3 * preferred))]
        if not len(near):
            return [np.nan, np.nan]
        return [near.min() - 0.06 * np.ptp(near), near.max() + 0.06 * np.ptp(near)]


class ValidationPanel(CriterionPanel):
    title = "CV error"

    def curve(self) -> Matrix:
        cv = self.scene.validation
        return np.array([cv.size, cv.error]) if cv else np.empty((2, 0))

    def preferred(self) -> int | None:
        return self.scene.validation.simplest if self.scene.validation else None

    def verdict(self) -> str:
        if (size := self.preferred()) is None:
            return self.scene.validation_remark
        rule = ", 1-SE rule" if self.room.width() > 185 else ""
        remark = self.scene.validation_remark
        return count(size, "term") + (f", {remark}" if remark else rule)

    def subject(self) -> object:
        return super().subject(), self.scene.validation is None

    def bounds(self) -> Matrix:
        """Subsets that nearly fit exactly can predict so badly as to flatten the rest."""
        if not (cv := self.scene.validation):
            return np.array([self.scene.sizes, [np.nan, np.nan]])
        low, _ = self._about_the_best(cv.size * 1.0, cv.error - cv.se)
        _, high = self._about_the_best(cv.size * 1.0, cv.error + cv.se)
        return np.array([self.scene.sizes, [low, min(high, 2 * (cv.error[0] + cv.se[0]))]])

    def paint_chart(self, sketch: Sketch) -> None:
        cv, theme, frame = self.scene.validation, sketch.theme, self.frame
        assert cv
        low, high = (frame.pixels(np.array([cv.size, cv.error + k * cv.se])) for k in (-1, 1))
        sketch.band(low, high, theme.data, 0.16)
        limit = high[1, cv.best - cv.size[0]]
        ends = [frame.area.left(), limit], [frame.area.right(), limit]
        sketch.segments(*ends, Stroke(theme.ink, 1, 0.7, (4, 3)), smooth=False)
        super().paint_chart(sketch)
