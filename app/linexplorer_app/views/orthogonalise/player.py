"""Back, Play and Next, and how far the present step has come."""

from collections.abc import Callable

from PySide6.QtCore import QEasingCurve, QSignalBlocker, Qt, QTimer, QVariantAnimation
from PySide6.QtWidgets import QSlider, QWidget

from linexplorer_app.controls.basic import action, configured, label, tool_button
from linexplorer_app.plot.drawing.words import Words

STEP_MILLISECONDS, PAUSE_MILLISECONDS = 1700, 1300
STILL = 0.25  # the share of a step in which one can look before anything moves


class Player:
    def __init__(self, view: QWidget, changed: Callable[[], None]) -> None:
        self.step, self.count, self.progress = 0, 1, 1.0
        self._changed = changed
        self.back = action(view, "Back", lambda: self.play(self.step - 1), "caret-left")
        self.next = action(view, "Next", lambda: self.play(self.step + 1), "caret-right")
        self.run = action(view, "Play", self._run, checked=False, tip="Play the steps from here")
        name = "The step"
        self.track = configured(
            QSlider(Qt.Orientation.Horizontal), accessibleName=name, toolTip=name
        )
        self.track.setPageStep(1)
        self.track.valueChanged.connect(self.play)
        self._place = label()
        buttons = map(tool_button, (self.back, self.run, self.next))
        self.widgets: list[QWidget] = [*buttons, self.track, self._place]
        self.animation = QVariantAnimation(view, startValue=0.0, endValue=1.0)
        self.animation.setDuration(STEP_MILLISECONDS)
        self.animation.valueChanged.connect(self._advance)
        self.pause = QTimer(view, singleShot=True, interval=PAUSE_MILLISECONDS)
        self.pause.timeout.connect(lambda: self.play(self.step + 1))
        self.animation.finished.connect(self._finished)

    def offer(self, count: int) -> None:
        """Brings the controls up to date."""
        self.count, self.step = count, min(self.step, count - 1)
        with QSignalBlocker(self.track):
            self.track.setRange(0, count - 1)
            self.track.setValue(self.step)
        self.back.setEnabled(self.step > 0)
        self.next.setEnabled(self.step < count - 1)
        self._place.setText(f"Step {self.step + 1} of {count}")
        self._place.setMinimumWidth(round(Words(f"Step {count} of {count}", "", 13).width) + 4)

    def play(self, step: int) -> None:
        self._halt()
        self.step, self.progress = min(max(step, 0), self.count - 1), 0.0
        self.animation.start()
        self._changed()

    def rest_at(self, step: int) -> None:
        self._halt()
        self.run.setChecked(False)
        self.step, self.progress = max(step, 0), 1.0

    def _halt(self) -> None:
        self.pause.stop()
        self.animation.stop()

    def _run(self) -> None:
        if self.run.isChecked():
            self.play(self.step if self.step < self.count - 1 else 0)
        else:
            self.pause.stop()

    def _advance(self, time: float) -> None:
        moving = max(time - STILL, 0) / (1 - STILL)
        self.progress = QEasingCurve(QEasingCurve.Type.InOutSine).valueForProgress(moving)
        self._changed()

    def _finished(self) -> None:
        if self.run.isChecked() and self.step < self.count - 1:
            self.pause.start()
        else:
            self.run.setChecked(False)
