"""Quantile regression, solved exactly: the fit passes through as many rows as it has columns.

The simplex method swaps those rows one at a time, and follows each edge for as long as the loss
falls (Barrodale and Roberts). It starts where an interior method ends, so it seldom has far to go.
Of very many rows, only those near the fit take part (Portnoy and Koenker).
X must have independent columns, and does best with orthonormal ones.
"""

import numpy as np
from numpy.typing import NDArray

from linexplorer.arrays import Matrix, Vector, lengths, or_one
from linexplorer.errors import InputError
from linexplorer.fitting.interior import approach
from linexplorer.progress import Progress, unwatched

Corner = NDArray[np.intp]
"""The rows that a fit passes through, in no order."""

ROUNDING = 1e-13
FLAT = 1e-9  # an edge that falls less steeply than this is level
CELLS_AT_ONCE = 60_000
FEW_ROWS = 5000
SEED = 0x5EED_CAFE  # unusual, or the sample could follow data that was drawn with the same one
FEW_COLUMNS = 4  # up to which the simplex is quick from anywhere


def quantile_regression(
    x: Matrix, y: Matrix, quantile: float = 0.5, progress: Progress = unwatched
) -> Matrix:
    """The coefficients for X, n × p, and a response, or for each column of n × m responses.

    The median is least absolute deviations. Where several fits are equally good, it is one of them.

    >>> x = np.array([[1.0, 0], [1, 1], [1, 2], [1, 3], [1, 4]])
    >>> quantile_regression(x, np.array([1.0, 3, 50, 7, 9]))
    array([1., 2.])
    """
    responses = np.atleast_2d(y.T)
    if len(x) > FEW_ROWS:
        corners = np.array([best_corner(x, each, quantile, None, progress) for each in responses])
    else:
        start, step = _independent_rows(x), CELLS_AT_ONCE // len(x)
        groups = (responses[i : i + step] for i in range(0, len(responses), step))
        corners = np.concatenate([_descend(x, each, quantile, start, progress) for each in groups])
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
    if not p:
        return np.empty(0, dtype=np.intp)
    size = int(n ** (2 / 3) * np.sqrt(p))
    if n > max(FEW_ROWS, 3 * size):
        reach = lengths(x, axis=1) + np.finfo(float).tiny
        while 2 * size < n:
            e = y - x @ _from_a_sample(x, y, quantile, size * reach / reach.sum(), progress)
            with np.errstate(over="ignore"):
                sides = np.sign(e) * ~_least(np.abs(e) / reach, size)
            if (corner := _among(x, y, quantile, sides, reach, progress)) is not None:
                return corner
            size *= 2
    if start is None or n > FEW_ROWS or len(start) != p or not _is_firm(x[start]):
        start = _good_start(x, y, quantile, progress)
    return np.asarray(_descend(x, y[None], quantile, start, progress)[0])


def evened(x: Matrix) -> Matrix:
    """Nearly orthonormal columns with the same span, and so the same best corner."""
    products = x.T @ x
    root = np.linalg.cholesky(products + np.diag(1e-10 * products.diagonal()))
    columns: Matrix = np.linalg.inv(root) @ x.T
    return columns.T


def has_level_edge(x: Matrix, y: Vector, quantile: float, corner: Corner) -> bool:
    """Whether other fits may be as good as that through the best corner."""
    slopes = _survey(x, y[None], quantile, corner[None], lengths(x, axis=1))[-1]
    return bool((slopes < FLAT).any())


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


def _from_a_sample(
    x: Matrix, y: Vector, quantile: float, chances: Vector, progress: Progress
) -> Vector:
    """Rough coefficients. Each row that is drawn also stands for those like it that are not."""
    drawn = np.flatnonzero(np.random.default_rng(SEED).random(len(y)) < chances)
    scale = 1 / np.minimum(chances[drawn], 1)
    sample = (x.T.take(drawn, axis=1) * scale).T
    return approach(sample, y[drawn] * scale, quantile, x.shape[1], progress)


