"""The lasso's whole path, exactly: its coefficients are straight between knots (Osborne; Efron)."""

from collections.abc import Iterator

import numpy as np

from linexplorer.arrays import Matrix, Rows, Vector
from linexplorer.errors import InputError
from linexplorer.progress import Progress, unwatched

TIE = 1e-12


def lasso(x: Matrix, y: Vector, penalties: Vector, progress: Progress = unwatched) -> Matrix:
    """For each of the falling `penalties`, the b that minimises ‖y − Xb‖²/2 + λ‖b‖₁.

    X has columns of length 1 or 0. Of columns that are copies, the first takes the coefficient.
    """
    coef, done = np.zeros((len(penalties), x.shape[1])), 0
    for end, active, at_zero, slopes in _stretches(x, y):
        reached = int(np.count_nonzero(penalties >= end * (1 - TIE)))
        if reached > done:
            coef[done:reached, active] = at_zero - penalties[done:reached, None] * slopes
        if (done := reached) == len(penalties):
            return coef
        progress(len(active) / min(x.shape))
    raise InputError("The lasso does not settle: its columns are too nearly dependent.")


def _stretches(x: Matrix, y: Vector) -> Iterator[tuple[float, Rows, Vector, Vector]]:
    """From the largest penalty down: where each ends, its columns, and b = at_zero − λ · slopes."""
    basis, signs = _Basis(x), np.zeros(x.shape[1])
    penalty, rounding = np.inf, TIE * np.linalg.norm(y)
    for _ in range(100 + 50 * x.shape[1]):
        active, q, inverse = np.array(basis.columns, np.intp), basis.q, basis.inverse
        effects, tilt = q @ y, signs[active] @ inverse
        at_zero, slopes = inverse @ effects, inverse @ tilt
        # A column's product with the residual is left + λ · share. It joins when that reaches ±λ.
        left, share = np.array([y - effects @ q, tilt @ q]) @ x
        with np.errstate(all="ignore"):
            room = np.maximum(1 - np.sign(left) * share, 0)
            events = np.where(np.abs(left) > rounding, np.abs(left) / room, 0.0)
            events[active] = np.where(
                signs[active] * at_zero < -rounding, np.abs(at_zero / slopes), 0
            )
        penalty = min(penalty, float(events.max(initial=0.0)))
        yield penalty, active, at_zero, slopes
        j = int((events >= penalty * (1 - TIE)).argmax())  # the first of a tie, which cannot cycle
        signs[j] = np.sign(left[j])
        (basis.remove if j in basis.columns else basis.add)(j)


class _Basis:
    """Orthonormal rows `q` that span some `columns` of X, with X[:, columns] · inverse = qᵀ."""

    def __init__(self, x: Matrix) -> None:
        self.columns: list[int] = []
        self._x = x
        self._q, self._inverse = np.zeros(x.shape[::-1]), np.zeros((x.shape[1],) * 2)

    @property
    def q(self) -> Matrix:
        return self._q[: len(self.columns)]

    @property
    def inverse(self) -> Matrix:
        return self._inverse[: len(self.columns), : len(self.columns)]

    def add(self, j: int) -> None:
        k, q = len(self.columns), self.q
        shares = q @ self._x[:, j]
        rest = self._x[:, j] - shares @ q
        rest -= (q @ rest) @ q  # what rounding left
        length = np.sqrt(rest @ rest)
        self._q[k], self._inverse[k, :k] = rest / length, 0.0
        self._inverse[:k, k], self._inverse[k, k] = self.inverse @ shares / -length, 1 / length
        self.columns.append(j)

    def remove(self, j: int) -> None:
        """Reflects the basis so that its last row is the only one that needs the column."""
        k, q, inverse = self.columns.index(j), self.q, self.inverse
        normal = inverse[k] / np.linalg.norm(inverse[k])
        normal[-1] += np.copysign(1.0, normal[-1])
        scaled = normal / abs(normal[-1])
        q -= np.outer(scaled, normal @ q)
        inverse -= np.outer(inverse @ normal, scaled)
        inverse[k:-1] = inverse[k + 1 :]
        self.columns.remove(j)
