"""What to simulate, and whether it can be."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

from linexplorer.data.generator import Recipe
from linexplorer.document.document import Document
from linexplorer.fitting.fit import Fit
from linexplorer.progress import Progress
from linexplorer.theory.sampling import populations
from linexplorer.theory.sampling.gauss_markov import Race, Scenario, line_up, run
from linexplorer.theory.sampling.refits import Samples, sample

LIVE_CELLS, QUICK_CELLS = 60_000, 600_000
MOST_HELD = 140_000_000  # numbers; with ten million rows open, that keeps the window under 3 GB
DEARER = 12  # a race or a bootstrap, cell for cell


class Source(Enum):
    GENERATOR = "From the generator"
    FIT = "From the fit"
    ROWS = "Bootstrap rows"
    RESIDUALS = "Bootstrap residuals"
    SHUFFLE = "Shuffle y"


@dataclass(frozen=True)
class Request:
    fit: Fit
    source: Source
    recipe: Recipe | None
    scenario: Scenario | None
    """For a race."""
    column: int
    """0 where the samples serve for every coefficient."""
    count: int
    seed: int

    @property
    def cells(self) -> int:
        """A guide to how long it takes."""
        is_dear = self.scenario or self.source is Source.ROWS or self.fit.model.se
        cost = DEARER * self.fit.rank / 2 if is_dear else 1 + self.fit.rank / 10
        return round(self.fit.n * max(self.count, 100) * cost)

    def results(self, progress: Progress) -> Iterator[Samples | Race]:
        population = self._population()
        if self.scenario:
            race = line_up(population, self.column, self.scenario, self.seed)
            return run(race, self.count, self.seed, progress)
        return sample(population, self.count, self.seed)

    def _population(self) -> populations.Population:
        match self.source:
            case Source.GENERATOR if self.recipe:
                return populations.from_generator(self.fit, self.recipe)
            case Source.ROWS:
                return populations.resampling_rows(self.fit)
            case Source.RESIDUALS:
                return populations.resampling_residuals(self.fit)
            case Source.SHUFFLE:
                return populations.shuffling(self.fit, self.column)
        return populations.from_fit(self.fit)


def numbers_held(fit: Fit, source: Source, is_race: bool) -> int:
    """At most: the basis, and the vectors that drawing and fitting a sample take."""
    vectors = 21 if is_race else 6 if source is Source.FIT else 11
    return fit.n * (fit.rank + vectors)


def recipe_behind(document: Document, fit: Fit) -> Recipe | None:
    """The generator's recipe, if it still tells the truth about this response."""
    recipe = document.source.recipe
    own = {plan.name for plan in document.sheet.plans if plan.name == plan.origin}
    if recipe is None or not own >= {"y", *recipe.predictors}:
        return None
    return recipe if populations.knows_truth(recipe, fit) else None


def slopes_of(fit: Fit) -> list[int]:
    return [j for j in fit.solution.kept.tolist() if fit.design.columns[j].term is not None]
