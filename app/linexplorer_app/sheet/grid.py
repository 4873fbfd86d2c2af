"""The grid of cells: selecting, typing, copying and pasting."""

import csv
import io
from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest

import numpy as np
from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, Qt
from PySide6.QtGui import (
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QAbstractItemDelegate, QHeaderView, QTableView, QWidget

from linexplorer.arrays import NO_ROWS, Rows
from linexplorer.document import cells
from linexplorer.document.document import Document
from linexplorer.errors import InputError
from linexplorer.export.cells import as_text
from linexplorer.export.markup import as_cells
from linexplorer.wording import count, listing
from linexplorer_app.controls.basic import RIGHT
from linexplorer_app.sheet.model import SheetModel, is_lit
from linexplorer_app.sheet.painting import CellPainter, Header
from linexplorer_app.state import commands
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.theme import colour

MOST_COPIED = 500_000  # cells
Key = QKeySequence.StandardKey
Flag = QItemSelectionModel.SelectionFlag
Hint = QAbstractItemDelegate.EndEditHint
MOVE_AFTER_EDIT = {
    Hint.SubmitModelCache: QTableView.CursorAction.MoveDown,
    Hint.EditNextItem: QTableView.CursorAction.MoveNext,
    Hint.EditPreviousItem: QTableView.CursorAction.MovePrevious,
}
LINE_HEIGHT = 22


class Grid(QTableView):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._own_selection = NO_ROWS
        self._is_following = False
        self.sheet = SheetModel(self, workspace.snapshot)
        self._names = Header(self, self.sheet)
        self.setHorizontalHeader(self._names)
        self.setModel(self.sheet)
        self.sheet.modelReset.connect(self._names.fit_names)
        self.setItemDelegate(CellPainter(self, self.sheet))
        self.setAccessibleName("Data sheet")
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        # Scrolling then moves the pixels that are there, and paints only the lines that come in.
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        side = self.verticalHeader()
        side.setMinimumSectionSize(LINE_HEIGHT)
        side.setDefaultSectionSize(round(LINE_HEIGHT * workspace.snapshot.zoom))
        side.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        side.setDefaultAlignment(RIGHT)
        for header in (side, self.horizontalHeader()):
            header.setHighlightSections(False)  # it would ask about every selected cell
        # A press on a name sorts; selecting a million cells with it would only cost time.
        self.horizontalHeader().sectionPressed.disconnect()
        self.horizontalHeader().sectionEntered.disconnect()
        self.horizontalHeader().sectionClicked.connect(self._sort)
        self.sheet.typed.connect(self._typed, Qt.ConnectionType.QueuedConnection)
        self.selectionModel().selectionChanged.connect(self._selected)

    def present(self, snapshot: Snapshot) -> None:
        before, selection = self.sheet.snapshot, snapshot.selection
        self._is_following = True
        try:
            is_reshaped = self._take(snapshot)
            if is_reshaped or selection is not before.selection:
                self._follow_selection(selection, may_scroll=snapshot.study is before.study)
        finally:
            self._is_following = False
        if snapshot.zoom != before.zoom:
            self.verticalHeader().setDefaultSectionSize(round(LINE_HEIGHT * snapshot.zoom))
            self._names.follow_zoom()
            self.updateGeometries()
        if snapshot.study is not before.study or snapshot.theme is not before.theme:
            self.horizontalHeader().viewport().update()
            self.verticalHeader().viewport().update()
            self.viewport().update()
        else:
            self._update_lit_lines(before)

    def reveal(self, row: int) -> None:
        self.scrollTo(self.sheet.index(self.sheet.line_of(row), max(self.columnAt(0), 0)))

    def chosen(self) -> tuple[Rows, list[int]]:
        """The lines and the columns of the selected block, or the rows selected elsewhere."""
        if block := self._block():
            return np.arange(block[0], block[1] + 1), list(range(block[2], block[3] + 1))
        rows = self.sheet.snapshot.selection
        return self.sheet.lines_of(rows), list(range(self.sheet.columnCount()) if len(rows) else ())

    def copy(self) -> None:
        lines, columns = self.chosen()
        if not columns:
            return
        if (size := len(lines) * len(columns)) > MOST_COPIED:
            self._workspace.remarked.emit(
                f"{count(size, 'cell')} are too many to copy. Export them instead."
            )
            return

        def cell(row: int, at: int) -> str:
            text, column = self.sheet.text(row, at, in_full=True), self.sheet.columns[at]
            return text if column.is_numeric and row not in column.strays else as_text(text)

        rows = ([cell(row, at) for at in columns] for row in self.sheet.rows_at(lines).tolist())
        QGuiApplication.clipboard().setText(as_cells(rows) + "\n")

    def paste(self) -> None:
        """From the first selected cell; a single value fills the whole selection."""
        text = QGuiApplication.clipboard().text()
        try:
            block = list(csv.reader(io.StringIO(text, newline=""), "excel-tab", strict=True))
        except csv.Error:  # a quote that is only part of the text
            block = [line.split("\t") for line in text.splitlines()]
        # An apostrophe is how a spreadsheet, and `copy`, mark text that looks like a formula.
        block = [
            [c[1:] if c[1:] and as_text(c[1:]) == c else c for c in row] or [""] for row in block
        ]
        lines, columns = self.chosen() if self._block() else (NO_ROWS, [])
        if not columns and (cursor := self.currentIndex()).isValid():
            lines, columns = np.array([cursor.row()]), [cursor.column()]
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
                or event.matches(Key.Copy)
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
        elif event.key() == Qt.Key.Key_Escape:
            self._workspace.set(selection=NO_ROWS)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if self.state() != QTableView.State.EditingState and self.currentIndex().isValid():
                self.edit(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A right click on a selected row is for all of them, wherever they were selected."""
        is_right, line = (
            event.button() == Qt.MouseButton.RightButton,
            self.rowAt(round(event.position().y())),
        )
        if not (is_right and not self._block() and self.sheet.is_selected(line)):
            super().mousePressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), colour(self.sheet.snapshot.theme.paper))
        super().paintEvent(event)

    def closeEditor(self, editor: QWidget, hint: Hint) -> None:
        """Enter goes down and Tab across, as in a spreadsheet."""
        super().closeEditor(editor, Hint.NoHint)
        if hint in MOVE_AFTER_EDIT:
            self.setCurrentIndex(
                self.moveCursor(MOVE_AFTER_EDIT[hint], Qt.KeyboardModifier.NoModifier)
            )

    def _block(self) -> tuple[int, int, int, int] | None:
        """Top, bottom, left and right."""
        selection = self.selectionModel().selection()
        if not (parts := [selection.at(k) for k in range(selection.count())]):
            return None
        top, bottom = min(p.top() for p in parts), max(p.bottom() for p in parts)
        return top, bottom, min(p.left() for p in parts), max(p.right() for p in parts)

    def _take(self, snapshot: Snapshot) -> bool:
        """Keeps the place, the cursor and the block through a change of shape, if there is one."""
        sheet, block, scrolled = self.sheet, self._block(), self.verticalScrollBar().value()
        line, at = self.currentIndex().row(), self.currentIndex().column()
        document = snapshot.study.document
        width = 14 + 8 * len(f"{document.row_count:,}") + 14 * bool(document.split)
        self.verticalHeader().setFixedWidth(round(width * snapshot.zoom))
        if not sheet.present(snapshot):
            return False
        self.updateGeometries()
        cursor = sheet.index(min(line, sheet.rowCount() - 1), min(at, sheet.columnCount() - 1))
        self.selectionModel().setCurrentIndex(cursor, Flag.NoUpdate)
        self.verticalScrollBar().setValue(scrolled)
        if block and sheet.hasIndex(block[1], block[3]):
            corners = sheet.index(block[0], block[2]), sheet.index(block[1], block[3])
            self.selectionModel().select(QItemSelection(*corners), Flag.ClearAndSelect)
            self._own_selection = self._rows_of_block()
        return True

    def _follow_selection(self, rows: Rows, may_scroll: bool) -> None:
        if rows is self._own_selection or np.array_equal(rows, self._own_selection):
            return
        self._own_selection = rows
        self.clearSelection()
        if may_scroll and len(rows):
            # The last line may be only partly in sight.
            seen = filter(self.sheet.is_selected, self._lines_in_sight()[:-1])
            line = next(seen, None)
            line = self.sheet.line_of(int(rows[0])) if line is None else line
            across = self.horizontalScrollBar().value()
            cursor = self.sheet.index(line, max(self.columnAt(0), 0))
            self.selectionModel().setCurrentIndex(cursor, Flag.NoUpdate)
            self.scrollTo(cursor)
            self.horizontalScrollBar().setValue(across)

    def _rows_of_block(self) -> Rows:
        block = self._block()
        return np.sort(self.sheet.rows_at(np.arange(block[0], block[1] + 1))) if block else NO_ROWS

    def _typed(self, line: int, at: int, text: str) -> None:
        commands.change_cell(self._workspace, self._filling(np.array([line]), {at: [text]}))

    def _fill(self, lines: Rows, texts: Mapping[int, Sequence[str]], label: str) -> None:
        commands.change(
            self._workspace, label, self._filling(lines, texts), len(lines) * len(texts)
        )

    def _filling(
        self, lines: Rows, texts: Mapping[int, Sequence[str]]
    ) -> Callable[[Document], Document]:
        """Lines past the end become new rows."""
        table, names = self._workspace.snapshot.study.table, self.sheet.names
        old_ids = table.ids_of(self.sheet.rows_at(lines[lines < len(table)]))

        def edit(document: Document) -> Document:
            if max(texts) >= len(names):
                raise InputError(
                    "That is wider than the table. Add columns first, or use Paste as new data."
                )
            document, new_ids = cells.with_empty_rows(document, len(lines) - len(old_ids))
            named = {names[at]: column for at, column in texts.items()}
            ids = np.concatenate([old_ids, new_ids])
            document, strays = cells.with_texts(document, table, ids, named)
            if strays:
                quoted = listing([f"“{text}”" for text in dict.fromkeys(strays)], most=2)
                self._workspace.remarked.emit(
                    f"Kept {quoted} in {count(len(strays), 'cell')}, to count as missing"
                )
            return document

        return edit

    def _sort(self, at: int) -> None:
        """Up, then down, then as the table has it."""
        name = self.sheet.names[at]
        following = {(name, False): (name, True), (name, True): None}
        self.sheet.sort_by(following.get(self.sheet.sorting or ("", False), (name, False)))

    def _selected(self, *_: QItemSelection) -> None:
        if not (self._is_following or self._workspace.snapshot.is_moving):
            self._own_selection = self._rows_of_block()
            self._workspace.set(selection=self._own_selection)

    def _lines_in_sight(self) -> range:
        last = self.rowAt(self.viewport().height() - 1)
        return range(max(self.rowAt(0), 0), last + 1 if last >= 0 else self.sheet.rowCount())

    def _update_lit_lines(self, before: Snapshot) -> None:
        """Hovering, selecting and dragging change only a few lines, and come at every frame."""
        now = self.sheet.snapshot
        for line in self._lines_in_sight():
            row = self.sheet.row_at(line)
            was, is_now = is_lit(before, row), is_lit(now, row)
            if was != is_now or (is_now and now.drag is not before.drag):
                top = self.rowViewportPosition(line)
                self.viewport().update(0, top, self.width(), self.rowHeight(line))
