"""The current state, and its only writer."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from linexplorer.document.cells import with_cells
from linexplorer.document.document import Document
from linexplorer.document.history import History, Step
from linexplorer.document.study import Study
from linexplorer.errors import AmbiguousInput, InputError, expected
from linexplorer.fitting.fit import Fit, lagging_behind, refit
from linexplorer.fitting.live import LiveFit
from linexplorer.fitting.methods import LIVE_COLUMNS, is_live
from linexplorer.model.observations import Move
from linexplorer.progress import Progress, unwatched
from linexplorer.regression import Regression
from linexplorer_app.state.agenda import Agenda
from linexplorer_app.state.snapshot import Drag, Snapshot
from linexplorer_app.state.worker import Motion, Worker

INSTANT_CELLS = 4_500_000  # up to here, refitting takes too little time to go to the background
INSTANT_ROBUST_CELLS = 30_000
INSTANT_VALIDATED_COLUMNS = 20

T = TypeVar("T")
Then = Callable[[], None] | None
Refused = Callable[[InputError], None]


@dataclass(eq=False)
class _Slide:
    before: History
    has_asked: bool = False


class Workspace(QObject):
    changed = Signal(Snapshot)
    """At most once for each turn of the event loop."""
    overtaken = Signal()
    """A study has come that no slide asked for, so what was begun on the last one has to end."""
    refused = Signal(InputError)
    remarked = Signal(str)
    """For what is worth saying but not worth a banner, which would shift the views."""

    def __init__(self, parent: QObject, start: Document | Study) -> None:
        super().__init__(parent)
        self.worker, self._chaser = Worker(self), Worker(self)
        self.agenda = Agenda(self)
        self.snapshot = Snapshot(
            start if isinstance(start, Study) else _worked_out(start, unwatched)
        )
        self.history = self._shown = History((Step("", self.snapshot.study.document),))
        self._slide: _Slide | None = None
        self._live: LiveFit | None = None
        self._frame = QTimer(self, singleShot=True, interval=0)
        self._frame.timeout.connect(self._publish)
        self._frame.start()

    @property
    def document(self) -> Document:
        """The latest that was asked for; until it is fitted, the screen shows an earlier one."""
        return self._base.document

    @property
    def _base(self) -> History:
        return self._slide.before if self._slide else self.history

    def set(self, **changes: Any) -> None:
        """Changes fields of the snapshot that undo does not cover, such as the selection."""
        self.snapshot = replace(self.snapshot, **changes)
        Motion.note(self.snapshot.is_moving)
        self._frame.start()

    def flush(self) -> None:
        """Brings the views up to date now."""
        if self._frame.isActive():
            self._frame.stop()
            self._publish()

    def commit(self, label: str, document: Document, must_fit: Refused | None = None) -> None:
        """One undo step. With `must_fit`, a document with no fit is refused, and it is told why."""
        self._go(self._base.after(label, document), must_fit)

    def load(
        self,
        label: str,
        make: Callable[[Progress], Document],
        is_slow: bool = True,
        refused: Refused | None = None,
    ) -> None:
        """`commit` for a document that has yet to be read or generated."""
        base = self._base
        self._run(lambda progress: (base.after(label, make(progress)), None), is_slow, refused)

    def start(
        self,
        make: Callable[[Progress], tuple[Document, T]],
        started: Callable[[T], None],
        is_slow: bool,
        refused: Refused | None,
        label: str = "",
    ) -> None:
        """Another document. `started` gets what `make` gave beside it.

        It has a history of its own, unless there is a `label` for it as an undo step.
        """
        base = self._base

        def begin(progress: Progress) -> tuple[History, Callable[[], None]]:
            document, extra = make(progress)
            history = base.after(label, document) if label else History((Step("", document),))
            return history, partial(started, extra)

        self._run(begin, is_slow, refused, is_own=False)

    def undo(self) -> None:
        if self.worker.is_busy or self.snapshot.drag:
            self.cancel()
        elif self.history.undo_label is not None:
            self._go(self.history.undone())

    def redo(self) -> None:
        if self.history.redo_label is not None and not self.snapshot.is_moving:
            self._go(self.history.redone())

    def cancel(self) -> None:
        """Drops the drag in progress, and any change that is still being worked out."""
        self.worker.cancel()
        self._chaser.cancel()
        self.history, self._live = self._shown, None
        self.set(drag=None)

    def begin_slide(self) -> None:
        """Until `end_slide`, each commit replaces the last, so that they make one undo step."""
        self._slide = _Slide(self.history)
        self.set(is_sliding=True)

    def end_slide(self, keep: bool = True) -> None:
        slide, self._slide = self._slide, None
        self.set(is_sliding=False)
        if slide and not keep:
            self._go(slide.before) if slide.has_asked else self.set(drag=None)

    def drag(self, move: Move) -> None:
        """Shows the selected rows moved. A move to where the model is undefined is ignored."""
        study = self.snapshot.study
        drag = Drag(move, study.with_consequences(move), None)
        if study.fit is None:
            self.set(drag=drag)
            return
        self._live = self._live or LiveFit(study.fit, self.snapshot.selection)
        if moved := self._live.moved(drag.move):
            self.set(drag=replace(drag, fit=Regression.of(self._by_the_method(moved))))

    def drop(self) -> None:
        snapshot, self._live = self.snapshot, None
        self._chaser.cancel()
        study = snapshot.study
        if not (snapshot.drag and study.observations):
            return
        rows = study.observations.rows if snapshot.drag.is_whole else snapshot.selection
        batch = study.observations.batch(rows)
        new = snapshot.drag.edit(batch)
        values = {k: np.where(np.isfinite(v), v, batch.values[k]) for k, v in new.items()}
        if all(np.array_equal(v, batch.values[k], equal_nan=True) for k, v in values.items()):
            self.set(drag=None)
        else:
            self.commit("move", with_cells(self.document, study.table.ids_of(rows), values))

    def _by_the_method(self, moved: Fit) -> Fit:
        """Where a frame is too short for it, the method catches up in the background."""
        earlier = self.snapshot.fit
        assert earlier
        method = earlier.model.method
        if is_live(moved, method):
            return refit(moved, method, earlier)

        def chase(progress: Progress) -> Regression:
            fit = Regression.of(refit(moved, method, earlier, progress))
            _ = fit.inference
            return fit

        self._chaser.run(chase, self._catch_up, self._refuse, interrupt=False)
        return lagging_behind(moved, earlier)

    def _catch_up(self, fit: Fit) -> None:
        if (drag := self.snapshot.drag) and drag.fit:
            now = drag.fit.ordinary
            fit = fit if fit.ordinary is now else lagging_behind(now, fit)
            self.set(drag=replace(drag, fit=Regression.of(fit)))

    def _refuse(self, error: Exception, refused: Refused | None = None) -> None:
        if isinstance(error, MemoryError):
            error = InputError("There is not enough memory for that.")
        (refused or self.refused.emit)(expected(error))

    def _go(self, history: History, must_fit: Refused | None = None) -> None:
        self.history = history
        self._run(lambda _: (history, None), False, must_fit, must_fit is not None)

    def _run(
        self,
        make: Callable[[Progress], tuple[History, Then]],
        is_slow: bool,
        refused: Refused | None,
        must_fit: bool = False,
        is_own: bool = True,
    ) -> None:
        """`is_own` is whether a slide that is going on can have asked for it."""
        shown, slide = self.snapshot.study, self._slide if is_own else None
        follows_its_own = bool(slide and slide.has_asked)
        if slide:
            slide.has_asked = True

        def finish(history: History, then: Then, progress: Progress) -> Callable[[], None]:
            study = _worked_out(history.document, progress, shown)
            if must_fit and study.problem and _is_the_models_fault(study):
                raise study.problem
            return partial(self._arrive, history.amended(study.document), study, then, slide)

        def deliver(arrive: Callable[[], None]) -> None:
            arrive()
            self.flush()  # before the next click, which would reach views of the last study

        def fail(error: Exception) -> None:
            self.history = self._shown
            self.set(drag=None)
            self._refuse(error, refused)

        def work(progress: Progress) -> Callable[[], None]:
            return finish(*(made or make(progress)), progress)

        try:
            made = None if is_slow else make(unwatched)
            if made is None or _is_slow(made[0].document, shown):
                self.worker.run(work, deliver, fail, not follows_its_own)
                return
            self.worker.cancel()
            arrive = work(unwatched)
        except Exception as error:
            self.worker.cancel()
            fail(error)
        else:
            arrive()

    def _arrive(self, history: History, study: Study, then: Then, slide: _Slide | None) -> None:
        self._chaser.cancel()
        self.history, self._shown, self._live = history, history, None
        old = self.snapshot.study
        ids = old.table.ids_of(self.snapshot.selection)
        is_same_data = old.document.source is study.document.source
        selection = study.table.rows_of(ids if is_same_data else ids[:0])
        self.set(study=study, drag=None, selection=selection, hover=None, weighed=None, trial=None)
        if slide is None or slide is not self._slide:
            self._slide = self._slide and _Slide(history)  # a slider may go on from here
            self.overtaken.emit()
        if then:
            then()
        if study.table.columns != old.table.columns:
            self.flush()  # no click may reach a control that names a column which is gone

    def _publish(self) -> None:
        self.changed.emit(self.snapshot)


def _is_the_models_fault(study: Study) -> bool:
    """A question is for the user to answer, and a table without rows fits no model at all."""
    return not isinstance(study.problem, AmbiguousInput) and len(study.table) > len(study.excluded)


def _is_slow(document: Document, shown: Study) -> bool:
    method, cells = document.model.method, document.cells
    if document.is_fitted_like(shown.document):
        return False
    if method.is_robust:
        return cells > INSTANT_ROBUST_CELLS
    columns = cells / max(len(document.source.table), 1)
    if method.is_penalised and method.penalty is None:
        return columns > INSTANT_VALIDATED_COLUMNS or cells > INSTANT_CELLS / 4
    if method.is_penalised and columns > 2 * LIVE_COLUMNS:
        return True
    return cells > INSTANT_CELLS and not shown.can_become(document)


def _worked_out(document: Document, progress: Progress, shown: Study | None = None) -> Study:
    """The study, with the slow parts that the views will ask for already done."""
    if shown and shown.can_become(document):
        study = shown.become(document, progress)
    else:
        study = Study.of(document, progress)
    if study.fit:
        rows = study.fit.observations
        _ = study.fit.inference, rows.typical, rows.ranges, rows.extreme_rows
    return study
