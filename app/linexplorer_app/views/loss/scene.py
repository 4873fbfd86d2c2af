"""What the loss view shows of one snapshot, before it is put into pixels."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from linexplorer.arrays import Matrix, Vector, lengths
from linexplorer.model.symbols import symbol
from linexplorer.theory.loss import Ball, Ellipses, Loss, Recoding, Section
from linexplorer_app.plot.space.ticks import Ruler
from linexplorer_app.state.snapshot import Snapshot

LONGEST = 10  # a trough that is longer than this many widths runs out of the frame


class Scene:
    """While the fit is hidden, the other coefficients stay where the user's line has them."""

    def __init__(self, snapshot: Snapshot, recoding: Recoding, shown: Sequence[int]) -> None:
        assert snapshot.fit
        self.snapshot, self.fit, self.recoding = snapshot, snapshot.fit, recoding
        self.is_blind, self.method = snapshot.hides_fit, self.fit.model.method
        self.loss = loss = Loss(self.fit.ordinary, recoding)
        self.slopes = [axis for axis, j in enumerate(shown) if j or not self.fit.model.intercept]
        """The axes that are not the intercept's."""
        own = loss.recoded(snapshot.guess.coef) if snapshot.guess else None
        held = own if self.is_blind else None
        self.estimate: Vector | None = None
        """That of the current method, where it is not least squares."""
        self.ball: Ball | None = None
        if not (self.method.is_least_squares or self.is_blind):
            estimate = loss.recoded(self.fit.coef)
            self.estimate = estimate[list(shown)]
            if self.method.is_penalised:
                self.ball = Ball.through(self.estimate[self.slopes], self.method.name)
                held = estimate
                held[: self.fit.model.intercept] = np.nan
        self.section = section = Section(loss, shown, held)
        self.point: Vector = self._start() if own is None else own[section.shown]
        """The user's line; or until there is one, a place to take it from."""
        self.height = snapshot.guess.rss if snapshot.guess else self.rss_at(self.point)

    def rss_at(self, point: Vector) -> float:
        return float(self.section.rss(point[:, None])[0])

    def coef_at(self, point: Vector) -> Vector:
        return self.loss.original(self.section.completed(point))

    @property
    def is_above(self) -> bool:
        """Whether the user's line is above the surface, for its other coefficients."""
        return self.height > self.rss_at(self.point) * 1.0005 and len(self.loss.best) > 2

    @property
    def has_axes(self) -> bool:
        """A flat loss has none, and beside a penalty's ball they would only be in the way."""
        return len(self.section.contours.root) > 0 and not self.ball

    @property
    def subject(self) -> object:
        document = self.snapshot.study.document
        model, kind = document.model, (self.is_blind, self.ball is None)
        return document.source.name, model.formula, model.weights, self.rulers, kind

    @cached_property
    def rulers(self) -> tuple[Ruler, ...]:
        """One for each coefficient, and then that of the RSS."""
        design, (centred, scaled, orthogonal) = self.fit.design, self.recoding
        how = "orthogonalised" if orthogonal else "centred" if centred else ""
        how = "standardised" if scaled and how == "centred" else how
        how = ", ".join(filter(None, [how, "scaled" * (scaled and how != "standardised")]))
        names = (symbol(design, design.columns[j]) for j in self.section.shown)
        titles = (f"slope of {n}{f', {how}' * bool(how)}" if n else "intercept" for n in names)
        return tuple(map(Ruler, [*titles, "RSS"]))

    @cached_property
    def region(self) -> Ellipses | None:
        inference = self.snapshot.inference if self.method.is_least_squares else None
        return self.section.confidence_region(inference) if inference else None

    @cached_property
    def radius(self) -> float:
        """Of the contour to frame: where the RSS has doubled, or where the estimate lies."""
        contours, length = self.section.contours, self.fit.ordinary.residual_length
        whole = math.hypot(length, *self.loss.columns @ self.loss.best)
        if self.is_blind:  # by the response alone, which says nothing of the minimum
            low, high = (self.snapshot.ghost or self.fit).observations.response_range
            return math.sqrt(self.fit.n) * ((high - low) / 3 or 1.0)
        if self.ball and (to_zero := contours.radius_at(self._without_slopes[:, None])[0]):
            return 0.55 * float(to_zero)
        return length * max(1.0, 4.5 / math.sqrt(self.fit.n)) or 0.1 * whole or 1.0

    @cached_property
    def reach(self) -> Vector:
        """How far to look along each axis, for a unit of radius."""
        contours = self.section.contours
        with np.errstate(divide="ignore"):
            widths = 1 / lengths(contours.root)
        reach = np.minimum(contours.reach, (1.6 if self.section.is_trough else LONGEST) * widths)
        if np.isfinite(reach).any():
            return np.where(np.isfinite(reach), reach, reach.min())
        return np.maximum(np.abs(contours.centre), 1.0) / self.radius

    @property
    def landmarks(self) -> Matrix:
        """The points that must stay in view, as columns."""
        is_idle = self.snapshot.is_moving and not self.snapshot.guess
        own = None if is_idle else self.point
        points = [own] if self.is_blind else [own, self.section.best, self.estimate]
        return np.column_stack([point for point in points if point is not None])

    def bounds(self, radius: float) -> Matrix:
        """Around the contour of that radius, the landmarks and the penalty's ball."""
        middle = self.point if self.is_blind else self.section.best
        half = np.maximum(radius * self.reach, 1e-12 * np.abs(middle))
        points = [self.landmarks, middle - half, middle + half]
        if self.ball:
            corner = self.ball.radius * np.isin(range(len(middle)), self.slopes)
            points += [self._without_slopes - corner, self._without_slopes + corner]
        every = np.column_stack(points)
        return np.column_stack([every.min(axis=1), every.max(axis=1)])

    @property
    def bounds_with_height(self) -> Matrix:
        """With one more axis, for the RSS, and room for the surface up to every landmark."""
        if self.is_blind:
            return np.vstack([self.bounds(self.radius), [0, 2 * self.height or 1]])
        least = self.section.least
        highest = max(self.height, float(self.section.rss(self.landmarks).max()))
        depth = max(self.radius**2, 1.25 * (highest - least))
        heights = max(least - 0.35 * depth, 0), least + depth
        return np.vstack([self.bounds(math.sqrt(depth)), heights])

    @property
    def _without_slopes(self) -> Vector:
        point = self.section.best.copy()
        point[self.slopes] = 0.0
        return point

    def _start(self) -> Vector:
        """Off both axes of the bowl, so that descent from it has something to show."""
        way = [-0.68, math.copysign(0.36, self.section.hessian[0, -1])][: len(self.reach)]
        if self.ball:  # on the far side, clear of where the ball touches
            way = np.copysign(way, self.section.best).tolist()
        start: Vector = self.section.best + self.radius * self.reach * way
        return start
