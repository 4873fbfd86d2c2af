"""What can be done to a column of the sheet, and to its rows."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from linexplorer.data.reading.options import TYPES
from linexplorer.document import cells, columns
from linexplorer.document.document import Document
from linexplorer.document.sheet import has_case_twins
from linexplorer.errors import InputError, expected
from linexplorer.wording import count
from linexplorer_app.controls.basic import action, fill_menu, menu_text
from linexplorer_app.controls.prompt import Prompt
from linexplorer_app.sheet.grid import Grid
from linexplorer_app.state import commands
from linexplorer_app.state.worker import Worker
from linexplorer_app.state.workspace import INSTANT_CELLS, Refused, Workspace

QUICK_CELLS = INSTANT_CELLS / 10  # an edit of whole columns costs more than a fit
EXAMPLES = 'For example: log(dose / mass), or ifelse(age >= 65, "old", "young").'


def ask_for_reason(parent: QWidget, workspace: Workspace) -> None:
    ids = commands.selected_ids(workspace)
    earlier = workspace.document.edits.reason_for(int(ids[0])) if len(ids) else ""
    table, rows = workspace.snapshot.study.table, workspace.snapshot.selection
    which = table.name_of_row(int(rows[0])) if len(rows) == 1 else count(len(rows), "row")
    Prompt(
        parent,
        "Exclude from the fit",
        {"Reason": earlier or ""},
        partial(commands.exclude_selection, workspace),
        f"{which} will stay in the table, and the report will give the reason.",
    )


class SheetMenus:
    def __init__(self, grid: Grid, workspace: Workspace) -> None:
        self._grid, self._workspace, self._worker = grid, workspace, Worker(grid)
        self.adding = [
            action(grid, "Row", self._add_row),
            action(grid, "Empty column…", self._add_column),
            action(grid, "Computed column…", self.compute),
        ]

    def for_column(self, name: str) -> QMenu:
        return self._fill_for_column(self._new_menu(), name)

    def _fill_for_column(self, menu: QMenu, name: str) -> QMenu:
        workspace = self._workspace
        sheet, column = workspace.document.sheet, workspace.snapshot.study.table.column(name)

        def change(
            label: str, edit: Callable[..., Document], *more: object, texts: int = 0
        ) -> Callable[[], None]:
            return partial(
                commands.change, workspace, label, lambda document: edit(document, *more), texts
            )

        menu.addAction(action(menu, "Rename…", partial(self._rename, name)))
        if sheet.plan(name).expression:
            menu.addAction(action(menu, "Change the expression…", partial(self.compute, name)))
        else:
            types = [
                action(
                    menu,
                    kind,
                    change("type change", columns.with_kind, name, kind, texts=len(column.values)),
                    checked=kind == column.kind,
                )
                for kind in TYPES
            ]
            fill_menu(menu.addMenu("Type"), types)
        if has_case_twins(column):
            merge = change("merge", columns.with_case_merged, [name])
            menu.addAction(action(menu, "Merge labels that differ in case", merge))
        is_label = sheet.label == name
        label = change("label", columns.with_label, None if is_label else name)
        delete = action(
            menu, "Delete the column", change("delete column", columns.without_column, name)
        )
        return fill_menu(
            menu, [action(menu, "Label the points with it", label, checked=is_label), None, delete]
        )

    def for_cells(self) -> QMenu:
        grid, workspace, menu = self._grid, self._workspace, self._new_menu()
        names = [grid.sheet.names[at] for at in grid.chosen()[1]] or None
        entries: list[tuple[str, Callable[[], object]] | None] = [
            ("Copy", grid.copy),
            ("Paste", grid.paste),
            ("Revert these cells", partial(commands.put_back, workspace, names)),
            None,
            ("Exclude or include the rows", partial(commands.toggle_exclusion, workspace)),
            ("Exclude with a reason…", partial(ask_for_reason, grid, workspace)),
            ("Delete the rows", partial(commands.delete_selection, workspace)),
        ]
        fill_menu(menu, [action(menu, *entry) if entry else None for entry in entries])
        for each in menu.actions():
            each.setEnabled(names is not None or each.text() == "Paste")
        if (cursor := grid.currentIndex()).isValid():
            name, column = grid.sheet.names[cursor.column()], grid.sheet.columns[cursor.column()]
            keeping = [
                action(menu, menu_text(condition), partial(self._keep, condition))
                for condition in columns.conditions_at(
                    name, column, grid.sheet.row_at(cursor.row())
                )
            ]
            menu.addSeparator()
            fill_menu(menu.addMenu("Keep rows where"), keeping)
            self._fill_for_column(menu.addMenu(menu_text(f"The column {name}")), name)
        return menu

    def set_filters(self, conditions: list[str], refused: Refused | None = None) -> None:
        document = self._workspace.document
        is_slow = document.cells > QUICK_CELLS
        self._workspace.load(
            "filter", lambda _: columns.with_filters(document, conditions), is_slow, refused
        )

    def _keep(self, condition: str) -> None:
        self.set_filters([*self._workspace.document.sheet.filters, condition])

    def _new_menu(self) -> QMenu:
        menu = QMenu(self._grid)
        menu.aboutToHide.connect(menu.deleteLater)
        return menu

    def _add_row(self) -> None:
        if self._workspace.document.sheet.filters:
            self._workspace.remarked.emit("Clear the filter first, or it would hide the empty row.")
            return
        commands.change(
            self._workspace, "add", lambda document: cells.with_empty_rows(document, 1)[0]
        )
        self._workspace.flush()
        self._grid.setCurrentIndex(self._grid.sheet.index(self._grid.sheet.rowCount() - 1, 0))
        self._grid.setFocus()

    def _add_column(self) -> None:
        name = self._workspace.snapshot.study.table.unused_name("new")
        self._ask(
            "Add a column",
            {"Name": name},
            columns.with_column,
            "It holds numbers, until its type is changed.",
        )

    def compute(self, name: str | None = None) -> None:
        expression = self._workspace.document.sheet.plan(name).expression if name else ""
        fields = {
            "Name": name or self._workspace.snapshot.study.table.unused_name("new"),
            "Expression": expression or "",
        }
        self._ask(
            "Computed column", fields, partial(columns.with_computed, instead_of=name), EXAMPLES
        )

    def _rename(self, name: str) -> None:
        self._ask(
            "Rename", {"Name": name}, lambda document, new: columns.renamed(document, name, new)
        )

    def _ask(
        self, title: str, fields: dict[str, str], edit: Callable[..., Document], hint: str = ""
    ) -> None:
        workspace = self._workspace

        def keep(document: Document) -> None:
            prompt.accept()
            workspace.commit(title.lower(), document)

        def refuse(error: Exception) -> None:
            prompt.refuse(expected(error))

        def use(*texts: str) -> bool:
            if not commands.can_edit(workspace):
                raise InputError(
                    "The data cannot be changed while it is locked or being worked on."
                )
            document = workspace.document
            self._worker.run(lambda _: edit(document, *texts), keep, refuse)
            if document.cells <= QUICK_CELLS:
                self._worker.wait()
            return False

        prompt = Prompt(self._grid, title, fields, use, hint)
        prompt.rejected.connect(self._worker.cancel)
