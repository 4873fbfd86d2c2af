"""Refits while some rows move, at a cost that does not depend on how many others there are."""

from dataclasses import replace

import numpy as np

from linexplorer.arrays import Matrix, Rows, contains, without
from linexplorer.fitting.factor import factor_rows, from_gram, gram, triangular
from linexplorer.fitting.fit import Fit
from linexplorer.fitting.solution import solve
from linexplorer.model.arithmetic import evaluate
from linexplorer.model.bases import Basis, Orthogonal
from linexplorer.model.observations import Batch, Move, Observations


class LiveFit:
    """The other rows are factored once, and each move stacks the held rows on that factor.

    Every move starts from the same place, so no error builds up. Its fits are by least squares,
    which `refit` takes on to any other method.
    """

    def __init__(self, fit: Fit, rows: Rows) -> None:
        fit = fit.ordinary
        self._observations = observations = fit.observations
        self._rows, self._n, self._model = rows, fit.n, fit.model
        used = rows[contains(observations.rows, rows)]
        self._held = list(observations.batches(used))
        self._others = _factor_without(fit, used)
        orthogonal = [f for f in fit.design.families if isinstance(f, Orthogonal)]
        closed = fit.design.span.closed(orthogonal)
        self._polynomials = [f for f in orthogonal if f in closed]
        self._moments = [_initial_moments(f) - _moments(f, self._held) for f in self._polynomials]

    def moved(self, move: Move) -> Fit | None:
        """The fit after `move`, or None if it takes a row where the model is undefined."""
        held = [batch.changed(move(batch)) for batch in self._held]
        parts = [self._others, *map(_compress, held)]
        if not all(np.isfinite(part).all() for part in parts):
            return None
        design = self._observations.design
        if self._polynomials:
            drifted: dict[Basis, list[list[float]]] = {}
            for family, others in zip(self._polynomials, self._moments, strict=True):
                if (expansions := _drift(family, others + _moments(family, held))) is None:
                    return None
                drifted[family] = expansions
            design = replace(design, drifted=drifted)
        observations = replace(self._observations, design=design, moved=(self._rows, move))
        solution = solve(design.conversion, triangular(np.concatenate(parts)), self._n)
        return Fit(self._model, solution, lambda: observations)


def _compress(batch: Batch) -> Matrix:
    """A few rows with the Gram matrix of the batch."""
    with np.errstate(all="ignore"):
        a = batch.weighted_matrix
        r = from_gram(gram(a)) if len(batch) >= 1000 else None
        return a.T if r is None else r


def _factor_without(fit: Fit, rows: Rows) -> Matrix:
    """Takes the rows out of the fit's own factor where that is safe, to spare a pass over all."""
    observations: Observations = fit.observations
    r = fit.solution.factor
    if fit.n > 10_000 and len(rows) < fit.n / 2:
        live = np.append(fit.solution.kept, -1)[: fit.rank + (not fit.is_exact)]
        r = r[: len(live)]
        share = np.linalg.solve(r[:, live].T, factor_rows(observations, rows)[:, live].T)
        remaining = np.eye(len(live)) - share @ share.T
        # Where the rows hold most of some direction, what is left of it would be rounding error.
        if np.linalg.eigvalsh(remaining).min(initial=1.0) > 0.1:
            others: Matrix = np.linalg.cholesky(remaining, upper=True) @ r
            return others
    return factor_rows(observations, without(observations.rows, rows))


def _initial_moments(family: Orthogonal) -> Matrix:
    return np.diag([family.n, *[family.n * family.length**2] * family.degree])


def _moments(family: Orthogonal, batches: list[Batch]) -> Matrix:
    """The Gram matrix of 1 and the family's members."""
    total = np.zeros((family.degree + 1,) * 2)
    for batch in batches:
        members = family.members(evaluate(family.source, batch.values))
        with_one = np.vstack([np.ones(members.shape[1]), members])
        total += gram(with_one)
    return total


def _drift(family: Orthogonal, moments: Matrix) -> list[list[float]] | None:
    """The frozen polynomials in terms of those that are orthogonal over the moved data."""
    try:
        lower = np.linalg.cholesky(moments)
    except np.linalg.LinAlgError:
        return None
    expansions: list[list[float]] = (lower / np.sqrt(_initial_moments(family).diagonal())).tolist()
    return expansions
