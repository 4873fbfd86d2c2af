"""Shows how far a worker has come, with a way to stop it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from PySide6.QtCore import QCoreApplication, QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QProgressDialog, QWidget

from linexplorer.progress import Cancelled, Progress
from linexplorer_app.controls.basic import button, configured, row
from linexplorer_app.state.worker import Worker

PATIENCE = 100  # milliseconds for which input waits, before a dialog takes it
Events = QEventLoop.ProcessEventsFlag


class WorkIndicator(QWidget):
    """Work that is over within one tick never shows it."""

    def __init__(self, worker: Worker, cancel: Callable[[], None], stop_tip: str = "") -> None:
        """With `stop_tip` the button says Stop, for work that keeps what it has so far."""
        super().__init__(visible=False)
        self._worker = worker
        self.bar = configured(QProgressBar(textVisible=False), maximumWidth=160)
        self.cancel = button("Stop" if stop_tip else "Cancel", cancel)
        self.cancel.setToolTip(stop_tip)
        self.setLayout(layout := row(self.bar, self.cancel))
        layout.setContentsMargins(0, 0, 6, 0)
        self._ticker = QTimer(self, interval=120)
        self._ticker.timeout.connect(self._tick)
        worker.busy_changed.connect(self._busy_changed)

    def _busy_changed(self, is_busy: bool) -> None:
        if not is_busy:
            self._ticker.stop()
            self.hide()
        elif not self._ticker.isActive():
            self._ticker.start()

    def _tick(self) -> None:
        self.bar.setValue(round(100 * self._worker.share_done))
        self.show()


@contextmanager
def waiting(window: QWidget, text: str) -> Iterator[Progress]:
    """For work that needs the main thread. If it is slow, Cancel offers to leave the block."""
    dialog = QProgressDialog(text, "Cancel", 0, 100, window)
    dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
    dialog.setMinimumDuration(PATIENCE)
    dialog.setValue(0)

    def progress(share: float) -> None:
        dialog.setValue(min(round(100 * share), 99))
        QCoreApplication.processEvents(
            Events.AllEvents if dialog.isVisible() else Events.ExcludeUserInputEvents
        )
        if dialog.wasCanceled() or not window.isVisible():
            raise Cancelled

    try:
        with suppress(Cancelled):
            yield progress
    finally:
        dialog.reset()
        dialog.deleteLater()
