"""The errors of a family of curves, as far as they have been worked out."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from linexplorer.choosing.flexibility import Family, Step, flexibility
from linexplorer.document.study import Study
from linexplorer.progress import Progress


@dataclass(frozen=True, eq=False)
class Curves:
    family: Family
    steps: Sequence[Step]
    is_tested: bool
    """Whether the held-out error is from a split, and not from cross-validation."""

    @property
    def noun(self) -> str:
        return "Freedom" if self.family.is_spline else "Degree"

    @property
    def title(self) -> str:
        kind = "Spline freedom" if self.family.is_spline else "Polynomial degree"
        return f"{kind} in {self.family.source.label}"

    @property
    def held_out_name(self) -> str:
        return "test" if self.is_tested else "cross-validated"

    @property
    def has_parts(self) -> bool:
        return bool(self.steps and self.steps[0].parts)

    @property
    def best(self) -> Step | None:
        measured = (step for step in self.steps if math.isfinite(step.held_out.mean))
        return min(measured, key=lambda step: step.held_out.mean, default=None)

    @property
    def best_expected(self) -> Step | None:
        return min(self.steps, key=lambda step: sum(step.parts or ())) if self.has_parts else None


@dataclass(frozen=True)
class Scene:
    curves: Curves
    size: int | None
    """That of the current model, if it is of the family."""
    reach: int
    is_stale: bool

    def step(self, size: int | None) -> Step | None:
        return next((step for step in self.curves.steps if step.size == size), None)


def growing_curves(
    study: Study, family: Family, reach: int, progress: Progress
) -> Iterator[Curves]:
    document, steps = study.document, list[Step]()
    # A filter may pick rows by their errors, which then no longer follow the recipe.
    recipe = None if document.sheet.filters else document.source.recipe
    for step in flexibility(
        family, study.table, study.excluded, study.held_out, recipe, reach, progress
    ):
        steps.append(step)
        yield Curves(family, tuple(steps), bool(len(study.held_out)))
