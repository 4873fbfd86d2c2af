"""The RSS against the number of terms: the best subsets, the greedy paths, and all the others."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QRectF

from linexplorer.arrays import Matrix, Vector
from linexplorer.choosing.subsets.pool import Subset
from linexplorer.choosing.subsets.scores import Scores
from linexplorer_app.plot.drawing.markers import Marker
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.space.axes import TITLE_ROOM
from linexplorer_app.plot.space.handle import nearest
from linexplorer_app.plot.space.ticks import Ruler
from linexplorer_app.views.subsets.scene import KEY_LINE, SHAPES, SubsetPanel, Target, path_marker

ASIDE = {"forward": -0.24, "backward": 0.24, "stepwise": 0.0}
"""A miss is often by less than a pixel, so it stands a little to the side of the best."""


class RssPanel(SubsetPanel):
    _key = QRectF()

    def rulers(self) -> Sequence[Ruler]:
        is_weighted = self.scene.subsets.fit.model.weights is not None
        return Ruler("Number of terms", is_whole=True), Ruler("Weighted " * is_weighted + "RSS")

    def bounds(self) -> Matrix:
        rss = self.scene.subsets.best.rss
        return np.array([self.scene.sizes, [rss.min(), rss.max()]])

    def arrange(self) -> None:
        """Its axes start where the grid below does."""
        rooms = self.scene.rooms(self.room)
        self.room, self._key = rooms.rss, rooms.key
        is_cramped = rooms.key.height() == KEY_LINE  # the axis then goes without its title
        self.frame.rulers = (
            Ruler("", is_whole=True) if is_cramped else self.rulers()[0],
            self.rulers()[1],
        )
        room = rooms.rss.adjusted(0, 0, 0, TITLE_ROOM * is_cramped)
        self.arrange_from(room, room.left() + rooms.margin)

    def targets(self) -> Sequence[Target]:
        best = self.scene.subsets.best
        targets = [
            Target(f"Best of {len(each.terms)}", each.terms, at)
            for each, at in zip(best.candidates, self._pixels(best).T, strict=True)
        ]
        for name in SHAPES:
            marked, pixels = self._marked(name)
            targets += [
                Target(f"{name.capitalize()} at {len(subset)}", subset, at)
                for subset, at in zip(marked, pixels.T, strict=True)
            ]
        if self.scene.dots and self.pointer is not None:
            distances = np.hypot(*self._dots() - self.pointer[:, None])
            at, is_in = self._dots()[:, distances.argmin()], self.scene.dots[0][distances.argmin()]
            if all(np.hypot(*each.at - self.pointer) > 5 for each in targets):
                targets.append(Target("Subset", frozenset(np.flatnonzero(is_in).tolist()), at))
        return [each for each in targets if self.frame.area.contains(*each.at)]

    def pointed(self) -> None:
        """Only the faint dot nearest to the mouse is a target, and that may now be another."""
        if self.pointer is not None:
            handle = nearest(self.handles(), self.pointer, is_on_row=False)
            self.active_handle = handle.name if handle else None

    def paint(self, sketch: Sketch) -> None:
        subsets = self.scene.subsets
        verdicts = [f"{name.capitalize()} {subsets.verdict(name)}" for name in SHAPES]

        def paint_ground(sketch: Sketch) -> None:
            self.frame.paint(sketch)
            self.paint_columns(sketch, self.frame.area)
            self._paint_key(sketch, verdicts)

        self.paint_kept(sketch, (verdicts, subsets.is_proven), self.room | self._key, paint_ground)
        with sketch.clipped(self.frame.area.adjusted(-4, -4, 4, 4)):
            self.paint_chart(sketch)

    def paint_chart(self, sketch: Sketch) -> None:
        scene, theme = self.scene, sketch.theme
        if scene.dots:
            # Where many fall on one pixel, one stands for them all.
            x, y = np.round(self._dots()).clip(-100, 10_000).astype(int) + 100
            distinct = np.array(np.divmod(np.unique(x * 20_000 + y), 20_000)) - 100
            sketch.dots(distinct, Marker(2.0, theme.faint, theme.faint, 0, 0.55))
        for name in SHAPES:
            if scene.strays[name]:
                path = getattr(scene.subsets, name)
                pixels = self._pixels(path, ASIDE[name] * scene.subsets.misses(path))
                sketch.curve(pixels, Stroke(theme.ink, 1, 0.55, (3, 3)))
        best = self._pixels(scene.subsets.best)
        is_proven = np.isin(scene.subsets.best.size, list(scene.subsets.proven_sizes))
        radius = min(4.0, max(2.0, 0.3 * self.frame.area.width() / best.shape[1]))
        sketch.curve(best, Stroke(theme.data, 1.8))
        for name in SHAPES:
            is_end = name == "stepwise"  # it often lies on the best, and then frames it
            sketch.dots(
                self._marked(name)[1], path_marker(name, theme, radius + (2 if is_end else -0.4))
            )
        sketch.dots(best[:, is_proven], Marker(radius, theme.data, theme.data, 0))
        sketch.dots(best[:, ~is_proven], Marker(radius - 0.5, theme.paper, theme.data, 1.2))
        if scene.current is not None:
            at = self._pixels(scene.scores([scene.current]))
            sketch.dots(at, Marker(radius + 0.5, theme.fit, theme.fit, 0))
            sketch.dots(at, Marker(radius + 4, None, theme.fit, 1.5))
        if self.target:
            sketch.dots(self.target.at, Marker(7, None, theme.ink, 1.5))

    def _paint_key(self, sketch: Sketch, verdicts: list[str]) -> None:
        """Two lines with the verdict on each path; where room is short, one with their names."""
        subsets, theme, key = self.scene.subsets, sketch.theme, self._key
        best = Marker(3.6, theme.data if subsets.is_proven else theme.paper, theme.data, 1.2)
        markers = [
            best,
            Marker(4, theme.fit, theme.fit, 0),
            *(path_marker(n, theme) for n in SHAPES),
        ]
        if key.height() > KEY_LINE:
            texts = ["Best" if subsets.is_proven else "Best so far", "Your model", *verdicts]
            places = [(0, 0.22, 0), (0.22, 0.5, 0), (0, 0.5, 1), (0.5, 1, 1), (0.5, 1, 0)]
        else:
            texts = ["Best", "Yours", *map(str.capitalize, SHAPES)]
            ends = np.cumsum([0, *(Words(text, "", 11).width + 20 for text in texts)])
            places = [(a, b, 0) for a, b in pairwise(ends / max(ends[-1], key.width()))]
        for marker, text, (start, end, line) in zip(markers, texts, places, strict=True):
            left, y = key.left() + start * key.width(), key.top() + KEY_LINE * (line + 0.5)
            room = (end - start) * key.width() - 15
            sketch.dots((left + 4, y), marker)
            sketch.text((left + 13, y), Words(text, theme.muted, 11).shrunk(room, 9).elided(room))

    def _marked(self, name: str) -> tuple[list[Subset], Matrix]:
        """The misses of a path; for stepwise selection, where it stops."""
        marked = self.scene.strays[name]
        if name == "stepwise":
            marked = [each.terms for each in self.scene.subsets.stepwise.candidates[-1:]]
        return marked, self._pixels(self.scene.scores(marked), ASIDE[name])

    def _pixels(self, scores: Scores, aside: Vector | float = 0.0) -> Matrix:
        return self.frame.pixels(np.array([scores.size + aside, scores.rss]))

    def _dots(self) -> Matrix:
        assert self.scene.dots
        is_in, rss = self.scene.dots
        return self.frame.pixels(
            np.array([is_in.sum(axis=1), self.scene.subsets.pool.in_units(rss)])
        )
