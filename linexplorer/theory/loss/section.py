"""The loss over one or two coefficients, with the others at their best or held still."""

import math
from collections.abc import Sequence

import numpy as np

from linexplorer.analysis.inference import Inference
from linexplorer.arrays import Matrix, Vector, lengths, or_one
from linexplorer.fitting.factor import triangular
from linexplorer.theory.loss.ellipses import Ellipses
from linexplorer.theory.loss.surface import Loss

DEPENDENT = 1e-12  # a unit column that is nearer than this to a span lies in it


class Section:
    """RSS over the coefficients `shown`, minimised over the others.

    Those whose entry in `held` is not NaN are held at it instead. A point has a coordinate for
    each coefficient shown. The gradient there is that of the whole loss at `completed(point)`, and
    the Hessian is 2XᵀX of the shown columns once the free ones are projected out of them.
    """

    def __init__(self, loss: Loss, shown: Sequence[int], held: Vector | None = None) -> None:
        self.loss, self.shown = loss, list(shown)
        offset = np.full(len(loss.best), np.nan) if held is None else held - loss.best
        offset[self.shown] = 0.0
        self._free = np.flatnonzero(np.isnan(offset))
        offset[self._free] = 0.0
        free, own = loss.columns[:, self._free], loss.columns[:, self.shown]
        moved = np.column_stack([own, loss.columns @ offset])
        makeup = self._solve(free, moved)
        remainders = moved - free @ makeup
        self._basis, root = self._factor(remainders[:, :-1], lengths(own))
        offset[self.shown] = -self._solve(root, self._basis.T @ remainders[:, -1:])[:, 0]
        offset[self._free] = -makeup @ np.append(offset[self.shown], 1.0)
        self._bottom, self._makeup = loss.best + offset, makeup[:, :-1]
        self.least = loss.rss(self._bottom)
        self.contours = Ellipses(self._bottom[self.shown], root)
        """At radius r, the RSS is `least` + r²."""

    @property
    def best(self) -> Vector:
        return self.contours.centre

    @property
    def is_trough(self) -> bool:
        """Whether the columns are exactly dependent, so that the minimum is not a single point."""
        return len(self.contours.root) < len(self.shown)

    @property
    def hessian(self) -> Matrix:
        return 2 * self.contours.root.T @ self.contours.root

    @property
    def angle(self) -> float:
        """Between the two columns, the free ones projected out, in degrees; 0 in a trough."""
        if self.is_trough:
            return 0.0
        (first, along), (_, across) = self.contours.root.tolist()
        return math.degrees(math.atan2(abs(across), along * math.copysign(1, first)))

    def rss(self, points: Matrix) -> Vector:
        """At each column of `points`."""
        return self.least + self.contours.radius_at(points) ** 2

    def gradient(self, point: Vector) -> Vector:
        root = self.contours.root
        return 2 * root.T @ (root @ (point - self.best))

    def completed(self, point: Vector) -> Vector:
        """All the coefficients that go with a point."""
        coef = self._bottom.copy()
        coef[self.shown] = point
        coef[self._free] -= self._makeup @ (point - self.best)
        return coef

    def confidence_region(self, inference: Inference) -> Ellipses | None:
        """The joint region at the model's level is the one of radius 1. Nothing may be held.

        With classical standard errors it is a contour. In a trough it is a strip, for the one
        combination that can be estimated. None where the errors are undefined or zero.
        """
        from scipy.special import fdtri

        fit, count = inference.fit, len(self.contours.root)
        if not count or fit.is_exact or not np.isfinite(inference.root).all():
            return None
        spread = triangular(inference.root.T @ self._basis).T
        if spread.diagonal().min() <= 1e-7 * np.abs(spread).max():
            return None
        radius = math.sqrt(count * fdtri(count, fit.df_residual, fit.model.level)) * fit.unit
        return Ellipses(self.best, np.linalg.solve(spread * radius, self.contours.root))

    @property
    def _tolerance(self) -> float:
        """Where the fit kept every column, none is dropped here, however nearly dependent."""
        return DEPENDENT if self.loss.fit.rank < len(self.loss.best) else 1e-300

    def _solve(self, columns: Matrix, targets: Matrix) -> Matrix:
        sizes = lengths(columns)
        sizes[sizes == 0] = 1.0
        return np.linalg.lstsq(columns / sizes, targets, self._tolerance)[0] / sizes[:, None]

    def _factor(self, remainders: Matrix, sizes: Vector) -> tuple[Matrix, Matrix]:
        """An orthonormal basis of the remainders, and their coordinates in it."""
        remainders = remainders * (lengths(remainders) > self._tolerance * sizes)
        steepness = np.linalg.svd(remainders / or_one(sizes), compute_uv=False)
        count = np.count_nonzero(steepness > self._tolerance)
        if count == len(sizes):
            return np.linalg.qr(remainders)
        basis = np.linalg.svd(remainders)[0][:, :count]
        return basis, basis.T @ remainders
