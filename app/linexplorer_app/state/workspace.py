"""The current state, and its only writer."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from linexplorer.document.cells import with_cells
from linexplorer.document.document import Document
from linexplorer.document.history import History, Step
from linexplorer.document.study import Study
from linexplorer.errors import AmbiguousInput, InputError
from linexplorer.fitting.live import LiveFit
from linexplorer.model.observations import Move
from linexplorer.progress import Progress, unwatched
from linexplorer.regression import Regression
from linexplorer_app.state.snapshot import Drag, Snapshot
from linexplorer_app.state.worker import Worker

INSTANT_CELLS = 4_500_000  # up to here, refitting takes too little time to go to the background

T = TypeVar("T")
Refused = Callable[[InputError], None]


class Workspace(QObject):
    changed = Signal(Snapshot)
    """At most once for each turn of the event loop."""
    refused = Signal(InputError)
    remarked = Signal(str)
    """For what is worth saying but not worth a banner, which would shift the views."""

    def __init__(self, parent: QObject, start: Document | Study) -> None:
        super().__init__(parent)
        self.worker = Worker(self)
        self.snapshot = Snapshot(
            start if isinstance(start, Study) else _worked_out(start, unwatched)
        )
        self.history = self._shown = History((Step("", self.snapshot.study.document),))
        self._before_slide: History | None = None
        self._live: LiveFit | None = None
        self._frame = QTimer(self, singleShot=True, interval=0)
        self._frame.timeout.connect(self._publish)
        self._frame.start()

    @property
    def document(self) -> Document:
        """The latest that was asked for; until it is fitted, the screen shows an earlier one."""
        return (self._before_slide or self.history).document

    def set(self, **changes: Any) -> None:
        """Changes fields of the snapshot that undo does not cover, such as the selection."""
        self.snapshot = replace(self.snapshot, **changes)
        self._frame.start()

    def flush(self) -> None:
        """Brings the views up to date now."""
        if self._frame.isActive():
            self._frame.stop()
            self._publish()

    def commit(self, label: str, document: Document, must_fit: Refused | None = None) -> None:
        """One undo step. With `must_fit`, a document with no fit is refused, and it is told why."""
        self._go((self._before_slide or self.history).after(label, document), must_fit)

    def load(
        self,
        label: str,
        make: Callable[[Progress], Document],
        is_slow: bool = True,
        refused: Refused | None = None,
    ) -> None:
        """`commit` for a document that has yet to be read or generated."""
        base = self._before_slide or self.history
        self._run(lambda progress: (base.after(label, make(progress)), None), is_slow, refused)

    def start(
        self,
        make: Callable[[Progress], tuple[Document, T]],
        started: Callable[[T], None],
        is_slow: bool,
        refused: Refused | None,
    ) -> None:
        """Another document with a history of its own. `started` gets what `make` gave beside it."""

        def fresh(progress: Progress) -> tuple[History, Callable[[], None]]:
            document, extra = make(progress)
            return History((Step("", document),)), partial(started, extra)

        self._run(fresh, is_slow, refused)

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
        self.history, self._live = self._shown, None
        self.set(drag=None)

    def begin_slide(self) -> None:
        """Until `end_slide`, each commit replaces the last, so that they make one undo step."""
        self._before_slide = self.history
        self.set(is_sliding=True)

    def end_slide(self, keep: bool = True) -> None:
        before, self._before_slide = self._before_slide, None
        self.set(is_sliding=False)
        if before and not keep:
            self._go(before)

    def drag(self, move: Move) -> None:
        """Shows the selected rows moved. A move to where the model is undefined is ignored."""
        study = self.snapshot.study
        drag = Drag(move, study.with_consequences(move), None)
        if study.fit is None:
            self.set(drag=drag)
            return
        self._live = self._live or LiveFit(study.fit, self.snapshot.selection)
        if moved := self._live.moved(drag.move):
            self.set(drag=replace(drag, fit=Regression.of(moved)))

    def drop(self) -> None:
        snapshot, self._live = self.snapshot, None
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

    def _go(self, history: History, must_fit: Refused | None = None) -> None:
        self.history, study = history, self.snapshot.study
        if history.document.is_fitted_like(study.document):
            self.worker.cancel()
            self._arrive(history, replace(study, document=history.document), None)
            return
        is_slow = history.document.cells > INSTANT_CELLS
        self._run(lambda _: (history, None), is_slow, must_fit, must_fit is not None)

    def _run(
        self,
        make: Callable[[Progress], tuple[History, Callable[[], None] | None]],
        is_slow: bool,
        refused: Refused | None,
        must_fit: bool = False,
    ) -> None:
        def work(progress: Progress) -> Callable[[], None]:
            history, then = make(progress)
            study = _worked_out(history.document, progress)
            if must_fit and study.problem and _is_the_models_fault(study):
                raise study.problem
            return partial(self._arrive, history.amended(study.document), study, then)

        def fail(error: Exception) -> None:
            self.history = self._shown
            self.set(drag=None)
            if isinstance(error, MemoryError):
                error = InputError("There is not enough memory for that.")
            if not isinstance(error, InputError):
                raise error
            (refused or self.refused.emit)(error)

        if is_slow:
            self.worker.run(work, lambda arrive: arrive(), fail, not self.snapshot.is_sliding)
            return
        self.worker.cancel()
        try:
            arrive = work(unwatched)
        except Exception as error:
            fail(error)
        else:
            arrive()

    def _arrive(self, history: History, study: Study, then: Callable[[], None] | None) -> None:
        self.history, self._shown, self._live = history, history, None
        old = self.snapshot.study
        ids = old.table.ids_of(self.snapshot.selection)
        is_same_data = old.document.source is study.document.source
        selection = study.table.rows_of(ids if is_same_data else ids[:0])
        self.set(study=study, drag=None, selection=selection, hover=None, weighed=None, trial=None)
        if then:
            then()

    def _publish(self) -> None:
        self.changed.emit(self.snapshot)


def _is_the_models_fault(study: Study) -> bool:
    """A question is for the user to answer, and a table without rows fits no model at all."""
    return not isinstance(study.problem, AmbiguousInput) and len(study.table) > len(study.excluded)


def _worked_out(document: Document, progress: Progress) -> Study:
    """The study, with the slow parts that the views will ask for already done."""
    study = Study.of(document, progress)
    if study.fit:
        _ = study.fit.inference, study.fit.observations.typical
    return study
