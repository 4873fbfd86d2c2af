"""What the panels of the view show, and how they share its room."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPixmap

from linexplorer.arrays import Mask, Vector
from linexplorer.choosing.subsets.pool import Subset
from linexplorer.choosing.subsets.results import Subsets
from linexplorer.choosing.subsets.scores import CRITERIA, Scores
from linexplorer.choosing.subsets.terms import term_label
from linexplorer.choosing.subsets.validation import Validation
from linexplorer_app.plot.chart import ChartPanel
from linexplorer_app.plot.drawing.markers import Marker
from linexplorer_app.plot.drawing.memo import Memo
from linexplorer_app.plot.drawing.rectangle import rectangle
from linexplorer_app.plot.drawing.sketch import Sketch, edges_of
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.space.frame import MARGIN
from linexplorer_app.plot.space.handle import Handle
from linexplorer_app.theme import Theme

ROW_HEIGHT, KEY_LINE = 20, 17
SHAPES = {"forward": 1, "backward": 4, "stepwise": 3}
"""Of the markers of the greedy paths: pointing up, pointing down, and a diamond."""


class Target(NamedTuple):
    """A candidate on screen."""

    name: str
    subset: Subset
    at: Vector
    extent: QRectF | None = None


class Rooms(NamedTuple):
    key: QRectF
    rss: QRectF
    grid: QRectF
    criteria: list[QRectF]
    margin: float
    """The room for the names of terms, at the left of `rss` and `grid`."""


@dataclass(frozen=True, eq=False)
class Scene:
    subsets: Subsets
    dots: tuple[Mask, Vector] | None
    validation: Validation | None
    validation_remark: str
    """Why cross-validation is missing or not to be relied on; empty if all is well."""
    current: Subset | None
    order: Sequence[int]
    """Of the terms in the grid."""
    choose: Callable[[Subset], None]
    force: Callable[[str], None]
    pointed: Callable[[], Target | None]

    @cached_property
    def labels(self) -> list[str]:
        return [term_label(term) for term in self.subsets.fit.model.terms]

    @cached_property
    def sizes(self) -> list[float]:
        """The ends of the axis that all the panels share, less the margin that a frame adds."""
        sizes = self.subsets.pool.sizes
        middle, half = (sizes[0] + sizes[-1]) / 2, (0.51 * len(sizes) + 0.1) / (1 + 2 * MARGIN)
        return [middle - half, middle + half]

    @cached_property
    def strays(self) -> dict[str, list[Subset]]:
        """Where each greedy path has a subset that is not the best of its size."""
        paths = {name: getattr(self.subsets, name) for name in SHAPES}
        return {
            name: [path.candidates[k].terms for k in np.flatnonzero(self.subsets.misses(path))]
            for name, path in paths.items()
        }

    @cached_property
    def preferred(self) -> dict[str, int | None]:
        """The size that each criterion prefers."""
        best = self.subsets.best
        places = {name: best.preferred(name) for name in CRITERIA}
        return {name: None if k is None else int(best.size[k]) for name, k in places.items()}

    @cached_property
    def tick_room(self) -> float:
        """At the left of the criteria, which share one axis of sizes and so must line up."""
        largest = [self.subsets.best.bic[0], self.validation.error[0] if self.validation else 0]
        digits = max(len(f"{value:,.0f}") for value in largest)
        return Words("0" * min(max(digits, 5), 9), "", 11).width + 12

    def scores(self, subsets: Sequence[Subset]) -> Scores:
        return self.subsets.of(map(self.subsets.pool.fitted, subsets))

    def rooms(self, whole: QRectF) -> Rooms:
        return _rooms(edges_of(whole), len(self.labels), self._widest)

    @cached_property
    def _widest(self) -> float:
        return max(Words(label, "", 12, True).width for label in self.labels)


@lru_cache(maxsize=4)
def _rooms(edges: tuple[float, ...], terms: int, widest: float) -> Rooms:
    whole = QRectF(QPointF(*edges[:2]), QPointF(*edges[2:]))
    side = round(min(max(0.31 * whole.width(), 130), 330, 0.45 * whole.width()))
    main, height = whole.adjusted(0, 0, -side, 0), whole.height()
    is_roomy = height > 330 and main.width() > 380
    key = KEY_LINE * (2 if is_roomy else 1)
    rows = round(min(ROW_HEIGHT * terms + 8, (0.5 if is_roomy else 0.42) * height))
    tops = np.round(whole.top() + height * np.array([0, 0.17, 0.34, 0.51, 0.68, 1])).tolist()
    return Rooms(
        QRectF(main.left() + 12, main.top() + 2, main.width() - 16, key),
        main.adjusted(0, key + 4, 0, -rows),
        main.adjusted(0, height - rows, 0, 0),
        [QRectF(main.right(), a, side, b - a) for a, b in pairwise(tops)],
        round(min(widest + 36, 0.3 * main.width())),
    )


class SubsetPanel(ChartPanel):
    """It is given the room of the whole view, and keeps its own part of it."""

    share = (0.0, 0.0, 1.0, 1.0)
    scene: Scene

    def __init__(self) -> None:
        super().__init__()
        self._targets: Sequence[Target] = ()
        self._indent = 0.0
        self._picture: Memo[QPixmap] = Memo()

    @abstractmethod
    def targets(self) -> Sequence[Target]: ...

    @property
    def target(self) -> Target | None:
        return next((each for each in self._targets if each.name == self.active_handle), None)

    def subject(self) -> object:
        subsets = self.scene.subsets
        return super().subject(), subsets.formula, subsets.pool.sizes, len(subsets.best)

    def handles(self) -> Sequence[Handle]:
        self._targets, choose = self.targets(), self.scene.choose
        return [
            Handle(name, at, click=partial(choose, subset), extent=extent)
            for name, subset, at, extent in self._targets
        ]

    def arrange_from(self, room: QRectF, left: float, least: float = 0.0) -> None:
        """Fits the frame into `room`, with its axes starting at `left`.

        For long ticks they start later, so that the frame is indented by no less than `least`.
        """
        for _ in range(2):
            self.frame.arrange(room.adjusted(self._indent, 0, 0, 0), self.is_steady)
            self._indent = max(self._indent + left - self.frame.area.left(), least)

    def paint_kept(
        self, sketch: Sketch, shown: object, room: QRectF, paint: Callable[[Sketch], None]
    ) -> None:
        """From a picture, until the axes, the tinted sizes or what is `shown` change."""
        pointed = self.scene.pointed()
        key = shown, self.frame.state, self.scene.current, pointed and pointed.subset
        sketch.backdrop(self._picture, key, room, paint)

    def column(self, size: int, area: QRectF) -> QRectF:
        """The strip of `area` that belongs to a size."""
        left, right = self.frame.pixels(np.array([[size - 0.5, size + 0.5]]))[0].tolist()
        return QRectF(left, area.top(), right - left, area.height()).intersected(area)

    def columns(self, area: QRectF, prefix: str) -> list[Target]:
        """The best subset of each size, to be taken anywhere in its strip."""
        strips = (
            (c.terms, self.column(len(c.terms), area)) for c in self.scene.subsets.best.candidates
        )
        return [
            Target(f"{prefix} of {len(subset)}", subset, np.array(box.center().toTuple()), box)
            for subset, box in strips
            if not box.isEmpty()
        ]

    def paint_columns(self, sketch: Sketch, area: QRectF) -> None:
        """Tints the size of the current model, and that of the candidate under the mouse."""
        pointed, theme = self.scene.pointed(), sketch.theme
        for subset, fill, alpha in (
            (self.scene.current, theme.fit, 0.09),
            (pointed.subset if pointed else None, theme.ink, 0.06),
        ):
            if subset is not None:
                rectangle(sketch, self.column(len(subset), area), fill, alpha)


def path_marker(name: str, theme: Theme, radius: float = 3.6) -> Marker:
    return Marker(radius, theme.paper, theme.ink, 1.2, outline=SHAPES[name])
