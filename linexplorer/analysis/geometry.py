"""The picture of least squares as a projection: three-dimensional, and exact for any n."""

import math
from dataclasses import dataclass, replace

import numpy as np

from linexplorer.arrays import Matrix, Vector, lengths, or_one
from linexplorer.fitting.fit import Fit
from linexplorer.model.symbols import symbol


@dataclass(frozen=True, eq=False)
class Column:
    index: int
    label: str
    vector: Vector
    times_y: float
    times_fitted: float
    """xᵀy and xᵀŷ, the latter from the coefficients: the normal equations say that they agree."""


@dataclass(frozen=True, eq=False)
class Projection:
    """Vectors in three dimensions with the lengths and angles that they have in n.

    With weights, they are the vectors scaled by √w.
    """

    fitted: Vector
    residual: Vector
    columns: list[Column]
    span: Matrix
    """An orthonormal basis of what is drawn of the column space: no, one or two rows."""
    is_whole_span: bool
    axes_are_rows: bool
    """Whether the three coordinates are the three observations themselves."""
    to_model: Matrix
    """rank × 3: from a vector in `span` to the orthonormal basis of the model."""

    @property
    def y(self) -> Vector:
        return self.fitted + self.residual

    def scaled(self, factor: float) -> "Projection":
        return replace(self, fitted=self.fitted * factor, residual=self.residual * factor)

    @property
    def angle(self) -> float:
        """Between y and ŷ, in radians."""
        return math.atan2(math.hypot(*self.residual), math.hypot(*self.fitted))


def is_centred_by_default(fit: Fit) -> bool:
    """Centring frees a dimension, which is worth it once the columns do not fit in a plane."""
    return fit.model.intercept and len(fit.design.columns) > 2


def project(fit: Fit, centred: bool, column: int | None = None) -> Projection:
    """Where the columns span more than a plane, shows the plane through ŷ and `column`."""
    skip = int(centred and fit.model.intercept)
    with np.errstate(over="ignore", invalid="ignore"):
        vectors = fit.all_coordinates[skip : fit.rank] * fit.design.units
    x, fitted = vectors[:, :-1], vectors[:, -1]
    shown = [j for j in range(skip, x.shape[1]) if x[:, j].any()]
    if is_whole_span := len(fitted) <= 2:
        plane: Matrix = np.eye(len(fitted))
    else:
        shown = [column if column is not None and column in shown else _first_slope(fit, shown)]
        plane = _plane_through(x[:, shown[0]], fitted)

    if fit.n == 3:
        batch = fit.observations.batch(fit.observations.rows)
        span = plane @ batch.weigh(fit.directions_in(batch))[skip:]
        residual = batch.weigh(fit.residuals_in(batch)) * (not fit.is_exact)
    else:
        span, residual = np.eye(3)[: len(plane)], np.array([0.0, 0.0, fit.residual_length])

    # Xβ̂ is formed in the working basis, where a high polynomial does not cancel its digits away.
    shortfall = (fit.solution.factor[: fit.rank] @ np.append(-fit.solution.gamma, 1.0))[skip:]
    from_coefficients = fitted - shortfall * fit.unit
    with np.errstate(over="ignore", invalid="ignore"):
        columns = [
            Column(
                j,
                symbol(fit.design, fit.design.columns[j]) or "1",
                (plane @ x[:, j]) @ span,
                float(x[:, j] @ fitted),
                float(x[:, j] @ from_coefficients),
            )
            for j in shown
        ]
    to_model = np.vstack([np.zeros((skip, 3)), plane.T @ span])[: fit.rank]
    return Projection(
        (plane @ fitted) @ span, residual, columns, span, is_whole_span, fit.n == 3, to_model
    )


def _first_slope(fit: Fit, shown: list[int]) -> int:
    return next(j for j in shown if fit.design.columns[j].term is not None)


def _plane_through(column: Vector, fitted: Vector) -> Matrix:
    """The column is the first axis and ŷ on the positive side of the second, so it never flips."""
    pair = np.column_stack([column, fitted])
    sizes = lengths(pair)
    q, r = np.linalg.qr(pair / or_one(sizes))
    plane: Matrix = (q * np.where(r.diagonal() < 0, -1.0, 1.0)).T
    return plane
