"""The grid of cells: selecting, typing, copying and pasting."""

import csv
import io
from collections.abc import Mapping, Sequence
from itertools import zip_longest

import numpy as np
from PySide6.QtCore import QEvent, QItemSelection, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableView

from linexplorer.arrays import NO_ROWS, Rows
from linexplorer.document import cells
from linexplorer.document.document import Document
from linexplorer.errors import InputError
from linexplorer.export.cells import as_text
from linexplorer.wording import count
from linexplorer_app.sheet.model import SheetModel
from linexplorer_app.sheet.painting import CellPainter, Header
from linexplorer_app.state import commands
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace

MOST_COPIED = 500_000  # cells
Key = QKeySequence.StandardKey


class Grid(QTableView):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._own_selection = NO_ROWS
        self.sheet = SheetModel(self, workspace.snapshot)
        self.setHorizontalHeader(Header(self, self.sheet))
        self.setModel(self.sheet)
        self.setItemDelegate(CellPainter(self, self.sheet))
        self.setAccessibleName("Data sheet")
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        side = self.verticalHeader()
        side.setMinimumSectionSize(22)
        side.setDefaultSectionSize(22)
        side.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        side.setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        for header in (side, self.horizontalHeader()):
            header.setHighlightSections(False)  # it would ask about every selected cell
        # A press on a name sorts; selecting a million cells with it would only cost time.
        self.horizontalHeader().sectionPressed.disconnect()
        self.horizontalHeader().sectionEntered.disconnect()
        self.horizontalHeader().sectionClicked.connect(self._sort)
        self.sheet.typed.connect(self._typed, Qt.ConnectionType.QueuedConnection)
        self.selectionModel().selectionChanged.connect(self._selected)

    def present(self, snapshot: Snapshot) -> None:
        before, scrolled, current = (
            self.sheet.snapshot,
            self.verticalScrollBar().value(),
            self.currentIndex(),
        )
        place = current.row(), current.column()
        if self.sheet.present(snapshot):
            self.verticalHeader().setFixedWidth(
                14 + 8 * len(f"{snapshot.study.document.row_count:,}")
            )
            self.updateGeometries()
            self.verticalScrollBar().setValue(scrolled)
            no_change = self.selectionModel().SelectionFlag.NoUpdate
            self.selectionModel().setCurrentIndex(self.sheet.index(*place), no_change)
        selection = snapshot.selection
        if selection is not before.selection and not np.array_equal(selection, self._own_selection):
            self._own_selection = selection
            self.selectionModel().reset()
            if len(selection):
                self.reveal(int(selection[0]))
        if snapshot.study is not before.study or snapshot.theme is not before.theme:
            self.horizontalHeader().viewport().update()
            self.verticalHeader().viewport().update()
        if snapshot.drag and before.drag:
            self._update_held_lines()
        else:
            self.viewport().update()

    def reveal(self, row: int) -> None:
        self.scrollTo(self.sheet.index(self.sheet.line_of(row), max(self.columnAt(0), 0)))

    def chosen(self) -> tuple[Rows, list[int]]:
        """The lines and the columns of the selected block."""
        selection = self.selectionModel().selection()
        blocks = [selection.at(k) for k in range(selection.count())]
        if not blocks:
            return NO_ROWS, []
        top, bottom = min(b.top() for b in blocks), max(b.bottom() for b in blocks)
        left, right = min(b.left() for b in blocks), max(b.right() for b in blocks)
        return np.arange(top, bottom + 1), list(range(left, right + 1))

    def copy(self) -> None:
        lines, columns = self.chosen()
        if (size := len(lines) * len(columns)) > MOST_COPIED:
            self._workspace.remarked.emit(
                f"{count(size, 'cell')} are too many to copy. Export them instead."
            )
            return

        def cell(row: int, at: int) -> str:
            text, column = self.sheet.text(row, at, in_full=True), self.sheet.columns[at]
            return text if column.is_numeric and row not in column.strays else as_text(text)

        writer = csv.writer(text := io.StringIO(), "excel-tab", lineterminator="\n")
        writer.writerows(
            [cell(row, at) for at in columns] for row in self.sheet.rows_at(lines).tolist()
        )
        QGuiApplication.clipboard().setText(text.getvalue())

    def paste(self) -> None:
        """From the first selected cell; a single value fills the whole selection."""
        text = QGuiApplication.clipboard().text()
        try:
            block = list(csv.reader(io.StringIO(text, newline=""), "excel-tab"))
        except csv.Error:
            block = [line.split("\t") for line in text.splitlines()]
        # An apostrophe is how a spreadsheet, and `copy`, mark text that looks like a formula.
        block = [
            [c[1:] if c[1:] and as_text(c[1:]) == c else c for c in row] or [""] for row in block
        ]
        lines, columns = self.chosen()
        if len(block) == len(block[0] if block else ()) == 1 and len(lines):
            self._fill(lines, dict.fromkeys(columns, block[0]), "paste")
        elif block:
            top, left = (int(lines[0]), columns[0]) if len(lines) else (self.sheet.rowCount(), 0)
            texts = {left + j: list(c) for j, c in enumerate(zip_longest(*block, fillvalue=""))}
            self._fill(top + np.arange(len(block)), texts, "paste")

    def clear_cells(self) -> None:
        """Deletes rows that are selected whole, and empties any other cells."""
        lines, columns = self.chosen()
        if len(columns) in (0, self.sheet.columnCount()):
            commands.delete_selection(self._workspace)
        else:
            self._fill(lines, dict.fromkeys(columns, ("",)), "clear")

    def event(self, event: QEvent) -> bool:
        """Typing starts an edit here, and must not reach the window's one-key commands."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            is_plain = not event.modifiers() & (
                Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
            )
            if (
                (is_plain and event.text())
                or event.matches(Key.Paste)
                or event.key() == Qt.Key.Key_Delete
            ):
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(Key.Copy):
            self.copy()
        elif event.matches(Key.Paste):
            self.paste()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.clear_cells()
        else:
            super().keyPressEvent(event)

    def _typed(self, line: int, at: int, text: str) -> None:
        self._fill(np.array([line]), {at: [text]}, "edit")

    def _fill(self, lines: Rows, texts: Mapping[int, Sequence[str]], label: str) -> None:
        """Lines past the end become new rows."""
        table, names = self._workspace.snapshot.study.table, self.sheet.names
        old_ids = table.ids_of(self.sheet.rows_at(lines[lines < len(table)]))

        def edit(document: Document) -> Document:
            if max(texts) >= len(names):
                raise InputError(
                    "That is wider than the table. Add columns first, or use Paste as new data."
                )
            values = {
                names[at]: cells.typed_cells(names[at], table.column(names[at]), t)
                for at, t in texts.items()
            }
            document, new_ids = cells.with_empty_rows(document, len(lines) - len(old_ids))
            return cells.with_cells(document, np.concatenate([old_ids, new_ids]), values)

        commands.change(self._workspace, label, edit)

    def _sort(self, at: int) -> None:
        """Up, then down, then as the table has it."""
        name = self.sheet.names[at]
        following = {(name, False): (name, True), (name, True): None}
        self.sheet.sort_by(following.get(self.sheet.sorting or ("", False), (name, False)))

    def _selected(self, *_: QItemSelection) -> None:
        if not self._workspace.snapshot.is_moving:
            self._own_selection = np.sort(self.sheet.rows_at(self.chosen()[0]))
            self._workspace.set(selection=self._own_selection)

    def _update_held_lines(self) -> None:
        first, last = max(self.rowAt(0), 0), self.rowAt(self.viewport().height())
        for line in range(first, (last if last >= 0 else self.sheet.rowCount() - 1) + 1):
            if self.sheet.is_lit(self.sheet.row_at(line)):
                self.viewport().update(
                    0, self.rowViewportPosition(line), self.width(), self.rowHeight(line)
                )
