"""Asks what a figure is to show, and how large it is to be."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QSizeF, Qt
from PySide6.QtWidgets import QDialog, QDoubleSpinBox, QFormLayout, QWidget

from linexplorer.errors import InputError
from linexplorer_app.controls.basic import Choice, button, configured, label, row
from linexplorer_app.figures.size import PIXELS_PER, ZOOMS, Size

Use = Callable[[str, Size], bool]
"""Gets what was chosen, and says whether it is done with."""


class FigureDialog(QDialog):
    """`subjects` are what can be drawn, each with the size that it has on screen."""

    def __init__(
        self,
        parent: QWidget,
        subjects: Mapping[str, QSizeF],
        size: Size | None,
        save: Use,
        copy: Use,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Figure")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._subjects, self._unit = subjects, size.unit if size else "cm"
        self.subject = Choice("What the figure shows", lambda _: self._take_size_from_screen())
        self.subject.offer(list(subjects), next(iter(subjects)))
        self.unit = Choice("Unit", self._convert)
        self.unit.offer(list(PIXELS_PER), self._unit)
        self.sides = self._number("Width"), self._number("Height")
        self.zoom = self._number("Size of type, lines and points")
        self.zoom.setRange(*(100 * zoom for zoom in ZOOMS))
        configured(self.zoom, decimals=0, singleStep=25, suffix=" %")
        self.outcome = label(role="aside", wrap=True)
        self.save = button("Save…", lambda: self._use(save))
        self.copy = button("Copy", lambda: self._use(copy))
        self.save.setToolTip("As PNG, SVG or PDF")
        self.copy.setToolTip("To the clipboard, as an image")
        self.save.setDefault(True)
        self._lay_out()
        self.zoom.setValue(100 * (size.zoom if size else 1))
        self._show_sides(*size.pixels) if size else self._take_size_from_screen()
        for field in (*self.sides, self.zoom):
            field.valueChanged.connect(self._check)
        self.open()

    @property
    def chosen(self) -> Size:
        width, height = (side.value() for side in self.sides)
        return Size(width, height, self._unit, self.zoom.value() / 100)

    def _number(self, name: str) -> QDoubleSpinBox:
        field = configured(QDoubleSpinBox(), accessibleName=name, toolTip=name, maximum=99_999)
        field.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        return field

    def _lay_out(self) -> None:
        form = QFormLayout(self)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.FieldsStayAtSizeHint)
        form.addRow("Show", self.subject)
        form.addRow("Size", row(self.sides[0], label("×"), self.sides[1], self.unit))
        form.addRow("Type and points", self.zoom)
        form.addRow(self.outcome)
        form.addRow(row(QWidget(), button("Cancel", self.reject), self.copy, self.save, stretch=0))

    def _take_size_from_screen(self) -> None:
        size = self._subjects[self.subject.currentText()] * (self.zoom.value() / 100)
        self._show_sides(size.width(), size.height())

    def _convert(self, unit: str) -> None:
        pixels = [side.value() * PIXELS_PER[self._unit] for side in self.sides]
        self._unit = unit
        self._show_sides(*pixels)

    def _show_sides(self, *pixels: float) -> None:
        for side, length in zip(self.sides, pixels, strict=True):
            side.setDecimals(0 if self._unit == "px" else 2)
            side.setValue(length / PIXELS_PER[self._unit])
        self._check()

    def _check(self) -> None:
        try:
            width, height = self.chosen.dots
            text, is_usable = f"On white. As an image, {width:,} × {height:,} pixels.", True
        except InputError as error:
            text, is_usable = str(error), False
        self.outcome.setText(text)
        for each in (self.save, self.copy):
            each.setEnabled(is_usable)

    def _use(self, use: Use) -> None:
        if use(self.subject.currentText(), self.chosen):
            self.accept()
