"""Quantile regression, solved exactly: the fit passes through as many rows as it has columns.

The simplex method swaps those rows one at a time, and follows each edge for as long as the loss
falls (Barrodale and Roberts). Of very many rows, only those near the fit take part (Portnoy and
Koenker). X must have independent columns, and does best with orthonormal ones.
"""

import numpy as np
from numpy.typing import NDArray

from linexplorer.arrays import Matrix, Vector
from linexplorer.errors import InputError
from linexplorer.progress import Progress, unwatched

Corner = NDArray[np.intp]
"""The rows that a fit passes through, in no order."""

ROUNDING = 1e-13
FLAT = 1e-9  # an edge that falls less steeply than this is level
CELLS_AT_ONCE = 60_000
FEW_ROWS = 5000


def quantile_regression(
    x: Matrix, y: Matrix, quantile: float = 0.5, progress: Progress = unwatched
) -> Matrix:
    """The coefficients for X, n × p, and a response, or for each column of n × m responses.

    The median is least absolute deviations. Where several fits are equally good, it is one of them.

    >>> x = np.array([[1.0, 0], [1, 1], [1, 2], [1, 3], [1, 4]])
    >>> quantile_regression(x, np.array([1.0, 3, 50, 7, 9]))
    array([1., 2.])
    """
    q, responses = np.linalg.qr(x).Q, np.atleast_2d(y.T)
    start, step = _independent_rows(q), max(CELLS_AT_ONCE // len(x), 1)
    if len(x) > FEW_ROWS:
        corners = np.array([best_corner(q, each, quantile, start, progress) for each in responses])
    else:
        groups = (responses[i : i + step] for i in range(0, len(responses), step))
        corners = np.concatenate([_descend(q, each, quantile, start, progress) for each in groups])
    heights = np.take_along_axis(responses, corners, axis=1)
    coef: Matrix = np.linalg.solve(x[corners], heights[..., None])[..., 0]
    return coef.T if y.ndim > 1 else coef[0]


def best_corner(
    x: Matrix,
    y: Vector,
    quantile: float,
    start: Corner | None = None,
    progress: Progress = unwatched,
) -> Corner:
    """The rows that the best fit passes through. Those of a similar fit make a quick `start`."""
    n, p = x.shape
    if start is None or len(start) != p or (p and np.linalg.cond(x[start]) > 1e8):
        start = _independent_rows(x)
    size = int(2 * n ** (2 / 3) * np.sqrt(p))
    if n <= max(FEW_ROWS, 3 * size) or not p:
        return np.asarray(_descend(x, y[None], quantile, start, progress)[0])
    sample = np.union1d(np.random.default_rng(0).integers(n, size=size), start)
    corner = sample[
        best_corner(x[sample], y[sample], quantile, sample.searchsorted(start), progress)
    ]
    reach = np.sqrt(np.einsum("ij,ij->i", x, x)) + np.finfo(float).tiny
    while 2 * size < n:
        e = _residuals(x, y[None], corner[None], np.linalg.inv(x[corner])[None])[0]
        with np.errstate(over="ignore"):
            is_near = _least(np.abs(e) / reach, size)
        is_near[corner] = True
        if (found := _among(x, y, quantile, corner, np.sign(e) * ~is_near, progress)) is not None:
            return found
        size *= 2
    return np.asarray(_descend(x, y[None], quantile, corner, progress)[0])


def has_level_edge(x: Matrix, y: Vector, quantile: float, corner: Corner) -> bool:
    """Whether other fits may be as good as that through the best corner."""
    return bool((_survey(x, y[None], quantile, corner[None])[-1] < FLAT).any())


def quantile_root(x: Matrix, e: Vector, quantile: float) -> Matrix:
    """A square root of the coefficients' covariance, whether or not the errors' spread is equal.

    It is Powell's sandwich, with the density of the errors from Hall and Sheather's bandwidth.
    """
    from statistics import NormalDist

    normal = NormalDist()
    z = normal.inv_cdf(quantile)
    cube = 1.5 * (normal.inv_cdf(0.975) * normal.pdf(z)) ** 2 / (2 * z * z + 1) / len(e)
    reach = cube ** (1 / 3)
    while reach >= min(quantile, 1 - quantile):
        reach /= 2
    spread = min(e.std(ddof=1), np.ptp(np.quantile(e, [0.25, 0.75])) / 1.34)
    width = spread * (normal.inv_cdf(quantile + reach) - normal.inv_cdf(quantile - reach))
    density = np.exp(-0.5 * (e / width) ** 2) / (width * np.sqrt(2 * np.pi))
    meat = np.linalg.cholesky(quantile * (1 - quantile) * x.T @ x)
    return np.linalg.solve((x.T * density) @ x, meat)


def _least(values: Vector, count: int) -> NDArray[np.bool_]:
    is_least: NDArray[np.bool_] = values <= np.partition(values, count)[count]
    return is_least


def _among(
    x: Matrix, y: Vector, quantile: float, corner: Corner, sides: Vector, progress: Progress
) -> Corner | None:
    """The best corner if few rows change from their `sides`, ±1; those with 0 are free to.

    Rows that stay on one side of the fit pull on it exactly as their sum does.
    """
    for _ in range(4):
        free, groups = np.flatnonzero(sides == 0), np.array([sides < 0, sides > 0], dtype=float)
        few_x, few_y = np.vstack([x[free], groups @ x]), np.append(y[free], groups @ y)
        found = _descend(few_x, few_y[None], quantile, free.searchsorted(corner), progress)
        if found.max() >= len(free):
            return None
        corner = np.take(free, found.ravel())
        e = _residuals(x, y[None], corner[None], np.linalg.inv(x[corner])[None])[0]
        crossed = sides * e < 0
        if not crossed.any():
            return corner
        if crossed.sum() > len(free):
            return None
        sides = sides * ~crossed
    return None


def _descend(
    x: Matrix, ys: Matrix, quantile: float, start: Corner, progress: Progress = unwatched
) -> Corner:
    """The best corner for each row of `ys`. All take their steps together."""
    p = x.shape[1]
    corners, busy = np.tile(start, (len(ys), 1)), np.arange(len(ys))
    if not p:
        return corners
    for step in range(1000 + 200 * p):
        progress(step / (step + 4 * p))
        corner, each = corners[busy], np.arange(len(busy))
        e, edges, gains, slopes = _survey(x, ys[busy], quantile, corner)
        leaving = (slopes / np.linalg.norm(edges, axis=1)).argmin(axis=1)
        slope = slopes[each, leaving]
        if not (falls := slope < -FLAT * min(quantile, 1 - quantile)).any():
            return corners
        busy, each, leaving = busy[falls], each[falls], leaving[falls]
        direction = edges[each, :, leaving] * np.sign(gains[each, leaving])[:, None]
        rises = direction @ x.T
        rises[np.arange(len(busy))[:, None], corner[falls]] = 0.0
        corners[busy, leaving] = _row_at_the_bottom(e[falls], rises, slope[falls])
    raise InputError("The quantile fit does not settle: its columns are too nearly dependent.")


def _survey(
    x: Matrix, ys: Matrix, quantile: float, corners: Corner
) -> tuple[Matrix, Matrix, Matrix, Matrix]:
    """The residuals at each corner, its edges, the other rows' pull along each, and their slopes.

    Along an edge the fit rises, or falls, at one row of the corner and stays at the rest.
    """
    (n, p), own = x.shape, (np.arange(len(ys))[:, None], corners)
    edges = np.linalg.inv(x[corners])
    e = _residuals(x, ys, corners, edges)
    e[own] = 0.0
    if np.count_nonzero(e) < len(ys) * (n - p):
        # Rows that tie with the corner could send it round in circles, so they are nudged.
        nudges = np.broadcast_to(np.random.default_rng(0).random(n) * 1e-150, ys.shape)
        e = np.where(e == 0, _residuals(x, nudges, corners, edges), e)
    pulls = quantile - (e < 0)
    pulls[own] = 0.0
    gains = ((pulls @ x)[:, None] @ edges)[:, 0]
    return e, edges, gains, np.minimum(1 - quantile - gains, quantile + gains)


def _residuals(x: Matrix, ys: Matrix, corners: Corner, edges: Matrix) -> Matrix:
    """Exactly 0 where only rounding keeps a row from the fit."""
    heights = np.take_along_axis(ys, corners, axis=1)[..., None]
    e: Matrix = ys - (edges @ heights)[..., 0] @ x.T
    sizes = np.linalg.norm(np.abs(edges) @ np.abs(heights), axis=1)
    e[np.abs(e) <= ROUNDING * sizes * np.sqrt(np.einsum("ij,ij->i", x, x))] = 0.0
    return e


def _row_at_the_bottom(e: Matrix, rises: Matrix, slope: Vector) -> Corner:
    """Each row that the fit crosses adds to the slope of the loss; this one ends its fall."""
    with np.errstate(all="ignore"):
        times = np.where((np.abs(rises) > 1e-11) & ((e < 0) == (rises < 0)), e / rises, np.inf)
    order = times.argsort(axis=1)
    climbed = np.take_along_axis(np.abs(rises), order, axis=1).cumsum(axis=1)
    place = (climbed >= -slope[:, None] * (1 - 1e-12)).argmax(axis=1)
    rows: Corner = order[np.arange(len(order)), place]
    return rows


def _independent_rows(x: Matrix) -> Corner:
    """Each in turn is the furthest from the span of those before it."""
    p = x.shape[1]
    room, axes, rows = np.einsum("ij,ij->i", x, x), np.zeros((p, p)), np.zeros(p, dtype=np.intp)
    for k in range(p):
        rows[k] = room.argmax()
        rest = x[rows[k]] - axes @ x[rows[k]] @ axes
        axes[k] = rest / np.linalg.norm(rest)
        room -= (x @ axes[k]) ** 2
    return rows
