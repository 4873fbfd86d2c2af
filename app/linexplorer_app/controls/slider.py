"""A slider with a name and a field to type the value in."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QSizePolicy, QSlider, QWidget

from linexplorer.errors import InputError
from linexplorer_app.controls.basic import Form, configured, label, tooltip


class Slides(Protocol):
    """Whoever makes one undo step of all that happens while the handle is held."""

    def begin_slide(self) -> None: ...

    def end_slide(self, keep: bool = True) -> None: ...


class _Track(QSlider):
    def __init__(self, slides: Slides | None) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._slides = slides
        if slides:
            self.sliderPressed.connect(slides.begin_slide)
            self.sliderReleased.connect(lambda: slides.end_slide())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.isSliderDown() and self._slides:
            self._slides.end_slide(keep=False)
            self.setEnabled(False)  # which makes it let go of the mouse
            self.setEnabled(True)
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past it must not change the data


class Slider(QWidget):
    """The handle stops at `stops`; any value can be typed. It tells only of the user's changes."""

    is_in_effect = True
    """Whether its value bears on what is drawn, so that a figure has to state it."""

    def __init__(
        self,
        name: str,
        stops: Sequence[float],
        changed: Callable[[float], object],
        slides: Slides | None = None,
        write: Callable[[float], str] = "{:g}".format,
        read: Callable[[str], float] = lambda text: float(text.replace("−", "-")),
        is_stacked: bool = False,
    ) -> None:
        super().__init__()
        self._changed, self._write, self._read = changed, write, read
        self._value = stops[0]
        self._widths: dict[QWidget, int] = {}
        self.name = label(name)
        self.field = configured(QLineEdit(), objectName="value", accessibleName=name)
        self.field.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.field.editingFinished.connect(self._typed)
        self.field.returnPressed.connect(self.field.clearFocus)  # so that Undo is the window's
        self.track = _Track(slides)
        self.track.setAccessibleName(name)
        self.set_stops(stops)
        self.track.valueChanged.connect(lambda stop: self._tell(float(self._stops[stop])))
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.name, 0, 0)
        layout.addWidget(self.field, 0, 2)
        if is_stacked:
            self.name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            self._widths = {self.field: 72}
            layout.setColumnStretch(0, 1)
            self.setToolTip(tooltip(name))
            layout.addWidget(self.track, 1, 0, 1, 3)
        else:
            self._widths = {
                self.name: Form.LABEL_WIDTH + 6,
                self.field: 44 + 24 * (max(stops) >= 1e5),
            }
            layout.addWidget(self.track, 0, 1)
        self._follow_font()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._follow_font()

    def set_widths(self, name: int, field: int) -> None:
        """In pixels at the usual size of type."""
        self._widths = {self.name: name, self.field: field}
        self._follow_font()

    def set_stops(self, stops: Sequence[float]) -> None:
        self._stops = np.array(stops)
        with QSignalBlocker(self.track):
            self.track.setRange(0, len(stops) - 1)
        self.track.setPageStep(max(len(stops) // 10, 1))

    def show_value(self, value: float) -> None:
        if self.track.isSliderDown():
            return
        self._value = value
        if not self.field.isModified():
            self.field.setText(self._write(value))
            self.field.setCursorPosition(0)
        with QSignalBlocker(self.track):
            self.track.setValue(int(np.abs(self._stops - value).argmin()))

    def _follow_font(self) -> None:
        for widget, width in self._widths.items():
            widget.setFixedWidth(width * max(self.font().pixelSize(), 12) // 12)

    def _tell(self, value: float) -> None:
        self.field.setText(self._write(value))
        self._changed(value)

    def _typed(self) -> None:
        if not self.field.isModified():
            return
        try:
            value = self._read(self.field.text())
        except (ValueError, InputError):
            value = np.nan
        self.field.setText(self._write(self._value))
        if np.isfinite(value):
            self._changed(value)


def percent(share: float) -> str:
    return f"{100 * share:g}%"


def read_percent(text: str) -> float:
    return float(text.strip("% ")) / 100
