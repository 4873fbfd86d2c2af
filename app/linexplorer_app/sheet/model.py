"""The table on screen as Qt's item model. It looks up only the cells that are asked for."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    Signal,
)

from linexplorer.arrays import NO_ROWS, Rows, Vector, holds
from linexplorer.data.table import Column
from linexplorer.document.cells import cells_of
from linexplorer.document.sheet import base_column
from linexplorer.document.study import Study
from linexplorer_app.controls.basic import tooltip
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.worker import Worker

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
DISPLAY, EDIT, TOOLTIP = Role.DisplayRole.value, Role.EditRole.value, Role.ToolTipRole.value
EDITABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable
ROOT = QModelIndex()
INSTANT_ROWS = 100_000  # more are sorted in the background


class SheetModel(QAbstractTableModel):
    """A line is a row's place on screen, which sorting changes."""

    typed = Signal(int, int, str)

    def __init__(self, parent: QObject, snapshot: Snapshot) -> None:
        super().__init__(parent)
        self.snapshot = snapshot
        self.names: list[str] = []
        self.columns: list[Column] = []
        self.sorting: tuple[str, bool] | None = None
        """The column, and whether it descends."""
        self.is_model_first = False
        """Whether the model's columns stand at the left."""
        self.sorter = Worker(self)
        self._gathered = NO_ROWS
        """The ids of the rows that stand at the top."""
        self._order: Rows | None = None
        self._size = 0

    def present(self, snapshot: Snapshot) -> bool:
        """Returns whether lines or columns have changed. An edit leaves the sorted order alone."""
        before, table = self.snapshot.study, snapshot.study.table
        is_same_data = snapshot.study.document.source is before.document.source
        names = _model_first(snapshot.study) if self.is_model_first else table.columns
        is_reshaped = (self._size, self.names) != (len(table), names) or not is_same_data
        is_reshaped |= snapshot.study.document.sheet.filters != before.document.sheet.filters
        if is_reshaped:
            self.beginResetModel()
            if self.sorting and self.sorting[0] not in table.columns:
                self.sorting = self._sorting_after_rename(names) if is_same_data else None
            self._gathered = self._gathered if is_same_data else NO_ROWS
        self.snapshot, self.names, self._size = snapshot, names, len(table)
        self.columns = [table.column(name) for name in self.names]
        if is_reshaped:
            self._order = None
            self._sort()
            self.endResetModel()
        return is_reshaped

    def sort_by(self, sorting: tuple[str, bool] | None) -> None:
        self._arrange(sorting, NO_ROWS)

    def gather(self, rows: Rows) -> None:
        """Brings them to the top, with the others below in the table's own order."""
        self._arrange(None, self.snapshot.study.table.ids_of(rows))

    def rows_at(self, lines: Rows) -> Rows:
        return lines if self._order is None else self._order[lines]

    def row_at(self, line: int) -> int:
        return line if self._order is None else int(self._order[line])

    def line_of(self, row: int) -> int:
        return row if self._order is None else int(np.argmax(self._order == row))

    def lines_of(self, rows: Rows) -> Rows:
        """From the top down."""
        return rows if self._order is None else np.flatnonzero(np.isin(self._order, rows))

    def text(self, row: int, at: int, in_full: bool) -> str:
        column = self.columns[at]
        value = float(column.values[row])
        drag, observations = self.snapshot.drag, self.snapshot.study.observations
        if drag and observations and not in_full and holds(self.snapshot.selection, row):
            moved = drag.move(observations.batch(np.array([row])))
            value = float(moved[self.names[at]][0]) if self.names[at] in moved else value
        if value != value or row in column.strays:
            return column.strays.get(row, "")
        if column.kind != "number" or (value.is_integer() and abs(value) < 1e16):
            return column.spell(value) if column.kind != "number" else str(int(value))
        return repr(value) if in_full else f"{value:.{8 if abs(value) < 1e6 else 13}g}"

    def is_edited(self, row: int, at: int) -> bool:
        patch = self.snapshot.study.document.edits.cells.get(self.names[at])
        return patch is not None and holds(patch.ids, self._id(row))

    def is_excluded(self, row: int) -> bool:
        return holds(self.snapshot.study.excluded, row)

    def is_held_out(self, row: int) -> bool:
        return holds(self.snapshot.study.held_out, row)

    def is_selected(self, line: int) -> bool:
        return line >= 0 and holds(self.snapshot.selection, self.row_at(line))

    def rowCount(self, parent: Index = ROOT) -> int:
        return self._size

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.names)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return EDITABLE

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        row, at = self.row_at(index.row()), index.column()
        if role in (DISPLAY, EDIT):
            return self.text(row, at, in_full=role == EDIT)
        return tooltip(self._history_of(row, at)) or None if role == TOOLTIP else None

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        if value != self.data(index, EDIT):
            self.typed.emit(index.row(), index.column(), value)
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role == TOOLTIP and orientation == Qt.Orientation.Horizontal:
            plan = self.snapshot.study.document.sheet.plan(self.names[section])
            what = f"{plan.name} = {plan.expression}" if plan.expression else plan.name
            return tooltip(f"{what}. Click to sort; the arrow renames, retypes or deletes.")
        if role != DISPLAY:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return self.names[section] if section < len(self.names) else None
        if section >= self._size:
            return None
        row = self.row_at(section)
        return f"{'□ ' * self.is_held_out(row)}{self._id(row) + 1:,}"

    def _id(self, row: int) -> int:
        return int(self.snapshot.study.table.ids_of(np.array([row]))[0])

    def _history_of(self, row: int, at: int) -> str:
        document, column, remarks = self.snapshot.study.document, self.columns[at], []
        if (reason := document.edits.reason_for(row_id := self._id(row))) is not None:
            remarks.append(f"Excluded: {reason}." if reason else "Excluded.")
        if self.is_held_out(row):
            remarks.append("Held out of the fit, to test it on.")
        if row in column.strays:
            doubt = column.question.text if column.question else ""
            remarks.append(doubt or f"Not a {column.kind}, so it counts as missing.")
        if self.is_edited(row, at):
            base = base_column(document.source.table, document.sheet.plan(self.names[at]))
            old = cells_of(base, np.array([row_id]))[0]
            is_empty = old is None or old != old
            was = (
                base.strays.get(row_id) if is_empty else base.spell(old) if base.is_numeric else old
            )
            remarks.append(f"Edited; it was {was}." if was else "Edited.")
        return " ".join(remarks)

    def _sorting_after_rename(self, names: list[str]) -> tuple[str, bool] | None:
        if self.sorting is None or len(names) != len(self.names):
            return None
        return names[self.names.index(self.sorting[0])], self.sorting[1]

    def _arrange(self, sorting: tuple[str, bool] | None, gathered: Rows) -> None:
        self.beginResetModel()
        self.sorting, self._gathered = sorting, gathered
        self._sort()
        self.endResetModel()

    def _sort(self) -> None:
        self.sorter.cancel()
        if self.sorting and self.sorting[0] in self.names:
            values = self.columns[self.names.index(self.sorting[0])].values
            order = partial(_sorted, values, self.sorting[1])
            if self._size <= INSTANT_ROWS:
                self._order = order()
            else:
                self.sorter.run(lambda _: order(), self._take_order, self._sorting_failed)
            return
        self.sorting = self._order = None
        if len(top := self.snapshot.study.table.rows_of(self._gathered)):
            self._order = np.concatenate([top, np.delete(np.arange(self._size), top)])

    def _take_order(self, order: Rows) -> None:
        self.beginResetModel()
        self._order = order
        self.endResetModel()

    def _sorting_failed(self, error: Exception) -> None:
        self.sort_by(None)
        raise error


def _sorted(values: Vector, descends: bool) -> Rows:
    return np.argsort(-values if descends else values, kind="stable")


def _model_first(study: Study) -> list[str]:
    """After those that name the rows."""
    table, inputs = study.table, study.document.model.inputs
    naming = (
        k for k in table.columns if table.column(k).is_index or k == study.document.sheet.label
    )
    return list(
        dict.fromkeys([*naming, *filter(table.columns.__contains__, inputs), *table.columns])
    )


def is_lit(snapshot: Snapshot, row: int) -> bool:
    return row == snapshot.hover or holds(snapshot.selection, row)
