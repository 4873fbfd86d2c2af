"""ℓ along a coefficient for several σ, and along σ² for the line."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap

from linexplorer.arrays import Matrix, Vector
from linexplorer.model.symbols import symbol
from linexplorer.theory.loss import Loss, Section
from linexplorer.wording import number
from linexplorer_app.plot.chart import ChartPanel
from linexplorer_app.plot.drawing.labels import Labels
from linexplorer_app.plot.drawing.markers import Marker
from linexplorer_app.plot.drawing.memo import Memo, Stillness
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke, text_box
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.fits.own_line import OWN_DASHES, paint_handle
from linexplorer_app.plot.space.handle import Handle
from linexplorer_app.plot.space.ticks import Ruler
from linexplorer_app.theme import Theme
from linexplorer_app.views.likelihood.state import DIVIDE, State

ALONG = np.linspace([1, 0], [0, 1], 49).T
OTHER_SIGMAS = 0.55, 1.5, 2.2
"""As multiples of the best one; their peaks lie well apart."""

Mark = tuple[Matrix, Stroke | Marker]
"""A curve or some dots, in pixels."""


class _Chart(ChartPanel):
    """ℓ is upright, and a handle marks where the line and σ are now."""

    is_opaque = True
    state: State
    heading: str
    handle_name: str

    def __init__(self) -> None:
        super().__init__()
        self._picture: Memo[QPixmap] = Memo()
        self._stillness = Stillness()

    @property
    @abstractmethod
    def position(self) -> float: ...

    @abstractmethod
    def mover(self) -> Callable[[float], None]:
        """What goes to another position, from the state as it is now."""

    @abstractmethod
    def marks(self, x: Vector) -> Iterator[Mark]: ...

    @abstractmethod
    def name_curves(self, theme: Theme, labels: Labels) -> None: ...

    def handles(self) -> Sequence[Handle]:
        move = self.mover()

        def drag(to: Vector, keys: Qt.KeyboardModifier) -> None:
            move(float(self.frame.point_at(to)[0].clip(*self.frame.box[0])))

        place = np.clip([self.position, self.state.log], *self.frame.box.T)
        return [Handle(self.handle_name, self.frame.pixel(*place), drag)]

    def paint(self, sketch: Sketch) -> None:
        state, self._marks = self.state, list(self.marks(self.frame.box[0] @ ALONG))
        places, looks = zip(*self._marks, strict=True)
        sigmas = [_sigma_name(sigma, state) for sigma in _sigmas(state)]
        key = self._stillness.key(np.hstack(places)), looks, sigmas, self.frame.state
        sketch.backdrop(self._picture, key, self.room, super().paint)
        at, colour = self.handles()[0].at, self.state.colour
        if self.snapshot.is_figure:
            sketch.dots(at, Marker(4.5, colour, sketch.theme.paper))
        else:
            paint_handle(sketch, at, colour, bool(self.active_handle))

    def paint_chart(self, sketch: Sketch) -> None:
        """In a small chart, words would cover the curves; the footer has the numbers."""
        area = self.frame.area
        for pixels, how in self._marks:
            if isinstance(how, Stroke):
                sketch.curve(pixels, how)
            else:
                sketch.dots(pixels, how)
        if area.height() >= 85 and area.width() >= 130:
            heading = Words(self.heading, sketch.theme.ink, 12, True).shrunk(area.width() - 2, 9)
            sketch.text(
                top := (area.center().x(), area.top() + 6), heading, (0.5, 0.5), backed=True
            )
            (labels := Labels(sketch, area)).reserve(text_box(top, heading, (0.5, 0.5)))
            if area.width() >= 160:
                self.name_curves(sketch.theme, labels)

    def upright(self, x: float) -> Matrix:
        return self.frame.pixels(np.array([[x, x], [self.frame.box[1, 0], self.state.greatest]]))

    def peak(self, colour: str) -> Marker:
        return Marker(3.4, colour, self.snapshot.theme.paper, outline=3)


class AlongSlope(_Chart):
    """The other coefficients are at their best for each slope."""

    heading, handle_name = "Every σ peaks at the same line", "The slope"
    share = DIVIDE, 0.0, 1.0, 0.5

    def __init__(self, set_line: Callable[[Vector], None]) -> None:
        super().__init__()
        self._set_line = set_line

    def look_along(self, column: int) -> None:
        line = self.state.line
        held = np.where(np.isnan(line.fit.coef), line.coef, np.nan)  # or there would be no peak
        self._column, self._section = column, Section(Loss(line.fit), [column], held)

    @property
    def position(self) -> float:
        return float(self.state.line.coef[self._column])

    def mover(self) -> Callable[[float], None]:
        section = self._section
        return lambda slope: self._set_line(section.completed(np.array([slope])))

    def rulers(self) -> Sequence[Ruler]:
        design = self.state.resting.design
        name = symbol(design, design.columns[self._column])
        return Ruler(f"slope of {name}" if name else "intercept"), Ruler("ℓ")

    def bounds(self) -> Matrix:
        best, reach = self._section.best[0], self._section.contours.reach[0]
        half = max(reach * math.sqrt(self.state.least), abs(self.position - best))
        return np.array([[best - half, best + half], self.state.heights])

    def marks(self, x: Vector) -> Iterator[Mark]:
        state, theme, best = self.state, self.snapshot.theme, self._section.best[0]
        yield self.upright(best), Stroke(theme.fit, 1.2)
        own, *others = curves = self._on_curves(np.append(x, [best, self.position]), _sigmas(state))
        yield from ((curve[:, :-2], Stroke(theme.faint)) for curve in others)
        yield own[:, :-2], Stroke(theme.ink, 2)
        yield curves[:, :, -2].T, self.peak(theme.fit)
        drop = np.column_stack([self.frame.pixel(self.position, state.log), own[:, -1]])
        yield drop, Stroke(state.colour, 1.2, 1, (1.5, 3))

    def name_curves(self, theme: Theme, labels: Labels) -> None:
        state, best, span = self.state, self._section.best[0], np.ptp(self.frame.box[0])
        sigmas, sides = _sigmas(state), [1] + [-1] * len(OTHER_SIGMAS)
        aside = 0.13 * span * np.minimum(np.divide(sigmas, state.usual_sigma), 1.2)
        places = self._on_curves(best + aside * sides, sigmas).diagonal(axis1=0, axis2=2).T
        for at, sigma, side in zip(places, sigmas, sides, strict=True):
            words = Words(_sigma_name(sigma, state), theme.ink if side > 0 else theme.muted, 10)
            labels.put(at, words, (side, 0), 8, backed=True)

    def _on_curves(self, slopes: Vector, sigmas: Sequence[float]) -> Matrix:
        """In pixels: sigmas × 2 × slopes."""
        heights = self.state.likelihood.log(self._section.rss(slopes[None]), np.c_[list(sigmas)])
        pixels = self.frame.pixels(np.array([np.tile(slopes, len(sigmas)), np.ravel(heights)]))
        return pixels.reshape(2, len(sigmas), -1).swapaxes(0, 1)


class AlongVariance(_Chart):
    heading, handle_name = "The best σ² is RSS/n", "σ"
    share = DIVIDE, 0.5, 1.0, 1.0

    def __init__(self, set_sigma: Callable[[float], None]) -> None:
        super().__init__()
        self._set_sigma = set_sigma

    @property
    def position(self) -> float:
        return self.state.sigma**2

    def mover(self) -> Callable[[float], None]:
        least = (0.3 * self.state.usual_sigma) ** 2
        return lambda variance: self._set_sigma(math.sqrt(max(variance, least)))

    def rulers(self) -> Sequence[Ruler]:
        return Ruler("σ²"), Ruler("ℓ")

    def bounds(self) -> Matrix:
        state = self.state
        own = state.line.rss / state.likelihood.n
        high = max(3 * state.usual_sigma**2, 1.5 * state.variances[1], 1.3 * own, self.position)
        return np.array([[0.066 * high, high], state.heights])

    def marks(self, x: Vector) -> Iterator[Mark]:
        state, theme = self.state, self.snapshot.theme
        x = np.geomspace(max(x[0], 1e-3 * x[-1]), x[-1], len(x)) if x[-1] > 0 else x
        best, unbiased = state.variances
        yield self.upright(best), Stroke(theme.fit, 1.2)
        yield self.upright(unbiased), Stroke(theme.muted, 1.2, 1, (3, 2))
        lines = [(state.least, Stroke(theme.fit, 2))]
        if self.snapshot.guess:
            lines.append((state.line.rss, Stroke(theme.guess, 2, 1, OWN_DASHES)))
        for rss, stroke in lines:
            variances = np.append(x, rss / state.likelihood.n)
            heights = state.likelihood.log(rss, np.sqrt(variances))
            pixels = self.frame.pixels(np.array([variances, heights]))
            yield pixels[:, :-1], stroke
            yield pixels[:, -1:], self.peak(stroke.colour)

    def name_curves(self, theme: Theme, labels: Labels) -> None:
        best, unbiased = self.state.variances
        names = (best, "RSS/n", theme.fit, 24), (unbiased, "RSS/(n − p)", theme.muted, 9)
        for variance, name, colour, rise in names:
            foot = self.frame.pixel(variance, self.frame.box[1, 0]) - [0, rise]
            labels.put(foot, Words(name, colour, 11), (1, 0), 5, backed=True)


def _sigmas(state: State) -> list[float]:
    """The one in use, and then the others that get a curve."""
    return [state.sigma, *(state.usual_sigma * ratio for ratio in OTHER_SIGMAS)]


def _sigma_name(sigma: float, state: State) -> str:
    return f"σ = {number(sigma, 3, state.usual_sigma)}"
