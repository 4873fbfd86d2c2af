"""Panels in which each row of the table is a point."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPixmap

from linexplorer.analysis.slices import raise_response
from linexplorer.arrays import NO_ROWS, Mask, Matrix, Rows, Vector, thinned
from linexplorer.fitting.fit import Fit
from linexplorer.model.arithmetic import Values
from linexplorer.model.observations import Batch, Move, Observations
from linexplorer_app.plot.drawing.markers import Marker
from linexplorer_app.plot.drawing.memo import Memo
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.rows import hovering
from linexplorer_app.plot.rows.cloud import Cloud
from linexplorer_app.plot.rows.extent import Extent
from linexplorer_app.plot.rows.points import Points
from linexplorer_app.plot.rows.swarm import Kinds, Look, Stage
from linexplorer_app.plot.space.axes import Axes
from linexplorer_app.plot.space.frame import Follow
from linexplorer_app.plot.space.ticks import Ruler
from linexplorer_app.state.snapshot import Snapshot

ALONG = np.linspace([1, 0], [0, 1], 9).T
MOST_MARKED = 300


class PointPanel(Panel):
    has_points = is_opaque = True
    is_kept_in_a_drag = False
    """Whether `paint_still` can show no change while σ and the rows that are not held stay put."""
    digest: Any = None
    """What its view has worked out from all the rows, if anything."""
    shows_excluded = True
    lights: tuple[str, ...] = ()
    """The kinds of `Lit` that it shows."""
    after_an_edit = Follow.LOOSELY
    points: Points | None = None
    _framed: tuple[Any, Any] = None, None

    @cached_property
    def _still(self) -> Memo[QPixmap]:
        return Memo()

    @abstractmethod
    def coordinates(self, batch: Batch) -> Matrix:
        """A row for each axis, and perhaps one more for the height of each stalk's foot."""

    @abstractmethod
    def rulers(self) -> Sequence[Ruler]: ...

    @abstractmethod
    def look(self) -> Look: ...

    @abstractmethod
    def paint_still(self, sketch: Sketch) -> None:
        """All of its room: the frame, the rows used and the fit."""

    def paint_held(self, sketch: Sketch) -> None:
        """What goes with the rows that a drag holds, beneath their marks."""

    def kinds(self, batch: Batch, pixels: Matrix) -> Kinds:
        """Which of the look's markers each row gets."""
        return np.zeros(len(batch), np.uint8)

    def subject(self) -> object:
        """What is plotted. When it changes, the frame starts afresh."""
        return tuple(self.rulers()), self.snapshot.study.document.model.weights

    def bounds(self) -> Matrix:
        """What to frame. Subclasses add what they draw besides the points."""
        return self._extent.bounds.copy()

    @property
    def observations(self) -> Observations:
        assert self.snapshot.study.observations
        return self.snapshot.study.observations

    @property
    def fit(self) -> Fit:
        assert self.snapshot.fit
        return self.snapshot.fit

    @property
    def resting_fit(self) -> Fit:
        return self.snapshot.ghost or self.fit

    def show(self, snapshot: Snapshot) -> None:
        if self.points and snapshot.drag is self.snapshot.drag:  # so something else has changed
            self._still = Memo()
        self.snapshot = snapshot
        self.is_dragged_in &= snapshot.drag is not None
        if self.points is None or self.points.observations is not self.observations:
            self.points = Points(snapshot, self.observations, self.shows_excluded)
        document = snapshot.study.document
        subject = self.subject(), document.source.name, document.source.path
        old_subject, old = self._framed
        if subject != old_subject:
            how = Follow.AFRESH
        elif snapshot.is_moving or document.is_fitted_like(old):
            return
        elif document.source is old.source and document.model == old.model:
            how = self.after_an_edit
        else:
            how = Follow.LOOSELY
        self._framed = subject, document
        self._follow(how)

    def fit_to_data(self) -> None:
        self._follow(Follow.AFRESH)

    def start_afresh(self) -> None:
        """Called when the frame has been fitted to the data anew."""

    def catch_up(self) -> None:
        while self._is_measuring:
            self._extent.go_on(self.coordinates)
            if self._extent.is_complete:
                self.frame.follow(self._extent.bounds, Follow.GROW)
            if not self.snapshot.is_figure:
                break

    def _follow(self, how: Follow) -> None:
        assert self.points
        self._extent = Extent(self.observations, self.points.unused, len(self.frame.box))
        self._extent.go_on(self.coordinates)
        with np.errstate(all="ignore"):
            self.frame.follow(self._extent.bounds if how is Follow.GROW else self.bounds(), how)
        if how is Follow.AFRESH:
            self.start_afresh()

    def rest(self) -> None:
        self.points, self._still = None, Memo()

    @property
    def is_complete(self) -> bool:
        return self.points is None or (self.points.is_complete and not self._is_measuring)

    @property
    def _is_measuring(self) -> bool:
        return not (self._extent.is_complete or self.snapshot.is_moving)

    def place(self, batch: Batch) -> tuple[Matrix, Kinds]:
        with np.errstate(all="ignore"):
            if (drag := self.snapshot.drag) and drag.is_whole:
                batch = batch.changed(drag.move(batch))
            pixels = self.frame.pixels(self.coordinates(batch))
            return pixels, self.kinds(batch, pixels)

    def stage(self, sketch: Sketch) -> Stage:
        is_moving = self.is_steady or self._is_measuring
        size = 40_000 if self.is_navigating else 12_000  # otherwise all the views share the frame
        return Stage(self.frame.area, sketch.pixel_ratio, is_moving, size, sketch.is_figure)

    def paint(self, sketch: Sketch) -> None:
        """A few rows among very many hardly move the fit, and then a picture serves for it."""
        assert self.points
        snapshot, used = self.snapshot, self.points.used
        self.points.update(snapshot, self.place, self.look(), stage := self.stage(sketch))
        is_slight = len(snapshot.held) and self.points.is_selection_slight
        if self.is_kept_in_a_drag and is_slight and snapshot.fit and isinstance(used, Cloud):
            key = used.picture, f"{snapshot.fit.sigma:.4g}", id(self.digest), id(snapshot.trial)
            sketch.backdrop(self._still, key, self.room, self.paint_still)
        else:
            self.paint_still(sketch)
        with sketch.clipped(stage.area):
            self.paint_held(sketch)
        with sketch.clipped(self.with_rim(stage.area)):
            self.points.paint_marks(sketch)
        self.paint_hover(sketch)

    def with_rim(self, area: QRectF) -> QRectF:
        """With room for the points that lie on its edge."""
        return area.adjusted(-6, -6, 6, 6).intersected(self.room)

    def position_of(self, row: int) -> Vector | None:
        if not (self.points and self.points.shows(row)):
            return None
        position = self.place(self.snapshot.rows_now(np.array([row])))[0][:2, 0]
        return position if np.isfinite(position).all() else None

    def row_at(self, at: Vector, insist: bool) -> int | None:
        is_inside = self.frame.area.adjusted(-6, -6, 6, 6).contains(*at)
        return self.points.row_at(self.place, at, insist) if self.points and is_inside else None

    def rows_where(self, test: Callable[[NDArray[np.floating]], Mask]) -> Rows:
        return self.points.rows_where(self.place, test) if self.points else NO_ROWS

    def data_marker(self) -> Marker:
        assert self.points
        theme, radius = self.snapshot.theme, self.points.radius
        return Marker(
            radius, theme.data, theme.paper, 1.0 if radius > 3 else 0.0, 1.0 if radius > 4 else 0.85
        )

    def residual_stroke(self) -> Stroke:
        n = len(self.observations.rows)
        alpha = 0.9 if n <= 40 else 0.65 if n <= 120 else 0.5 if n <= 400 else 0.28
        return Stroke(self.snapshot.theme.residual, 1.6 if n <= 40 else 1.0, alpha)

    def paint_hover(self, sketch: Sketch) -> None:
        """Rings and names the row under the mouse, in whichever view that is."""
        snapshot, row, area = self.snapshot, self.snapshot.hover, self.frame.area
        if row is None or not self.points:
            return
        if (at := self.points.drawn_at(row)) is None and (at := self.position_of(row)) is None:
            return
        if not area.adjusted(-6, -6, 6, 6).contains(*at):
            hovering.point_outwards(sketch, area, at)
        elif self.is_pointed_at or not snapshot.drag:  # or else the selection's colour shows it
            radius = self.points.radius + 5
            if not snapshot.drag:
                hovering.ring(sketch, at, radius)
            hovering.tag(
                sketch, area, at, radius, hovering.describe(snapshot, row, self.is_pointed_at)
            )

    def few_rows(self) -> Batch:
        """As many of the rows used as can each be given a mark."""
        rows = self.observations.rows
        return self.snapshot.rows_now(thinned(rows, MOST_MARKED))

    def paint_lit(self, sketch: Sketch) -> None:
        """A glow under what the symbol that is pointed at stands for."""
        lit, glow = self.snapshot.lit, sketch.theme.selection
        if not (lit and lit.kind in self.lights and self.points and self.snapshot.fit):
            return
        x, y, foot = self.place(self.few_rows())[0]
        halo = Marker(self.points.radius + 4, glow, glow, 0, 0.75)
        if lit.kind == "residuals":
            sketch.segments([x, y], [x, foot], Stroke(glow, 6 if len(x) < 50 else 3, 0.8), False)
        elif lit.kind == "x":
            base = np.full(len(x), self.frame.area.bottom())
            sketch.segments([x, y], [x, base], Stroke(sketch.theme.muted, 1, 0.4), False)
            sketch.dots([x, base], halo)
        else:
            sketch.dots([x, y if lit.kind == "y" else foot], halo)


