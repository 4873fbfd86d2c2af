"""Says that an unexpected error has happened, keeps the work, and gives the details to copy."""

import platform
from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication

from linexplorer_app.controls import faults
from linexplorer_app.controls.notice import Notice, show_text
from linexplorer_app.state.recovery import Recovery
from linexplorer_app.state.workspace import Workspace

SENTENCE = "linexplorer met an unexpected error. Your work is still here, and you can go on."
MOST_KEPT = 10
LIBRARIES = "linexplorer", "PySide6-Essentials", "numpy", "scipy", "polars"


class Apology(Notice):
    def __init__(self, workspace: Workspace, recoveries: Sequence[Recovery]) -> None:
        super().__init__()
        self._workspace, self._recoveries = workspace, recoveries
        self._tracebacks: list[str] = []
        # Queued, since the error may have come in the middle of painting.
        faults.faults().met.connect(self._note, Qt.ConnectionType.QueuedConnection)
        workspace.changed.connect(lambda _: faults.watch())
        faults.watch()

    @property
    def details(self) -> str:
        from importlib.metadata import distributions

        found = (each for name in LIBRARIES for each in distributions(name=name))
        versions = [f"{each.name} {each.version}" for each in found]
        about = [
            *dict.fromkeys(versions),
            f"Python {platform.python_version()}",
            platform.platform(),
        ]
        return "\n".join([", ".join(about), "", *self._tracebacks])

    def _note(self, traceback: str) -> None:
        if traceback not in self._tracebacks:  # the first is kept: it may have caused the others
            self._tracebacks[MOST_KEPT - 1 :] = [traceback]
        if self.window().isVisible():
            self._appear()
            for recovery in self._recoveries:
                recovery.write()

    def _appear(self) -> None:
        """Not in the middle of a drag, or the views would shift under the mouse."""
        if self._workspace.snapshot.is_moving and QGuiApplication.mouseButtons():
            QTimer.singleShot(200, self, self._appear)
        else:
            self.say(SENTENCE, [("Details…", self._show_details), ("Copy the details", self._copy)])

    def _show_details(self) -> None:
        show_text(self, "Details of the error", self.details)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.details)
        self._workspace.remarked.emit("Copied the details of the error")
