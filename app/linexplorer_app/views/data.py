"""The data as a sheet, linked to the selection."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLineEdit, QVBoxLayout

from linexplorer.data.table import Table
from linexplorer.document.columns import conditions_at
from linexplorer.errors import AmbiguousInput, InputError
from linexplorer.wording import count
from linexplorer_app.controls.basic import action, label, menu_button, reason_of, row
from linexplorer_app.sheet.grid import Grid
from linexplorer_app.sheet.menus import SheetMenus
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.view import Obstacle, View

FEW_COLUMNS = 4  # they are in sight as they are
FEW_LABELS = 50


class Data(View):
    name, title = "data", "Data"
    gives_the_fit_away = False

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.grid = grid = Grid(workspace)
        self.menus = SheetMenus(grid, workspace)
        self.gather = action(self, "Selected rows first", self.gather_selection)
        self.model_first = action(self, "The model's columns first", self.redraw, checked=False)
        self.remembered = {"model_first": self.model_first}
        unsort = action(self, "Rows in the table's order", partial(grid.sheet.sort_by, None))
        self.controls.append(menu_button("Arrange", [self.gather, unsort, None, self.model_first]))
        self.controls.append(menu_button("Add", self.menus.adding))
        self.filter = QLineEdit()
        self.filter.setAccessibleName("Filter")
        self.filter.editingFinished.connect(self._apply_filter)
        self.problem = label(role="problem", wrap=True)
        self.problem.hide()
        self._filters: tuple[str, ...] = ()
        layout = QVBoxLayout(self.content)
        layout.setContentsMargins(10, 2, 4, 0)
        layout.addLayout(row(label("Keep rows where"), self.filter, stretch=1))
        layout.addWidget(self.problem)
        layout.addWidget(grid, 1)
        for widget, wanted in (
            (grid.horizontalHeader(), self._column_menu),
            (grid.verticalHeader(), self._row_menu),
            (grid, self._cell_menu),
        ):
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            widget.customContextMenuRequested.connect(wanted)

    def find_obstacle(self, snapshot: Snapshot) -> Obstacle | None:
        return None

    def draw(self, snapshot: Snapshot) -> None:
        self.grid.sheet.is_model_first = self.model_first.isChecked()
        self.grid.present(snapshot)
        self.gather.setEnabled(bool(len(snapshot.selection)))
        if not snapshot.is_moving:
            self.filter.setPlaceholderText(_example_of_a_filter(snapshot.study.table))
        if (filters := snapshot.study.document.sheet.filters) != self._filters:
            self._filters = filters
            self.filter.setText(" & ".join(f"({f})" if len(filters) > 1 else f for f in filters))
            self.problem.hide()

    def describe(self) -> str:
        table, chosen = self.snapshot.study.table, len(self.snapshot.selection)
        size = f"{count(len(table), 'row')} of {count(len(table.columns), 'column')}"
        return f"{size}; {chosen:,} selected"

    def gather_selection(self) -> None:
        """Brings the selected rows into sight together, and the model's columns with them."""
        self.model_first.setChecked(
            self.model_first.isChecked() or len(self.grid.sheet.names) > FEW_COLUMNS
        )
        self.draw(snapshot := self.workspace.snapshot)
        self.grid.sheet.gather(snapshot.selection)
        self.grid.scrollToTop()
        self.grid.horizontalScrollBar().setValue(0)

    def position_of(self, row: int) -> QPoint:
        self.workspace.flush()
        self.grid.sheet.sorter.wait()
        self.grid.reveal(row)
        cell = self.grid.sheet.index(self.grid.sheet.line_of(row), max(self.grid.columnAt(0), 0))
        return self.grid.viewport().mapTo(self, self.grid.visualRect(cell).center())

    def settings(self) -> dict[str, Any]:
        return {**super().settings(), "sorting": self.grid.sheet.sorting}

    def restore(self, settings: Mapping[str, Any]) -> None:
        super().restore(settings)
        self.draw(self.workspace.snapshot)
        sorting = settings.get("sorting")
        self.grid.sheet.sort_by((str(sorting[0]), bool(sorting[1])) if sorting else None)

    def _apply_filter(self) -> None:
        if not self.filter.isModified():
            return
        self.filter.setModified(False)
        text = self.filter.text().strip()
        self.problem.hide()
        self.menus.set_filters([text] if text else [], self._refuse_filter)

    def _refuse_filter(self, error: InputError) -> None:
        kept = "The earlier filter still applies." if self._filters else "No filter applies."
        self.problem.setText(f"{reason_of(error)} {kept}")
        self.problem.show()
        if isinstance(error, AmbiguousInput):
            self.filter.setModified(True)
            self.workspace.refused.emit(error)

    def _column_menu(self, at: QPoint) -> None:
        header = self.grid.horizontalHeader()
        if (section := header.logicalIndexAt(at)) >= 0:
            self.menus.for_column(self.grid.sheet.names[section]).popup(header.mapToGlobal(at))

    def _row_menu(self, at: QPoint) -> None:
        header = self.grid.verticalHeader()
        if (line := header.logicalIndexAt(at)) >= 0:
            if not self.grid.sheet.is_selected(line):
                self.grid.selectRow(line)
            self.menus.for_cells().popup(header.mapToGlobal(at))

    def _cell_menu(self, at: QPoint) -> None:
        self.menus.for_cells().popup(self.grid.viewport().mapToGlobal(at))


def _example_of_a_filter(table: Table) -> str:
    """From the table's first row, to show how its own names, labels and dates are written."""
    of_kind: dict[str, str] = {}
    for name in table.columns if len(table) else ():
        column = table.column(name)
        if not column.is_index and len(column.levels) <= FEW_LABELS:
            of_kind.setdefault(column.kind, name)
    names = [of_kind[kind] for kind in ("text", "date", "number") if kind in of_kind][:2]
    example = " & ".join(conditions_at(name, table.column(name), 0)[0] for name in names)
    return f"such as {example or 'x > 0'}"
