"""How to read a file, with a live preview."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from linexplorer.data.reading import ReadOptions
from linexplorer.data.reading.options import DATE_ORDERS, TYPES
from linexplorer.data.table import Table
from linexplorer.document.source import Origin, Source
from linexplorer.errors import expected
from linexplorer.wording import count
from linexplorer_app.controls.basic import RIGHT, Choice, label
from linexplorer_app.controls.progress import WorkIndicator
from linexplorer_app.state.worker import Worker

AUTOMATIC = "automatic"
PREVIEW_ROWS, PREVIEW_COLUMNS = 60, 100
Button = QDialogButtonBox.StandardButton

FIELDS: dict[str, tuple[str, str | tuple[str, ...]]] = {
    # option: (its label, what to choose from or an example of what to type)
    "sheet": ("Sheet", ()),
    "range": ("Range", "such as B3:F40"),
    "header_row": ("Header row", "0 for none"),
    "last_row": ("Last row", "as numbered in the file"),
    "separator": ("Separator", ("comma", "semicolon", "tab", "space", "pipe")),
    "decimal": ("Decimal mark", ("point", "comma")),
    "date_order": ("Date order", tuple(DATE_ORDERS.values())),
    "encoding": ("Encoding", ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "gbk", "shift_jis")),
    "missing": ("Missing codes", "such as -999, absent"),
}
DATE_CODES = {words: code for code, words in DATE_ORDERS.items()}


class ImportDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        origin: Origin,
        options: Mapping[str, Any],
        use: Callable[[dict[str, Any]], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Import {origin.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(940, 520)
        self.worker = Worker(self)
        self.fields: dict[str, Choice | QLineEdit] = {}
        self._origin, self._use = origin, use
        self._types = ReadOptions.named(options).column_types
        self._pause = QTimer(self, singleShot=True, interval=250)
        self._pause.timeout.connect(self._read)
        self.notes, self.preview = label(wrap=True), QTableWidget()
        self.preview.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.preview.verticalHeader().setDefaultSectionSize(24)
        self.preview.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.buttons = QDialogButtonBox(Button.Ok | Button.Cancel, self)
        self.buttons.accepted.connect(self._confirm)
        self.buttons.rejected.connect(self.reject)
        self.finished.connect(self._stop)

        self._form = QFormLayout()
        for name, (title, offered) in FIELDS.items():
            text = "" if options.get(name) is None else str(options[name])
            text = DATE_ORDERS.get(text, text) if name == "date_order" else text
            self.fields[name] = field = self._field(name, offered, text)
            field.setFixedWidth(170)
            self._form.addRow(title, field)
        beside, right = QHBoxLayout(self), QVBoxLayout()
        for widget in (
            self.notes,
            self.preview,
            WorkIndicator(self.worker, self.worker.cancel),
            self.buttons,
        ):
            right.addWidget(widget)
        beside.setSpacing(14)
        beside.addLayout(self._form)
        beside.addLayout(right, 1)
        self._read()
        self.open()

    def options(self) -> dict[str, Any]:
        texts = {
            k: f.text() if isinstance(f, QLineEdit) else f.currentText()
            for k, f in self.fields.items()
        }
        texts["date_order"] = DATE_CODES.get(texts["date_order"], "")
        texts["types"] = ",".join(f"{name}={kind}" for name, kind in self._types.items())
        chosen: dict[str, Any] = {
            k: text for k, text in texts.items() if text.strip() not in ("", AUTOMATIC)
        }
        for name in {"header_row", "last_row"} & set(chosen):
            chosen[name] = int(chosen[name]) if chosen[name].strip().isdecimal() else chosen[name]
        return chosen

    def _field(self, name: str, offered: str | tuple[str, ...], text: str) -> Choice | QLineEdit:
        if isinstance(offered, str):
            field = QLineEdit(text, placeholderText=offered)
            field.textEdited.connect(partial(self._changed, name))
            return field
        choice = Choice(FIELDS[name][0], partial(self._changed, name))
        if name in ("sheet", "separator", "encoding"):  # sheets are only listed once one is read
            choice.allow_typing()
            if typed := choice.lineEdit():
                typed.textEdited.connect(partial(self._changed, name))
        choice.offer([AUTOMATIC, *offered], text or AUTOMATIC)
        return choice

    def _changed(self, name: str, *_: object) -> None:
        if self.isVisible() and name in ("sheet", "range", "header_row", "separator"):
            self._types = {}  # the columns that they named may be gone
        self._pause.start()

    def _set_type(self, name: str, kind: str) -> None:
        self._types[name] = kind
        self._pause.start()

    def _read(self) -> None:
        self._pause.stop()
        self.worker.run(partial(self._origin.read, self.options()), self._show, self._fail)

    def _show(self, source: Source) -> None:
        table = source.table
        questions = (table.column(name).question for name in table.columns)
        remarks = [*table.notes, *(question.text.rstrip(".") for question in questions if question)]
        size = f"{count(len(table), 'row')}, {count(len(table.columns), 'column')}"
        self.notes.setText(". ".join([size, *remarks[:8]]) + ".")
        self.buttons.button(Button.Ok).setEnabled(True)
        if isinstance(sheets := self.fields["sheet"], Choice):
            sheets.offer([AUTOMATIC, *table.sheets], sheets.currentText())
            self._form.setRowVisible(sheets, bool(table.sheets))
        for name in ("separator", "encoding"):
            self._form.setRowVisible(self.fields[name], not table.sheets)
        self._fill(table.head(PREVIEW_ROWS))

    def _fill(self, table: Table) -> None:
        names = table.columns[:PREVIEW_COLUMNS]
        self.preview.clear()
        self.preview.setRowCount(len(table) + 1)
        self.preview.setColumnCount(len(names))
        self.preview.setHorizontalHeaderLabels(names)
        self.preview.setVerticalHeaderLabels(["", *map(str, range(1, len(table) + 1))])
        for j, name in enumerate(names):
            column, kind = (
                table.column(name),
                Choice("The column's type", partial(self._set_type, name)),
            )
            kind.offer(TYPES, column.kind)
            self.preview.setCellWidget(0, j, kind)
            for i, value in enumerate(column.values):
                stray = f"({column.strays[i]})" if i in column.strays else ""
                item = QTableWidgetItem(stray if stray or np.isnan(value) else column.spell(value))
                if column.is_numeric:
                    item.setTextAlignment(RIGHT)
                self.preview.setItem(i + 1, j, item)
            self.preview.resizeColumnToContents(j)
            self.preview.setColumnWidth(j, min(max(self.preview.columnWidth(j) + 12, 96), 240))

    def _fail(self, error: Exception) -> None:
        self.notes.setText(_with_labels(str(expected(error))))
        self.preview.setRowCount(0)
        self.preview.setColumnCount(0)
        self._types = {}  # their drop-downs are gone, so a bad one could never be taken back
        self.buttons.button(Button.Ok).setEnabled(False)

    def _confirm(self) -> None:
        options = self.options()
        self.accept()
        self._use(options)

    def _stop(self) -> None:
        self._pause.stop()
        self.worker.cancel()
        self.worker.wait()


def _with_labels(message: str) -> str:
    """The reader names an option as the command line does; here it has a label."""
    labels = {f"--{name.replace('_', '-')}": f"“{title}”" for name, (title, _) in FIELDS.items()}
    return re.sub(r"--[a-z-]+", lambda flag: labels.get(flag[0], flag[0]), message)
