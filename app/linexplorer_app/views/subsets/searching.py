"""Keeps a search in step with the document: at once if it is small, else in the background."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

from PySide6.QtCore import QObject

from linexplorer.arrays import Mask, Rows, Vector
from linexplorer.choosing.subsets.bounding import fits_in_memory
from linexplorer.choosing.subsets.pool import Pool
from linexplorer.choosing.subsets.results import TIME_LIMIT, Subsets
from linexplorer.choosing.subsets.search import Found, every_subset, is_hard, search
from linexplorer.choosing.subsets.terms import term_label
from linexplorer.choosing.subsets.validation import Validation, validate
from linexplorer.document.document import Document
from linexplorer.document.study import Study
from linexplorer.errors import InputError
from linexplorer.fitting.fit import Fit
from linexplorer.fitting.live import LiveFit
from linexplorer.model.arithmetic import Values
from linexplorer.model.formula import Model
from linexplorer.model.observations import Batch
from linexplorer.progress import Progress
from linexplorer.theory.likelihood import Likelihood
from linexplorer_app.state.running import Running
from linexplorer_app.state.snapshot import LIVE_CELLS, Drag, Snapshot, is_small

LIVE_TERMS, LIVE_COLUMNS = 15, 48  # up to here, the search follows a drag
DOTTED_TERMS = 12  # up to here, every subset is drawn


@dataclass(frozen=True, eq=False)
class Pooled:
    """The model of all the terms that are searched among, fitted."""

    study: Study
    fit: Fit
    likelihood: Likelihood


@dataclass(frozen=True, eq=False)
class Outcome:
    pooled: Pooled
    pool: Pool
    found: Found
    dots: tuple[Mask, Vector] | None

    @cached_property
    def subsets(self) -> Subsets:
        return Subsets(self.pooled.fit, self.pool, self.found, self.pooled.likelihood.log_weights)


class Searching:
    def __init__(self, owner: QObject, arrived: Callable[[], None]) -> None:
        self.pooling: Running[Pooled] = Running(owner, arrived)
        self.search: Running[Outcome] = Running(owner, arrived)
        self.validation: Running[Validation] = Running(owner, arrived)
        self.is_behind = False
        """Whether the data on screen has moved on since the search was asked for."""
        self.is_preselected = False
        """Whether an earlier search chose the terms, which the folds could not repeat."""
        self.stages = self.pooling, self.search, self.validation
        self._document: Document | None = None
        self._version = object()
        self._subject: tuple[str, tuple[int, ...]] = "", ()
        self._seconds: float | None = TIME_LIMIT
        self._live: tuple[Pooled, Rows, LiveFit] | None = None

    @property
    def problem(self) -> InputError | None:
        return self.pooling.problem or (self.search.problem if self.pooling.is_current else None)

    @property
    def is_busy(self) -> bool:
        return any(stage.worker.is_busy for stage in self.stages)

    @property
    def is_unfinished(self) -> bool:
        """Whether it was stopped or ran out of time, where it could have gone on."""
        outcome, cv = self.search.latest, self.validation.latest
        if self.is_busy:
            return False
        if any(stage.is_stopped for stage in self.stages):
            return True
        is_proven = not outcome or (outcome.subsets.is_proven and (not cv or cv.is_proven))
        return not is_proven and outcome is not None and fits_in_memory(outcome.pool)

    def follow(self, snapshot: Snapshot, model: Model, forced: frozenset[str]) -> None:
        """`model` has the terms to search among."""
        terms = tuple(k for k, term in enumerate(model.terms) if term_label(term) in forced)
        # Earlier results stay on screen until new ones come, but only those for the same terms.
        if (model.formula, terms) != self._subject:
            self.validation.forget()
            if model.formula != self._subject[0]:
                self.search.forget()
            self._subject = model.formula, terms
        self.is_preselected = model.is_selected
        self._ask_for_pool(snapshot, model)
        pooled = self.pooling.latest if self.pooling.is_current else None
        self.is_behind = pooled is None or snapshot.is_moving
        if pooled is None:
            for stage in (self.search, self.validation):
                stage.ask("nothing yet", lambda _: (), is_quick=True)
            return
        is_live = len(model.terms) - len(terms) <= LIVE_TERMS
        is_live &= len(pooled.fit.coef) <= LIVE_COLUMNS
        key = pooled, terms, self._seconds
        if not snapshot.is_moving:
            self._live = None
            self.search.ask(key, partial(_search, *key), is_live)
            if self.is_preselected:
                self.validation.forget()
            else:
                self.validation.ask(key, partial(_validate, *key))
        elif is_live and (moved := self._moved(pooled, snapshot)):
            self.is_behind = False
            work = partial(_search, moved, terms, None, earlier=self.search.latest)
            self.search.ask((key, snapshot.drag), work, True)

    def stop(self) -> None:
        for stage in self.stages:
            stage.stop()

    def go_on(self) -> None:
        """Starts again whatever did not finish, and this time without a limit."""
        self._seconds = None
        for stage in self.stages:
            if stage.is_stopped:
                stage.forget()

    def forget(self) -> None:
        self._document, self._live, self._seconds = None, None, TIME_LIMIT
        for stage in self.stages:
            stage.forget()

    def _ask_for_pool(self, snapshot: Snapshot, model: Model) -> None:
        """Choosing a candidate changes the document, but not the pool: the search goes on."""
        study = snapshot.study
        document = study.document.with_model(model)
        if not (self._document and document.is_fitted_like(self._document)):
            self._document, self._version, self._seconds = document, object(), TIME_LIMIT
        if is_on_screen := model.formula == study.document.model.formula:
            is_quick = study.fit is not None and (model.weights is None or is_small(study.fit))
        else:
            is_quick = document.cells <= 10 * LIVE_CELLS

        def work(progress: Progress) -> Iterator[Pooled]:
            pool = study if is_on_screen else Study.of(document, progress)
            fit = pool.require_fit()
            yield Pooled(pool, fit, Likelihood.of(fit))

        self.pooling.ask(self._version, work, is_quick)

    def _moved(self, pooled: Pooled, snapshot: Snapshot) -> Pooled | None:
        """The pool as a drag has it. None if that would take a pass over many rows."""
        drag, on_screen = snapshot.drag, snapshot.study.observations
        if drag is None or on_screen is None:
            return pooled

        def edit(batch: Batch) -> Values:
            return drag.edit(on_screen.batch(batch.rows))

        move = pooled.study.with_consequences(edit)
        if pooled.fit.model.formula == on_screen.design.model.formula:
            fit: Fit | None = drag.fit
        elif drag.is_whole and pooled.fit.n > LIVE_CELLS:
            fit = None
        else:
            fit = self._live_fit(pooled, drag, snapshot.selection).moved(move)
        likelihood = pooled.likelihood.moved(pooled.fit.observations, snapshot.held, move)
        return Pooled(pooled.study, fit, likelihood) if fit else None

    def _live_fit(self, pooled: Pooled, drag: Drag, selection: Rows) -> LiveFit:
        rows = pooled.fit.observations.rows if drag.is_whole else selection
        if not (self._live and self._live[0] is pooled and self._live[1] is rows):
            self._live = pooled, rows, LiveFit(pooled.fit, rows)
        return self._live[2]


def _search(
    pooled: Pooled,
    forced: tuple[int, ...],
    seconds: float | None,
    progress: Progress,
    earlier: Outcome | None = None,
) -> Iterator[Outcome]:
    fit = pooled.fit
    if earlier and earlier.pooled.fit.design is fit.design and earlier.pool.forced == set(forced):
        pool = earlier.pool.on(fit.solution.factor, fit.n)
    else:
        pool = Pool(fit, forced)
    dots = every_subset(pool) if len(pool.free) <= DOTTED_TERMS else None
    for found in search(pool, seconds):
        progress(found.progress)
        yield Outcome(pooled, pool, found, dots)


def _validate(
    pooled: Pooled, forced: tuple[int, ...], seconds: float | None, progress: Progress
) -> Iterator[Validation]:
    """A hard problem is first validated with greedy subsets, to have something to show."""
    pool = Pool(pooled.fit, forced)
    if len(pool.free) > 2 * LIVE_TERMS or is_hard(pool):
        yield validate(pooled.fit, pool, seconds, is_greedy=True, progress=progress)
    yield validate(pooled.fit, pool, seconds, progress=progress)
