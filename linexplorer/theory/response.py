"""Moves the vector y as a whole. Its parts in and across the span of the columns act apart."""

from dataclasses import replace

from linexplorer.analysis.slices import raise_response
from linexplorer.arrays import Vector
from linexplorer.fitting.fit import Fit
from linexplorer.fitting.solution import solve
from linexplorer.model.arithmetic import Values
from linexplorer.model.observations import Batch, Move


def can_move_response(fit: Fit) -> bool:
    """Only if X and the weights would stay as they are."""
    name, weights = fit.design.response_name, fit.model.weights
    return name is not None and not (weights and name in weights.inputs)


def move_response(fit: Fit, step: Vector, stretch: float) -> tuple[Move, Fit]:
    """Adds `step` to ŷ, in the model's orthonormal basis, and multiplies e by `stretch`.

    It gives the change to each row, and the new fit, which takes no pass over them.
    """

    def move(batch: Batch) -> Values:
        rise = step @ fit.directions_in(batch) + (stretch - 1) * fit.residuals_in(batch)
        return raise_response(fit.design, rise, batch)

    factor = fit.solution.factor.copy()
    factor[: fit.rank, -1] += step / fit.unit
    factor[fit.rank, -1] *= abs(stretch)
    observations = replace(fit.observations, moved=(fit.observations.rows, move))
    return move, Fit(fit.model, solve(fit.design.conversion, factor, fit.n), lambda: observations)
