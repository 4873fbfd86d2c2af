"""Keeps a copy of unsaved work, and finds the copies that a crash has left behind.

Each window has a file of its own, and holds a lock on it. A lock dies with its process, so a file
whose lock can be taken belongs to no living window.
"""

import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from linexplorer.lessons.lesson import SUFFIX
from linexplorer.progress import Progress
from linexplorer_app.state.agenda import Agenda
from linexplorer_app.state.home import home
from linexplorer_app.state.worker import Worker

Write = Callable[[Path, Progress], None]


class Copy:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # age alone never makes it stale

    def claim(self) -> bool:
        lock = self._lock
        # A power cut can leave the lock empty, and its process id can be reused. Qt then takes it
        # for live, but only the lock of a living window resists being removed.
        return (
            lock.isLocked() or lock.tryLock(0) or (lock.removeStaleLockFile() and lock.tryLock(0))
        )

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        with suppress(OSError):
            for path in (self.path, *self.path.parent.glob(f".{self.path.name}.*.part")):
                path.unlink(missing_ok=True)
        self.release()


def orphan() -> Copy | None:
    """The latest copy that no window owns. It is claimed, so that no other window offers it too."""
    with suppress(OSError):
        copies = (path for path in home().glob("unsaved-*") if path.suffix in (".linx", SUFFIX))
        paths = sorted(copies, key=lambda path: -path.stat().st_mtime)
        return next((copy for copy in map(Copy, paths) if copy.claim()), None)
    return None


class Recovery(QObject):
    failed = Signal(str)

    def __init__(
        self, parent: QObject, agenda: Agenda, suffix: str, unsaved: Callable[[], Write | None]
    ) -> None:
        """`unsaved` gives a function that writes the work as it now is, if there is any."""
        super().__init__(parent)
        self.worker = Worker(self)
        self._agenda, self._suffix, self._unsaved = agenda, suffix, unsaved
        self._copy: Copy | None = None
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._write_when_free)

    def schedule(self, milliseconds: int) -> None:
        """Soon, but not at every step of a quick run of edits."""
        if not self._pause.isActive():
            self._pause.start(milliseconds)

    def adopt(self, copy: Copy) -> None:
        self.discard()
        self._copy = copy

    def discard(self) -> None:
        self._pause.stop()
        self.worker.cancel()
        self.worker.wait()
        if self._copy:
            self._copy.discard()
            self._copy = None

    def write_now(self) -> None:
        """For when the program ends without having asked."""
        self.write()
        self.worker.wait()
        if self._copy:
            self._copy.release()

    def write(self) -> None:
        """In the background."""
        self._pause.stop()
        if (write := self._unsaved()) is None:
            return
        self._copy = copy = self._copy or Copy(home() / f"unsaved-{uuid.uuid4().hex}{self._suffix}")
        copy.claim()
        self.worker.run(
            partial(write, copy.path),
            lambda _: None,
            lambda error: self.failed.emit(f"No copy is being kept for recovery. {error}"),
            interrupt=False,
        )

    def _write_when_free(self) -> None:
        """Describing the screen would first do all that is on the agenda, at once."""
        self.schedule(50) if self._agenda.is_busy else self.write()
