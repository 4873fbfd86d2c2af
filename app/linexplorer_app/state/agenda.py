"""Work that needs the main thread, and is too long to do at once."""

from collections import deque
from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget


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


class LatePaint(QObject):
    """Qt paints straight after the work that calls for it. This lets input in between the two."""

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self._widget = widget
        self._turn = QTimer(self, singleShot=True, interval=0)
        self._turn.timeout.connect(self._paint)

    def hold(self) -> None:
        """The window's next paint waits for the input and the timers that are due."""
        self._widget.window().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if is_paint := event.type() == QEvent.Type.UpdateRequest:
            self._turn.start()
        return is_paint

    def _paint(self) -> None:
        (window := self._widget.window()).removeEventFilter(self)
        QCoreApplication.sendEvent(window, QEvent(QEvent.Type.UpdateRequest))
