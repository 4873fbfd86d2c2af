"""Work that needs the main thread, and is too long to do at once."""

from collections import deque
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer


class Agenda(QObject):
    """Takes one step in each turn of the event loop, so that the window answers between them."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._steps: deque[Callable[[], object]] = deque()
        self._is_in_step = False
        self._turn = QTimer(self, singleShot=True, interval=0)
        self._turn.timeout.connect(self._take_step)

    @property
    def is_busy(self) -> bool:
        return bool(self._steps)

    def add(self, *steps: Callable[[], object]) -> None:
        self._steps.extend(steps)
        self._turn.start()

    def finish(self) -> None:
        """For whatever must not overtake them. Nor do they overtake a step that calls this."""
        while self._steps and not self._is_in_step:
            self._take_step()

    def _take_step(self) -> None:
        if self._steps:
            self._is_in_step = True
            try:
                self._steps.popleft()()
            finally:
                self._is_in_step = False
                self._turn.start()
