"""A model seen along one or two predictors, with the others held still.

Each point is adjusted to match: it sits its own residual away from the curve that is shown.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from linexplorer.arrays import Matrix, Rows, Vector, contains
from linexplorer.fitting.fit import Fit
from linexplorer.model.arithmetic import Values, can_solve, evaluate, solve
from linexplorer.model.bases import Levels
from linexplorer.model.design import Design
from linexplorer.model.expression import Expression, Name
from linexplorer.model.observations import Batch, Move, Observations
from linexplorer.wording import listing, number

JITTER = 0.22


class Mean(Protocol):
    """A fit, or any other line through the same columns."""

    def fitted_in(self, batch: Batch) -> Vector: ...

    def residuals_in(self, batch: Batch) -> Vector: ...


@dataclass(frozen=True)
class Scale:
    """How one column of the table is laid along an axis."""

    name: str
    expression: Expression
    levels: Levels | None = None

    @staticmethod
    def of(design: Design, name: str, transformed: bool = False) -> "Scale":
        """With `transformed`, log(x) if that is the only way in which the model uses x."""
        if (levels := design.categories.get(name)) and levels.source == Name(name):
            return Scale(name, levels.source, levels)
        sources = {family.source for family in design.families if name in family.source.inputs}
        if transformed and len(sources) == 1:
            (source,) = sources
            if source.inputs == [name] and can_solve(source, name):
                return Scale(name, source)
        return Scale(name, Name(name))

    def positions(self, batch: Batch) -> Vector:
        """A category's levels stand at 0, 1, …, and its rows a little to either side."""
        x = evaluate(self.expression, batch.values)
        if self.levels is None:
            return x
        place = (
            np.interp(x, self.codes, np.arange(len(self.codes)), np.nan, np.nan)
            if len(self.codes)
            else x
        )
        scatter = (batch.rows * 0.6180339887) % 1
        return np.where(place % 1 == 0, place + JITTER * (2 * scatter - 1), np.nan)

    def values_at(self, positions: Vector) -> Vector:
        if self.levels is None:
            return solve(self.expression, self.name, positions, {})
        places = np.nan_to_num(positions).clip(0, len(self.codes) - 1)
        return self.codes[places.round().astype(np.intp)]

    def widened(self, bounds: Matrix) -> Matrix:
        """Bounds for a plot along this scale, with room for every level of a category."""
        return np.array([[-0.4, len(self.codes) - 0.6], bounds[1]]) if self.levels else bounds

    @property
    def codes(self) -> Vector:
        return np.sort(self.levels.codes) if self.levels else np.empty(0)


def raise_response(design: Design, amount: Vector | float, batch: Batch) -> Values:
    """The change of data that adds `amount` to the response as the model sees it."""
    source, name = design.response.source, design.response_name
    if name is None:
        return {}
    return {name: solve(source, name, batch.response + amount, batch.values)}


