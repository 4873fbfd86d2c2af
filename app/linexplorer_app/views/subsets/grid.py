"""Which terms are in the best subset of each size. It shares the axis of the plot above it."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF

from linexplorer.arrays import Matrix, Vector
from linexplorer.choosing.subsets.pool import Subset
from linexplorer_app.plot.drawing.markers import Marker
from linexplorer_app.plot.drawing.rectangle import NO_EDGE
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.space.handle import Handle
from linexplorer_app.plot.space.ticks import Ruler
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.views.subsets.rss import ASIDE, RssPanel
from linexplorer_app.views.subsets.scene import SubsetPanel, Target, path_marker

LEAST_HEIGHT = 9  # of a row with a name that can be read


class GridPanel(SubsetPanel):
    def __init__(self, above: RssPanel) -> None:
        super().__init__()
        self.frame, self._area = above.frame, QRectF()
        self._edges: Vector = np.zeros(1)
        self._named = 0

    def rulers(self) -> Sequence[Ruler]:
        return self.frame.rulers

    def bounds(self) -> Matrix:
        return np.full((2, 2), np.nan)

    def show(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    def arrange(self) -> None:
        """Where the names do not all fit, the terms that enter last share a third of the room."""
        self.room, above = self.scene.rooms(self.room).grid, self.frame.area
        self._area = area = QRectF(above.left(), self.room.top() + 2, above.width(), 0)
        area.setBottom(self.room.bottom() - 4)
        count, height = len(self.scene.order), area.height()
        self._named = count if count * LEAST_HEIGHT <= height else int(0.7 * height / 13)
        split = height if self._named == count else 13 * self._named
        rows = np.arange(count + 1)
        self._edges = area.top() + np.interp(rows, [0, self._named, count], [0, split, height])

    def targets(self) -> Sequence[Target]:
        return self.columns(self._area, "Terms")

    def handles(self) -> Sequence[Handle]:
        handles = list(super().handles())
        for row, term in enumerate(self.scene.order):
            (top, bottom), label = self._edges[row : row + 2].tolist(), self.scene.labels[term]
            box = QRectF(self.room.left(), top, self._area.left() - self.room.left(), bottom - top)
            at, force = np.array(box.center().toTuple()), partial(self.scene.force, label)
            handles.append(Handle(f"Force in {label}", at, click=force, extent=box))
        return handles

    @property
    def pointed_term(self) -> int | None:
        """The one whose row the mouse is in, or whose name the keyboard has reached."""
        if self.pointer is None and not self.active_handle:
            return None
        for row, term in enumerate(self.scene.order):
            is_under = self.pointer is not None and (
                self._edges[row] <= self.pointer[1] < self._edges[row + 1]
            )
            if is_under or self.active_handle == f"Force in {self.scene.labels[term]}":
                return term
        return None

    def paint(self, sketch: Sketch) -> None:
        def paint_all(sketch: Sketch) -> None:
            with sketch.clipped(self._area):
                self.paint_chart(sketch)
            self._paint_names(sketch)

        scene, subsets = self.scene, self.scene.subsets
        cells = [each.terms for each in subsets.best.candidates], subsets.proven_sizes, scene.strays
        names = scene.labels, scene.order, subsets.pool.forced, self.pointed_term
        self.paint_kept(sketch, (cells, names), self.room, paint_all)

    def paint_chart(self, sketch: Sketch) -> None:
        scene, theme, area = self.scene, sketch.theme, self._area
        lines = self._edges[: self._named + 1]
        left, right = ([np.full_like(lines, x), lines] for x in (area.left(), area.right()))
        sketch.segments(left, right, Stroke(theme.grid), smooth=False)
        self.paint_columns(sketch, area)
        best = [each.terms for each in scene.subsets.best.candidates]
        for is_proven, fill in ((True, 0.72), (False, 0.3)):
            subsets = [s for s in best if (len(s) in scene.subsets.proven_sizes) == is_proven]
            sketch.boxes(*self._cells(subsets), theme.data, fill, NO_EDGE)
        if scene.current in best:
            sketch.boxes(*self._cells([scene.current]), theme.fit, 1, NO_EDGE)
        elif scene.current is not None:
            sketch.boxes(*self._cells([scene.current]), theme.fit, 0.3, Stroke(theme.fit, 2))
        if pointed := scene.pointed():
            sketch.boxes(*self._cells([pointed.subset]), theme.ink, 0, Stroke(theme.ink, 1.5))
        self._paint_strays(sketch, {len(each): each for each in best})

    def _paint_strays(self, sketch: Sketch, best: dict[int, Subset]) -> None:
        """The terms that a greedy path holds in place of the best ones."""
        for name in ("forward", "backward"):
            extra = [(len(each), each - best[len(each)]) for each in self.scene.strays[name]]
            corners, sizes = self._cells([terms for _, terms in extra], [size for size, _ in extra])
            centres = corners + sizes * [[0.5 + ASIDE[name]], [0.5]]
            radius = float(np.clip(sizes[0].max(initial=0) / 5, 1.8, 3.2))
            sketch.dots(centres[:, sizes[1] > 6], path_marker(name, sketch.theme, round(radius, 1)))

    def _paint_names(self, sketch: Sketch) -> None:
        scene, theme, pointed = self.scene, sketch.theme, self.pointed_term
        right, middles = self._area.left() - 8, (self._edges[:-1] + self._edges[1:]) / 2
        size = int(np.clip(self._edges[1] - self._edges[0] - 1, 9, 12))
        if squeezed := len(middles) - self._named:
            words = Words(f"{squeezed} more", theme.muted, 11).elided(right - self.room.left() - 6)
            sketch.text((right, self._edges[[self._named, -1]].mean()), words, (1, 0.5))
        for row, (term, y) in enumerate(zip(scene.order, middles.tolist(), strict=True)):
            is_forced = term in scene.subsets.pool.forced
            if row < self._named or term == pointed:
                shade = theme.data if term == pointed else theme.ink
                words = Words(
                    scene.labels[term], shade, size if row < self._named else 11, is_forced
                )
                words = words.elided(right - self.room.left() - (16 if is_forced else 4))
                sketch.text((right, y), words, (1, 0.5), backed=row >= self._named)
                if is_forced:
                    pin = Marker(2.6, theme.ink, theme.ink, 0, outline=2)
                    sketch.dots((right - words.width - 8, y), pin)

    def _cells(
        self, subsets: list[Subset], sizes: list[int] | None = None
    ) -> tuple[Matrix, Matrix]:
        """The corner and the size of the box of each term of each subset."""
        is_in = np.array([self.scene.subsets.pool.mask(each) for each in subsets], dtype=np.bool_)
        column, row = np.nonzero(is_in.reshape(-1, len(self.scene.order))[:, self.scene.order])
        size = np.array(sizes or [len(each) for each in subsets], dtype=np.float64)[column]
        left, right = (self.frame.pixels(size[None] + side)[0] for side in (-0.5, 0.5))
        low = np.round([left, self._edges[row]])
        extent = np.round([right, self._edges[row + 1]]) - low
        gap = np.where(extent > 16, 4, np.where(extent > 5, 1, 0))
        return low + np.ceil(gap / 2), np.maximum(extent - gap, 1)
