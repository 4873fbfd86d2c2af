"""The rows of a table in one plot: used, held out, excluded, moved and selected."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from linexplorer.analysis.held_out import with_known_levels
from linexplorer.arrays import NO_ROWS, Mask, Matrix, Rows, Vector, common, contains, holds, union
from linexplorer.model.observations import Batch, Observations
from linexplorer_app.plot.drawing.markers import Marker
from linexplorer_app.plot.drawing.sketch import Sketch
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.rows.census import CHUNK
from linexplorer_app.plot.rows.cloud import Cloud
from linexplorer_app.plot.rows.swarm import Dots, Kinds, Look, Place, Stage, Swarm
from linexplorer_app.plot.space.handle import REACH
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.theme import Theme

MOST_DOTS = 1000
TOKEN_SQUARES = 200
SLIGHT = 2e-4  # rows with this much leverage move their own ŷ by a small part of a pixel
SAMPLED = "Showing a sample"


def swarm_of(observations: Observations, rows: Rows) -> Swarm:
    return (Dots if len(rows) <= MOST_DOTS else Cloud)(observations, rows)


def dot_radius(n: int) -> float:
    return float(np.interp(np.log10(max(n, 1)), [1.3, 2.3, 3], [5.5, 3.5, 2.5]).round(1))


def held_out_marker(theme: Theme, radius: float) -> Marker:
    """Hollow, as all that is not fitted is, and square."""
    return Marker(radius, None, theme.held_out, 1.6 if radius > 3 else 1.2, outline=2)


def _nearest(x: Vector, y: Vector, at: Vector) -> tuple[float, int]:
    """The distance to the nearest point, and its place. Chunks stay in the processor's cache."""
    (across, down), found = at.tolist(), (math.inf, 0)
    for start in range(0, len(x), CHUNK):
        with np.errstate(over="ignore"):
            squares = (x[start : start + CHUNK] - across) ** 2
            squares += (y[start : start + CHUNK] - down) ** 2
        if (least := np.fmin.reduce(squares)) < found[0] ** 2:
            found = math.sqrt(least), start + int((squares == least).argmax())
    return found


def _share_of(stage: Stage, share: float) -> Stage:
    size = max(round(share * stage.sample_size), MOST_DOTS)
    return stage if size == stage.sample_size else replace(stage, sample_size=size)


def _is_slight(snapshot: Snapshot, rows: Rows) -> bool:
    fit = snapshot.study.fit
    if not (fit and 0 < len(rows) <= SLIGHT * fit.n):
        return False
    with np.errstate(all="ignore"):
        return bool(fit.ordinary.leverage_in(fit.observations.batch(rows)).sum() <= SLIGHT)


