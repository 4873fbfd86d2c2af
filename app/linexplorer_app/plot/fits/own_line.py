"""The user's own line or plane: its handles, and the squares of residuals."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from linexplorer.analysis.slices import Slice
from linexplorer.arrays import Mask, Matrix, Vector
from linexplorer.model.observations import Batch
from linexplorer.theory.guess import Guess
from linexplorer_app.plot.drawing.markers import Marker
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.space.frame import Frame
from linexplorer_app.plot.space.handle import Handle
from linexplorer_app.state import commands
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.theme import Theme

MOST_HANDLES = 12
ON_THE_FLOOR = np.array([[1, 9, 5, 1, 9, 5, 1, 9, 5], [1, 1, 9, 9, 9, 1, 5, 5, 5]]) / 10
OWN_DASHES = 7, 1.5


class OwnLine:
    """It has as many handles as the model has freedom along `cut`. Make one for each frame."""

    def __init__(
        self, workspace: Workspace, guess: Guess, cut: Slice, frame: Frame, is_level: bool = False
    ) -> None:
        self._workspace, self._guess, self._cut, self._frame = workspace, guess, cut, frame
        self._places = self._spread_out(1) if is_level else self._anchors()
        self._batch = cut.at(list(self._places))
        if cut.group and not is_level:
            self._add_other_groups(cut.group)
        self._heights = guess.fitted_in(self._batch)
        self._is_level = is_level

    def handles(self) -> Sequence[Handle]:
        count, pixels = len(self._heights), self._pixels()
        handles = [
            Handle(self._name(k), at, partial(self._drag, at, np.arange(count) == k))
            for k, at in enumerate(pixels.T)
            if np.isfinite(at).all()
        ]
        if handles and len(self._places) == 1 and self._guess.fit.model.intercept:
            at, x = handles[0].at, np.linspace(self._frame.box[0, 0], self._frame.box[0, 1], 40)
            heights = self._cut.shown(self._guess.fitted_in(self._cut.at([x])))
            whole = partial(self._drag, at, np.ones(count, np.bool_))
            line = self._frame.pixels(np.array([x, heights]))
            handles.append(Handle("Your line", at, whole, extent=line))
        return handles

    def paint_handles(self, sketch: Sketch, active: str | None) -> None:
        """Where there are groups, each has the colour of its own."""
        theme, group = sketch.theme, self._cut.group
        colours = [theme.guess] * len(self._heights)
        if group and not self._is_level:
            places = np.searchsorted(self._groups(group), self._batch.values[group])
            colours = [theme.groups[k % len(theme.groups)] for k in places]
        for k, (at, colour) in enumerate(zip(self._pixels().T, colours, strict=True)):
            if np.isfinite(at).all():
                paint_handle(sketch, at, colour, self._name(k) == active)

    def _name(self, k: int) -> str:
        return f"Your {'line' if len(self._places) == 1 else 'plane'}, handle {k + 1}"

    def _pixels(self) -> Matrix:
        """A handle waits at the edge of the plot when its line has left it."""
        shown = self._cut.shown(self._heights).clip(*self._frame.box[-1])
        return self._frame.pixels(np.vstack([self._places, shown]))

    def _drag(self, start: Vector, held: Mask, at: Vector, keys: Qt.KeyboardModifier) -> None:
        shown = self._cut.shown(self._heights)
        shown = shown.clip(*self._frame.box[-1]) if held.sum() == 1 else shown
        rise = self._frame.shift(at - start, Qt.KeyboardModifier.NoModifier)[-1]
        with np.errstate(all="ignore"):
            rises = np.where(held, self._cut.modelled(shown + rise) - self._heights, 0.0)
        guess = self._guess
        moved = guess.shifted(rises[0]) if self._is_level else guess.lifted(self._batch, rises)
        commands.set_guess(self._workspace, moved.coef)

    def _anchors(self) -> Matrix:
        scale, box = self._cut.scales[0], self._frame.box
        if scale.levels:
            return np.arange(min(len(scale.codes), MOST_HANDLES), dtype=np.float64)[None]
        if len(self._cut.scales) == 2:
            places: Matrix = box[:2, :1] + np.diff(box[:2]) * ON_THE_FLOOR
            return places[:, : self._freedom(self._cut.at(list(places)))]
        count = self._freedom(self._cut.at(list(self._spread_out(MOST_HANDLES))))
        if count == 1:  # a line through the origin is steered from its far end
            ends = self._spread_out(2)
            return ends[:, [np.abs(ends).argmax()]]
        return self._spread_out(count)

    def _add_other_groups(self, group: str) -> None:
        """Their handles are staggered, since the lines begin as one."""
        cut, (x,), first = self._cut, self._places, self._batch.values[group][0]
        others = np.setdiff1d(self._groups(group), first)
        pair = np.append(first, others[:1])
        both = cut.at([np.tile(x, len(pair))]).changed({group: np.repeat(pair, len(x))})
        each = max(self._freedom(both) - len(x), 0)
        stagger = np.linspace(0, 1, len(others) + 2)[1:-1, None]
        if cut.scales[0].levels:
            more = np.arange(each) + 0.4 * stagger
        else:
            left, right = self._spread_out(2)[0]
            more = left + (right - left) * (np.arange(each) + stagger) / max(each, 1)
        self._places = np.append(x, more)[None]
        codes = np.append(np.full(len(x), first), np.repeat(others, each))
        self._batch = cut.at(list(self._places)).changed({group: codes})

    def _groups(self, group: str) -> Vector:
        return np.sort(self._cut.design.categories[group].codes)

    def _freedom(self, batch: Batch) -> int:
        return max(self._guess.freedom(batch), 1)

    def _spread_out(self, count: int) -> Matrix:
        shares = np.linspace(0.14, 0.86, count) if count > 1 else np.array([0.5])
        places: Matrix = self._frame.box[:-1, :1] + np.diff(self._frame.box[:-1]) * shares
        return places


def trial_stroke(theme: Theme) -> Stroke:
    """For a line that is on its way."""
    return Stroke(theme.guess, 1.4, 0.9, (3, 3))


def paint_handle(sketch: Sketch, at: Vector, colour: str, is_active: bool) -> None:
    if is_active:
        sketch.dots(at, Marker(13, colour, colour, 0, 0.22))
    sketch.dots(at, Marker(6.5, sketch.theme.paper, colour, 2.6))


def paint_squares(sketch: Sketch, pixels: Matrix, edge: Stroke, is_rising: bool) -> None:
    """`pixels` holds x, y and the foot. Each square lies where the line leaves it room."""
    x, y, foot = pixels[:3]
    side = np.abs(y - foot)
    corners = np.array([np.where((y < foot) == is_rising, x - side, x), np.minimum(y, foot)])
    depth = np.nansum(side**2) / (np.fmax.reduce(side, initial=1) ** 2)  # if all lay on the largest
    fill = 0.16 * edge.alpha / max(depth / 4, 1) if len(x) <= 300 else 0.0
    sketch.boxes(corners, np.array([side, side]), edge.colour, fill, edge._replace(width=1))
