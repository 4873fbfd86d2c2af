"""The outcome of a search, as the window, the command line and Python all see it."""

from functools import cached_property

import numpy as np

from linexplorer.analysis.notes import disclosures
from linexplorer.arrays import Mask, Vector
from linexplorer.choosing.subsets.bounding import fits_in_memory
from linexplorer.choosing.subsets.pool import Pool
from linexplorer.choosing.subsets.scores import CRITERIA, Scores
from linexplorer.choosing.subsets.search import Found
from linexplorer.choosing.subsets.steps import PATHS
from linexplorer.choosing.subsets.validation import Validation, validate
from linexplorer.errors import InputError
from linexplorer.export.summary import DIGITS, plain
from linexplorer.export.tables import TextTable
from linexplorer.fitting.fit import Fit
from linexplorer.fitting.validation import FEWEST_ROWS
from linexplorer.wording import count, listing, number, share

TIME_LIMIT = 60.0


class Subsets(Scores):
    """The best subset of each size, from one term up; or from the forced terms, if there are any.

    `print` gives the table. Cross-validation is only done when something asks for its results.
    """

    def __init__(
        self,
        fit: Fit,
        pool: Pool,
        found: Found,
        log_weights: float,
        time_limit: float | None = TIME_LIMIT,
    ) -> None:
        super().__init__(fit, pool, (each for each in found.best if each.terms), log_weights)
        self._found, self.time_limit = found, time_limit
        self.proven_sizes = found.proven
        self.formula, self.n = fit.model.formula, fit.n

    def __str__(self) -> str:
        return self.summary()

    def __repr__(self) -> str:
        state = "" if self.is_proven else ", not proven"
        return f"<Subsets of {self.formula}, n = {self.n:,}{state}>"

    @property
    def proven(self) -> Mask:
        """For each size, whether there is certainly no better subset."""
        return np.isin(self.size, list(self.proven_sizes))

    @property
    def is_proven(self) -> bool:
        return len(self.proven_sizes) == len(self.pool.sizes)

    @cached_property
    def best(self) -> Scores:
        """These subsets, and before them that of no terms, which a criterion may prefer."""
        return self.of(self._found.best)

    @cached_property
    def forward(self) -> Scores:
        return self.of(self._found.paths.get("forward", ()))

    @cached_property
    def backward(self) -> Scores:
        return self.of(self._found.paths.get("backward", ()))

    @cached_property
    def stepwise(self) -> Scores:
        return self.of(self._found.paths.get("stepwise", ()))

    @property
    def suits_validation(self) -> bool:
        """A search that does not finish once would not finish ten times more.

        Nor can the folds repeat an earlier search that chose these terms.
        """
        return self.is_proven and self.n >= FEWEST_ROWS and not self.fit.model.is_selected

    @cached_property
    def cv(self) -> Validation:
        return validate(self.fit, self.pool, self.time_limit)

    @property
    def cv_error(self) -> Vector:
        error: Vector = self.cv.at(self.size)[0]
        return error

    @property
    def cv_se(self) -> Vector:
        se: Vector = self.cv.at(self.size)[1]
        return se

    @property
    def cv_size(self) -> int:
        """By the one-standard-error rule."""
        return self.cv.simplest

    def chosen(self, criterion: str = "cv") -> str | None:
        """The formula that "cv", "adjusted_r2", "cp", "aic" or "bic" prefers, if it is defined."""
        if criterion not in ("cv", *CRITERIA):
            raise InputError(f"The criteria are {listing(['cv', *CRITERIA])}; not {criterion}.")
        if criterion == "cv":
            place: int | None = min(self.cv.simplest - self.pool.sizes[0], len(self.best) - 1)
        else:
            place = self.best.preferred(criterion)
        return None if place is None else self.best.formulas[place]

    def misses(self, path: Scores) -> Mask:
        """Which subsets of a path fit worse than the best of their size."""
        least = {len(each.terms): each.rss for each in self._found.best}
        pairs = ((each.rss, least.get(len(each.terms), np.inf)) for each in path.candidates)
        return np.array([rss > best * (1 + 1e-9) for rss, best in pairs], dtype=np.bool_)

    def verdict(self, name: str) -> str:
        """How one of `PATHS` fares, in words that follow its name."""
        path = getattr(self, name)
        if not len(path):
            is_blocked = name in self._found.paths
            return "has too few rows to start" if is_blocked else "has not finished"
        is_miss = self.misses(path)
        if name == "stepwise":
            end = f"stops at {count(int(path.size[-1]), 'term')}"
            return f"{end}, and misses" if is_miss[-1] else end
        sizes = [str(size) for size in sorted(path.size[is_miss])]
        if sizes:
            return f"misses at {listing(sizes, most=3)}"
        return "misses nowhere" if self.is_proven else "misses nowhere so far"

    @property
    def notes(self) -> list[str]:
        notes = []
        if not self.is_proven:
            cause = "did not finish" if fits_in_memory(self.pool) else "has too many terms to try"
            notes.append(f"The search {cause}: subsets that are not proven are the best found.")
        if left_out := self.fit.observations.left_out:
            rows = count(sum(len(each.rows) for each in left_out), "row")
            reasons = listing([each.reason for each in left_out])
            notes.append(f"Every subset leaves out {rows}, because {reasons}.")
        if not self.fit.df_residual:
            notes.append(
                "There are too few rows for all the terms, so Cp is undefined, and the other "
                "criteria favour subsets that nearly fit exactly. Only cross-validation can choose."
            )
        if self.fit.model.is_selected:
            notes.append(
                "An earlier search of these rows chose the terms, which flatters every criterion, "
                "and cross-validation too. Give the formula that it searched."
            )
        return notes + disclosures(self.fit)

    def summary(self, cv: bool | None = None) -> str:
        """Unless `cv` says otherwise, it is cross-validated if it `suits_validation`."""
        cv = self.suits_validation if cv is None else cv
        model, rows = self.fit.model, count(self.n, "row")
        weights = f", weighted by {model.weights.label}" if model.weights else ""
        choices = {title: self.chosen(name) for name, title in CRITERIA.items()}
        notes = self.notes
        if cv:
            choices[f"{self.cv.folds}-fold CV, one-standard-error rule,"] = self.chosen()
            notes += [] if self.cv.is_proven else ["The search did not finish in every fold."]
        parts = [
            f"Best subsets of {self.formula}{weights}, all on the same {rows}",
            self._table(cv),
            "\n".join(f"{title} chooses {text}" for title, text in choices.items() if text),
            "\n".join(f"{name.capitalize()} selection {self.verdict(name)}." for name in PATHS),
            "\n".join(f"Note: {note}" for note in notes),
        ]
        return plain("\n\n".join(filter(None, parts)))

    def _table(self, cv: bool) -> str:
        best = self.best
        figures = {"Cp": best.cp, "AIC": best.aic, "BIC": best.bic}
        columns = {
            "Size": [str(size) for size in best.size],
            "RSS": [number(rss, DIGITS) for rss in best.rss],
            CRITERIA["adjusted_r2"]: [share(r2, decimals=4) for r2 in best.adjusted_r2],
            **{name: [number(v, 3, like=1) for v in values] for name, values in figures.items()},
        }
        if cv:
            for name, values in zip(("CV error", "± SE"), self.cv.at(best.size), strict=True):
                columns[name] = [number(value) for value in values]
        if not self.is_proven:
            columns["Proven"] = ["yes" if s in self.proven_sizes else "no" for s in best.size]
        lines = str(TextTable.of({**columns})).splitlines()
        terms = ["Terms", *(" + ".join(each) or "(none)" for each in best.terms)]
        return "\n".join(f"{line}  {text}" for line, text in zip(lines, terms, strict=True))
