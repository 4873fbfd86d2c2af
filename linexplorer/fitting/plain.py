"""Fits complete numeric arrays without first laying out a design.

That would take longer than a small fit does, and adds a pass to a large one. The result is the
same, and the design is still made as soon as anything asks for it.
"""

import math
from collections.abc import Callable, Iterator

import numpy as np

from linexplorer.arrays import Matrix
from linexplorer.data.table import Table
from linexplorer.doubled import Doubled
from linexplorer.fitting.factor import factor
from linexplorer.fitting.fit import Fit, fit_model
from linexplorer.fitting.refinement import corrected, needs_refining, refine
from linexplorer.fitting.solution import solve
from linexplorer.model.coding import observe
from linexplorer.model.formula import Model
from linexplorer.model.learning import few, locate
from linexplorer.model.observations import batch_size
from linexplorer.model.rebasing import Conversion
from linexplorer.progress import unwatched


def fit_columns(model: Model, columns: Matrix, table: Callable[[], Table]) -> Fit:
    """`columns` holds the predictors of an additive model and then its response, as rows."""
    n, skip = columns.shape[1], int(model.intercept)
    located = [locate(sample, 1, model.intercept) for sample in columns[:, few(n)].tolist()]
    units, centres, are_whole = zip(*located, strict=True)
    if not n or set(units) != {1} or not math.isfinite(sum(centres)):
        return fit_model(model, table())
    width, shift = len(columns) + skip, np.array(centres)

    def blocks(step: int, shift: Matrix = shift) -> Iterator[Matrix]:
        chosen, size = columns[:, ::step], batch_size(width)
        block = np.empty((width, min(size, chosen.shape[1])))
        for start in range(0, chosen.shape[1], size):
            part = chosen[:, start : start + size]
            block[:skip] = 1.0
            np.subtract(part, shift[:, None], out=block[skip:, : part.shape[1]])
            yield block[:, : part.shape[1]]

    with np.errstate(all="ignore"):
        r = factor(blocks, n, width)
    if not math.isfinite(np.vdot(r, r)):  # some value is missing
        return fit_model(model, table())
    rebasing = np.eye(width)
    rounding = rebasing.copy()
    if model.intercept:
        rebasing[0, 1:] = -shift
        rounding[0, 1:] = [0 if w else abs(c) for c, w in zip(centres, are_whole, strict=True)]
    solution = solve(Conversion(rebasing, rounding, np.ones(width), model.intercept), r, n)
    if needs_refining(solution):
        uncentred = ((Doubled(block), None) for block in blocks(1, 0 * shift))
        solution = corrected(solution, uncentred) or refine(
            observe(model, table()), solution, unwatched
        )
    return Fit(model, solution, lambda: observe(model, table()))