@dataclass(frozen=True)
class Slice:
    observations: Observations
    scales: Sequence[Scale]
    group: str | None = None
    """A category that is not held still, but gets a curve for each level."""
    raw_response: bool = False
    """Whether heights are in the response column's own units, its transform undone."""
    setting: Mapping[str, float] | None = None
    """Where the other inputs are held, if not at their typical values."""

    @property
    def design(self) -> Design:
        return self.observations.design

    @cached_property
    def held(self) -> Mapping[str, float]:
        free = {self.group, *(scale.name for scale in self.scales)}
        names = [name for name in self.design.model.predictors if name not in free]
        return {name: (self.setting or self.observations.typical)[name] for name in names}

    @property
    def explanation(self) -> str:
        def at(name: str, value: float) -> str:
            column = self.observations.table.column(name)
            is_plain = column.kind == "number" and name not in self.design.categories
            return f"{name} = {number(value) if is_plain else column.spell(value)}"

        if not self.held:
            return ""
        means = "" if set(self.held) & set(self.design.categories) else " (its mean)"
        means = means and (" (their means)" if len(self.held) > 1 else means)
        values = listing([at(name, value) for name, value in self.held.items()], most=3)
        return f"Points adjusted to {values}{means}"

    def coordinates(self, batch: Batch, fit: Mean | None, adjusting: Mean | None) -> Matrix:
        """The position on each scale, the height as `adjusting` adjusts it, and that of `fit`."""
        height = self._adjusted(batch, adjusting)
        foot = fit.fitted_in(batch.holding(self.held) if self.held else batch) if fit else height
        return np.array(
            [*(s.positions(batch) for s in self.scales), self.shown(height), self.shown(foot)]
        )

    def centre(self, fit: Fit | None, moved: tuple[Rows, Move] | None = None) -> Vector:
        """The mean of the points as `fit` adjusts them, weighted as it is, with some rows moved."""
        if fit not in self._totals:
            self._totals[fit] = sum(
                (self._total(b, fit) for b in self.observations.batches()), np.zeros(1)
            )
        total = self._totals[fit]
        if moved:
            rows, move = moved
            for batch in self.observations.batches(rows[contains(self.observations.rows, rows)]):
                total = (
                    total + self._total(batch.changed(move(batch)), fit) - self._total(batch, fit)
                )
        centre: Vector = total[1:] / total[0]
        return centre

    def at(self, positions: Sequence[Vector], level: float | None = None) -> Batch:
        """Made-up rows at `positions` along the scales, in the group with the code `level`."""
        values: dict[str, Vector | float] = dict(self.setting or self.observations.typical)
        values |= {s.name: s.values_at(x) for s, x in zip(self.scales, positions, strict=True)}
        if self.group and level is not None:
            values[self.group] = level
        return Batch.at(self.design, values)

    def shown(self, response: Matrix) -> Matrix:
        """From the model's scale to the height on screen."""
        name = self.design.response_name
        if not (self.raw_response and name):
            return response
        return solve(self.design.response.source, name, response, {})

    def modelled(self, height: Vector) -> Vector:
        name = self.design.response_name
        if not (self.raw_response and name):
            return height
        return evaluate(self.design.response.source, {name: height})

    def move(self, shift: Vector, adjusting: Mean | None) -> Move:
        """Moves points by `shift`, in the first coordinates, while the adjustment stays frozen."""

        def move(batch: Batch) -> Values:
            new = {
                scale.name: scale.values_at(scale.positions(batch) + step)
                for scale, step in zip(self.scales, shift, strict=False)
                if step and scale.levels is None
            }
            rise: Vector | float = float(shift[len(self.scales)])
            if (self.raw_response and rise) or (new and self._is_entangled):
                target = self.modelled(self.shown(self._adjusted(batch, adjusting)) + rise)
                rise = target - self._adjusted(batch.changed(new), adjusting)
            if np.any(rise):
                new |= raise_response(self.design, rise, batch.changed(new))
            return new

        return move

    def new_row(self, point: Vector, fit: Fit | None) -> dict[str, float]:
        """The row that would be drawn at `point`, in the group whose curve is nearest."""
        positions, target = point[:-1, None], self.modelled(point[-1:])
        batch = self.at(list(positions))
        if self.group and fit:
            options = [
                self.at(list(positions), c) for c in self.design.categories[self.group].codes
            ]
            batch = min(options, key=lambda option: abs(fit.fitted_in(option)[0] - target[0]))
        values = dict(batch.values)
        if name := self.design.response_name:
            values[name] = solve(self.design.response.source, name, target, values)
        return {name: float(value[0]) for name, value in values.items()}

    @cached_property
    def _totals(self) -> dict[Fit | None, Vector]:
        return {}

    def _total(self, batch: Batch, fit: Fit | None) -> Vector:
        terms = np.vstack([np.ones(len(batch)), self.coordinates(batch, None, fit)[:-1]])
        total: Vector = batch.weigh(batch.weigh(terms)).sum(axis=1)
        return total

    def _adjusted(self, batch: Batch, adjusting: Mean | None) -> Vector:
        if not (self.held and adjusting):
            return batch.response
        return adjusting.fitted_in(batch.holding(self.held)) + adjusting.residuals_in(batch)

    @cached_property
    def _is_entangled(self) -> bool:
        """Whether moving a point sideways also changes its height, which must then be made good."""
        model, free = self.design.model, {scale.name for scale in self.scales}
        terms = ({name for variable in term for name in variable.inputs} for term in model.terms)
        shares_term = any(names & free and names & set(self.held) for names in terms)
        return shares_term or bool(free & set(model.response.inputs))
