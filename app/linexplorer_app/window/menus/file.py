"""The File menu: the ways in and out for data."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from linexplorer.data.table import Column
from linexplorer.document import examples, linx, replacing
from linexplorer.document.document import Document
from linexplorer.document.source import Origin
from linexplorer.document.study import Study
from linexplorer.errors import InputError
from linexplorer.lessons.lesson import is_lesson
from linexplorer.model.formula import Settings
from linexplorer.progress import Progress
from linexplorer.wording import count
from linexplorer_app.controls.basic import action, fill_menu, menu_text
from linexplorer_app.controls.files import (
    TABLE_KINDS,
    ask_for_file,
    ask_for_target,
    beside,
    protect,
)
from linexplorer_app.panels.banner import Banner
from linexplorer_app.state import commands, home
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.window.session import Session

Key = QKeySequence.StandardKey
Reading = Callable[[dict[str, Any]], object]


class FileMenu(QMenu):
    lesson_wanted = Signal(Path)

    def __init__(
        self, window: QWidget, workspace: Workspace, session: Session, banner: Banner
    ) -> None:
        super().__init__("&File", window)
        self._window, self._workspace = window, workspace
        self._session, self._banner = session, banner
        self.open = action(
            self,
            "&Open…",
            self._choose_file,
            "folder-open",
            [Key.Open],
            tip="Open a table or a document",
        )
        self.save = action(self, "&Save", session.save_everything, "floppy-disk", [Key.Save])
        self.paste = action(self, "&Paste as new data", self._paste, keys=[Key.Paste])
        self.replace = action(
            self,
            "Replace &data…",
            self._choose_replacement,
            tip="Load another file into this analysis",
        )
        self.options = action(self, "&Import options…", self._edit_options)
        self.export = action(self, "&Export the table…", self._choose_export, keys=["Ctrl+E"])
        self.new_sample = action(
            self, "&New sample", partial(commands.new_sample, workspace), keys=["N"]
        )
        self.set_aside = action(self, "Edits that were set aside…", banner.list_set_aside)
        self.samples = [self._example(example) for example in examples.samples()]
        self.presets = [self._example(example) for example in examples.presets()]

        self.addAction(self.open)
        self.recent = self.addMenu("Open &recent")
        self.recent.aboutToShow.connect(self._list_recent)
        fill_menu(self.addMenu("Sa&mples"), self.samples)
        fill_menu(self.addMenu("&Generate"), self.presets)
        save_as = action(self, "Save &as…", session.save_as, keys=["Ctrl+Shift+S"])
        leave = action(self, "&Quit", window.close, keys=["Ctrl+Q"])
        changing = [self.replace, self.options, self.set_aside, self.new_sample]
        fill_menu(
            self, [self.paste, None, *changing, None, self.save, save_as, self.export, None, leave]
        )
        banner.options_wanted.connect(self._edit_options)
        session.changed.connect(self._follow)
        self._follow()

    def open_path(
        self,
        path: Path,
        options: Mapping[str, Any] | None = None,
        formula: str | None = None,
        settings: Settings | None = None,
    ) -> None:
        """If a table cannot be read, the banner that says so leads to the import options."""
        if is_lesson(path):
            self.lesson_wanted.emit(path)
            return

        def refused(error: InputError) -> None:
            is_table = path.is_file() and not linx.is_document(path)
            origin = Origin.of(path) if is_table else None
            self._refuse(error, origin, options or {}, partial(self.open_path, path))

        self._session.open(path, options, formula, settings, refused=refused)

    def replace_data(self, path: Path, options: Mapping[str, Any] | None = None) -> None:
        document, origin = self._workspace.document, Origin.of(path)
        kept = replacing.options_for_next(document.source.options) if options is None else options

        def make(progress: Progress) -> Document:
            return replacing.with_new_data(document, origin.read(kept, progress))

        def refused(error: InputError) -> None:
            again = partial(self.replace_data, path)
            self._refuse(error, origin if path.is_file() else None, kept, again)

        self._workspace.load("replace data", make, refused=refused)

    def export_to(self, path: Path) -> None:
        study = self._workspace.snapshot.study
        doubts = (study.table.column(name).doubt for name in study.table.columns)
        if doubt := next(filter(None, doubts), None):
            self._banner.ask(doubt, "Nothing was exported yet. ")
            return

        def work(progress: Progress) -> None:
            from linexplorer.export import table_files

            protect(path, [study.document.source.path])
            table = table_files.extended(study.table, _exclusions(study))
            table = table_files.with_diagnostics(table, study.fit, progress) if study.fit else table
            table_files.write_table(path, table, progress)

        filtered = ", those that the filter keeps," if study.document.sheet.filters else ""
        done = partial(
            self._workspace.remarked.emit,
            f"Exported {count(len(study.table), 'row')}{filtered} as {path.name}",
        )
        self._session.write(work, lambda _: done())

    def _example(self, example: examples.Example) -> QAction:
        begin = partial(self._session.begin, lambda _: (example.load(), None), is_slow=False)
        return action(self, example.title, begin)

    def _choose_file(self) -> None:
        near = self._session.path or self._workspace.document.source.path
        if path := ask_for_file(self._window, "Open", near, documents=True):
            self.open_path(path)

    def _choose_replacement(self) -> None:
        if path := ask_for_file(
            self._window, "New data for this analysis", self._workspace.document.source.path
        ):
            self.replace_data(path)

    def _choose_export(self) -> None:
        proposed = beside(self._workspace.document.source, " fitted.csv")
        if path := ask_for_target(self._window, "Export the table", proposed, TABLE_KINDS):
            self.export_to(path)

    def _paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        if text.strip():
            self._open_text(Origin("Pasted data", content=text.encode(errors="replace")), {})
        else:
            self._workspace.remarked.emit("There is no table on the clipboard.")

    def _open_text(self, origin: Origin, options: Mapping[str, Any]) -> None:
        def make(progress: Progress) -> tuple[Document, None]:
            return Document.of(origin.read(options, progress)), None

        def refused(error: InputError) -> None:
            self._refuse(error, origin, options, partial(self._open_text, origin))

        self._session.begin(make, refused=refused)

    def _refuse(
        self,
        error: InputError,
        origin: Origin | None,
        options: Mapping[str, Any],
        again: Reading,
    ) -> None:
        """With an `origin`, the banner offers to read it again under other options."""
        if origin is None:
            self._banner.refuse(error)
        else:
            retry = partial(self._ask_how_to_read, origin, options, again)
            self._banner.refuse(error, [("Import options…", retry)])

    def _edit_options(self) -> None:
        source = self._workspace.document.source
        if source.origin:
            again = partial(commands.read_again, self._workspace)
            self._ask_how_to_read(source.origin, source.options, again)

    def _ask_how_to_read(self, origin: Origin, options: Mapping[str, Any], use: Reading) -> None:
        from linexplorer_app.dialogs.importing import ImportDialog

        ImportDialog(self._window, origin, options, use)

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in home.recent_files():
            text = menu_text(f"{path.name}    {path.parent}")
            self.recent.addAction(action(self.recent, text, partial(self.open_path, path)))
        if self.recent.isEmpty():
            self.recent.addAction("Nothing yet").setEnabled(False)

    def _follow(self) -> None:
        document = self._workspace.document
        self.options.setEnabled(document.source.origin is not None)
        self.new_sample.setEnabled(document.source.recipe is not None)
        self.set_aside.setVisible(bool(document.set_aside))


def _exclusions(study: Study) -> dict[str, Column]:
    """A column that says why rows are excluded, if any are."""
    table, exclusions = study.table, study.document.edits.exclusions
    codes = np.full(len(table), np.nan)
    for code, ids in enumerate(exclusions.values()):
        codes[table.rows_of(ids)] = code
    reasons = tuple(f"excluded: {reason}" if reason else "excluded" for reason in exclusions)
    return {"exclusion": Column(codes, "text", reasons)} if exclusions else {}