def _among(
    x: Matrix, y: Vector, quantile: float, sides: Vector, reach: Vector, progress: Progress
) -> Corner | None:
    """The best corner if few rows change from their `sides`, ±1; those with 0 are free to.

    Rows that stay on one side of the fit pull on it exactly as their sum does.
    """
    corner: Corner | None = None
    for _ in range(4):
        free, groups = np.flatnonzero(sides == 0), np.array([sides < 0, sides > 0], dtype=float)
        few_x = np.hstack([x.T.take(free, axis=1), np.array([each @ x for each in groups]).T]).T
        few_y = np.append(y[free], groups @ y)
        if corner is None:
            start = _good_start(few_x, few_y, quantile, progress)
        else:
            start = free.searchsorted(corner)
        if not _is_firm(few_x[start]):
            return None
        found: Corner = _descend(few_x, few_y[None], quantile, start, progress)[0]
        if found.max() >= len(free):
            return None
        corner = free[found]
        e = _residuals(x, y[None], corner[None], np.linalg.inv(x[corner])[None], reach)[0]
        crossed = sides * e < 0
        if not crossed.any():
            return corner
        if crossed.sum() > len(free):
            return None
        sides = sides * ~crossed
        corner = corner if crossed.sum() < len(corner) else None  # or it is too far to walk
    return None


def _good_start(x: Matrix, y: Vector, quantile: float, progress: Progress) -> Corner:
    """Independent rows that the best fit passes near, if the columns allow any."""
    n, p = x.shape
    if p > FEW_COLUMNS or n > FEW_ROWS:
        with np.errstate(all="ignore"):
            e = y - x @ approach(x, y, quantile, 1e-3 * p / n, progress)
            distances = np.abs(e) / lengths(x, axis=1)
        nearest = np.argsort(distances)
        for count in (p, 2 * p, 20 * p, n):
            rows = nearest[:count]
            # The further a row is, the less it is wanted.
            corner = rows[_independent_rows(x[rows] / np.arange(1, len(rows) + 1)[:, None])]
            if _is_firm(x[corner]):
                return corner
    return _independent_rows(x)


def _is_firm(rows: Matrix) -> bool:
    """Whether they are independent enough to fix a fit."""
    return bool(np.linalg.cond(rows / or_one(lengths(rows, axis=1))[:, None]) < 1e8)


def _descend(
    x: Matrix, ys: Matrix, quantile: float, start: Corner, progress: Progress = unwatched
) -> Corner:
    """The best corner for each row of `ys`. All take their steps together."""
    p = x.shape[1]
    corners, busy = np.tile(start, (len(ys), 1)), np.arange(len(ys))
    if not p:
        return corners
    reach = lengths(x, axis=1)
    for step in range(1000 + 200 * p):
        progress(step / (step + 4 * p))
        corner, each = corners[busy], np.arange(len(busy))
        e, edges, gains, slopes = _survey(x, ys[busy], quantile, corner, reach)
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
    x: Matrix, ys: Matrix, quantile: float, corners: Corner, reach: Vector
) -> tuple[Matrix, Matrix, Matrix, Matrix]:
    """The residuals at each corner, its edges, the other rows' pull along each, and their slopes.

    Along an edge the fit rises, or falls, at one row of the corner and stays at the rest.
    """
    (n, p), own = x.shape, (np.arange(len(ys))[:, None], corners)
    edges = np.linalg.inv(x[corners])
    e = _residuals(x, ys, corners, edges, reach)
    e[own] = 0.0
    if np.count_nonzero(e) < len(ys) * (n - p):
        # Rows that tie with the corner could send it round in circles, so they are nudged.
        nudges = np.broadcast_to(np.random.default_rng(0).random(n) * 1e-150, ys.shape)
        e = np.where(e == 0, _residuals(x, nudges, corners, edges, reach), e)
    pulls = quantile - (e < 0)
    pulls[own] = 0.0
    gains = ((pulls @ x)[:, None] @ edges)[:, 0]
    return e, edges, gains, np.minimum(1 - quantile - gains, quantile + gains)


def _residuals(x: Matrix, ys: Matrix, corners: Corner, edges: Matrix, reach: Vector) -> Matrix:
    """Exactly 0 where only rounding keeps a row from the fit. `reach` is the rows' lengths."""
    heights = np.take_along_axis(ys, corners, axis=1)[..., None]
    e: Matrix = ys - (edges @ heights)[..., 0] @ x.T
    sizes = np.linalg.norm(np.abs(edges) @ np.abs(heights), axis=1)
    e[np.abs(e) <= ROUNDING * sizes * reach] = 0.0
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
        axes[k] = rest / (np.linalg.norm(rest) or 1.0)
        room -= (x @ axes[k]) ** 2
    return rows