class FlatPanel(PointPanel):
    frame: Axes

    def __init__(self) -> None:
        self.frame = Axes()

    def paint_under(self, sketch: Sketch) -> None:
        """What lies beneath the points."""

    def paint_over(self, sketch: Sketch) -> None:
        """What lies on the points, but beneath the marks of selected and moved ones."""

    def look(self) -> Look:
        return Look([self.data_marker()])

    def show(self, snapshot: Snapshot) -> None:
        super().show(snapshot)
        self.frame.rulers = tuple(self.rulers())

    def arrange(self) -> None:
        self.frame.arrange(self.room, self.is_steady)

    def paint_still(self, sketch: Sketch) -> None:
        assert self.points
        area, used = self.frame.area, self.points.used
        self.frame.paint_on_paper(sketch, self.room)
        with sketch.clipped(area):
            self.paint_under(sketch)
            self.paint_lit(sketch)
        with sketch.clipped(self.with_rim(area)):
            self.points.paint_beneath(sketch)
            kinds = range(len(self.look().markers))
            for paint, kind in product((used.paint_stalks, used.paint_points), kinds):
                paint(sketch, kind)
        with sketch.clipped(area):
            self.paint_over(sketch)

    def raising(self, amount: float, weighted: bool = True) -> Move:
        """The move that lifts rows by `amount` of response; with `weighted`, of √w · response."""

        def move(batch: Batch) -> Values:
            root = batch.weigh(np.ones(1)) if weighted else 1.0
            return raise_response(batch.design, amount / root, batch) if amount else {}

        return move

    def line(self, sketch: Sketch, slope: float, stroke: Stroke, intercept: float = 0.0) -> None:
        x = self.frame.box[0] @ ALONG
        sketch.curve(self.frame.pixels(np.array([x, intercept + slope * x])), stroke)