class Points:
    """Made for one state of the data, and drawn in many frames."""

    def __init__(self, snapshot: Snapshot, observations: Observations, with_excluded: bool) -> None:
        self.observations = observations
        study = snapshot.study
        self.radius = dot_radius(len(observations.rows))
        self.used = swarm_of(observations, observations.rows)
        self.excluded = swarm_of(observations, study.excluded if with_excluded else NO_ROWS)
        held_out = with_known_levels(observations, study.held_out if with_excluded else NO_ROWS)
        self.held_out = swarm_of(observations, held_out)
        step = 1 if len(held_out) <= MOST_DOTS else len(held_out) // TOKEN_SQUARES
        self._squares = Dots(observations, held_out[::step])
        """All the held-out rows while they are few, and else some that stand for them."""
        self._drawn = self.used, self.excluded, self.held_out
        # Rings around every row would tell nothing apart.
        is_all_altered = 1 < len(self.used.rows) == len(common(study.altered, self.used.rows))
        altered = NO_ROWS if is_all_altered else self._drawn_among(study.altered)
        self._altered = swarm_of(observations, altered)
        self._selection = NO_ROWS
        self.selected = swarm_of(observations, NO_ROWS)
        self.is_selection_slight = False
        """Whether moving it can hardly change the fit."""

    @property
    def unused(self) -> Rows:
        """The rows that are drawn though they are not fitted."""
        return union(self.held_out.rows, self.excluded.rows)

    @property
    def is_complete(self) -> bool:
        return all(s.is_complete for s in (*self._drawn, self._altered, self.selected))

    def update(self, snapshot: Snapshot, place: Place, look: Look, stage: Stage) -> None:
        theme, radius, self._area = snapshot.theme, self.radius, stage.area
        drag = snapshot.drag if len(snapshot.held) else None
        if snapshot.selection is not self._selection:
            self._selection = snapshot.selection
            self.selected = swarm_of(self.observations, self._drawn_among(snapshot.selection))
            self.is_selection_slight = _is_slight(snapshot, self.selected.rows)

        def plainly(batch: Batch) -> tuple[Matrix, Kinds]:
            return place(batch)[0], np.zeros(len(batch), np.uint8)

        def as_held(batch: Batch) -> tuple[Matrix, Kinds]:
            if drag:  # one row is moved once for all the plots
                is_alone = len(self._selection) == 1
                batch = (
                    snapshot.rows_now(batch.rows) if is_alone else batch.changed(drag.move(batch))
                )
            pixels = place(batch)[0]
            kinds = np.zeros(len(batch), np.uint8)
            for kind, swarm in enumerate(rings, 1):
                kinds[contains(swarm.rows, batch.rows)] = kind
            return pixels, kinds

        held, hollow = snapshot.held, Marker(max(radius - 0.7, 3), None, theme.muted, 1.4)
        square = held_out_marker(theme, max(radius - 1.2, 2.2))
        unused = {self.excluded: hollow, self.held_out: square}
        rings = {swarm: marker for swarm, marker in unused.items() if len(swarm.rows)}
        # The fitted and the held-out rows share the time that there is for a sample.
        part = len(self.held_out.rows) / max(len(self.used.rows) + len(self.held_out.rows), 1)
        self.used.update(place, look, _share_of(stage, 1 - part), held)
        ring = Marker(radius + 3.5, None, theme.ink)
        for swarm, marker, share in (
            (self.held_out, square, part),
            (self._squares, square, 1.0),
            (self.excluded, hollow, 1.0),
            (self._altered, ring, 1.0),
        ):
            if len(swarm.rows):
                swarm.update(plainly, Look([marker]), _share_of(stage, share), held)
        lit = [Marker(radius + 1, theme.selection, theme.ink, 1.2)]
        lit += [
            Marker(radius + 1, None, theme.selection, 2.6, 1.0, m.outline) for m in rings.values()
        ]
        stalks = [stroke._replace(alpha=1.0) for stroke in look.stalks[-1:] if drag]
        self.selected.update(as_held, Look(lit, stalks), _share_of(stage, 1 / 3), NO_ROWS)

    def paint_beneath(self, sketch: Sketch) -> None:
        """A cloud of held-out rows, which would hide the used ones and the fit."""
        if len(self.held_out.rows) > MOST_DOTS:
            self.held_out.paint_points(sketch, 0)

    def paint_marks(self, sketch: Sketch) -> None:
        """All but the used rows, which a view may want to paint in layers of its own."""
        self._squares.paint_points(sketch, 0)
        self.excluded.paint_points(sketch, 0)
        self._altered.paint_points(sketch, 0)
        self.selected.paint_stalks(sketch, 0)
        for kind in range(1 + bool(len(self.excluded.rows)) + bool(len(self.held_out.rows))):
            self.selected.paint_points(sketch, kind)
        if any(swarm.is_sampled for swarm in (*self._drawn, self.selected)):
            corner = self._area.right() - 6, self._area.top() + 8
            sketch.text(corner, Words(SAMPLED, sketch.theme.muted, 10), (1, 0.5), backed=True)

    def drawn_at(self, row: int) -> Vector | None:
        """Where the last update put it, if it is all that is selected."""
        dots = self.selected
        if not (isinstance(dots, Dots) and dots.rows.tolist() == [row]):
            return None
        at = np.concatenate(dots.layers, axis=1)[:2, 0]
        return at if np.isfinite(at).all() else None

    def shows(self, row: int) -> bool:
        return any(holds(s.rows, row) for s in self._drawn)

    def row_at(self, place: Place, at: Vector, insist: bool) -> int | None:
        """The nearest row within reach. A selected one is preferred, since it is drawn on top."""
        nearest, least = None, REACH
        for rows, (x, y), head_start in self._positions(place, insist):
            distance, spot = _nearest(x, y, at)
            if distance <= REACH and distance - head_start < least:
                nearest, least = int(rows[spot]), distance - head_start
        return nearest

    def rows_where(self, place: Place, test: Callable[[NDArray[np.floating]], Mask]) -> Rows:
        found = NO_ROWS
        for swarm in self._drawn:
            if (positions := swarm.positions(place, True)) is not None:
                found = union(swarm.rows[test(positions)], found)
        return found

    def _positions(
        self, place: Place, insist: bool
    ) -> Iterator[tuple[Rows, NDArray[np.floating], float]]:
        for swarm in (*self._drawn, self.selected):
            if (positions := swarm.positions(place, insist)) is not None:
                yield swarm.rows, positions, self.radius * (swarm is self.selected)

    def _drawn_among(self, rows: Rows) -> Rows:
        if sum(len(swarm.rows) for swarm in self._drawn) == len(self.observations.table):
            return rows
        is_drawn = reduce(np.logical_or, (contains(swarm.rows, rows) for swarm in self._drawn))
        return rows if is_drawn.all() else rows[is_drawn]
