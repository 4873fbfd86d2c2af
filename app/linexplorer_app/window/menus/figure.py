"""Saves views as figures, or copies them."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSizeF
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from linexplorer.errors import InputError
from linexplorer.export.atomic import replacing
from linexplorer.progress import Progress
from linexplorer_app.controls.basic import action, fill_menu
from linexplorer_app.controls.files import ask_for_target, beside, protect
from linexplorer_app.controls.progress import waiting
from linexplorer_app.figures.size import KINDS, LEAST_ROOM, Size, kind_of
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.window.docks import Docks
from linexplorer_app.window.session import Session

if TYPE_CHECKING:
    from linexplorer_app.figures.figure import Figure

LAYOUT = "The whole layout"


class FigureMenu(QObject):
    """A `subject` is the title of a view on screen, or `LAYOUT`."""

    def __init__(
        self, window: QWidget, workspace: Workspace, session: Session, docks: Docks
    ) -> None:
        super().__init__(window)
        self._window, self._workspace, self._session = window, workspace, session
        self._docks = docks
        self._last_size: Size | None = None
        self._last_path: Path | None = None
        self.ask = action(self, "&Figure…", self._ask, keys=["Ctrl+Shift+E"])
        self.copy_view = action(
            self, "Copy the view as an &image", self._copy_view, keys=["Ctrl+Shift+C"]
        )
        self.actions: list[QAction | None] = [self.ask, self.copy_view]
        """They go in the Share menu."""
        docks.menu_wanted.connect(fill_menu(QMenu(window), self.actions).popup)
        docks.rearranged.connect(self._follow_docks)

    def save(self, subject: str, size: Size, path: Path) -> None:
        """It is drawn at once, and written in the background."""
        from linexplorer_app.figures.formats import as_png

        with self._drawing() as progress:
            kind = kind_of(path)
            protect(path, [self._workspace.document.source.path, self._session.path])
            figure = self._figure(subject, progress)
            drawn = figure.image(size) if kind == "png" else figure.content(kind, size)

            def write(_: Progress) -> None:
                with replacing(path) as file:
                    file.write(drawn if isinstance(drawn, bytes) else as_png(drawn))

            done = partial(self._workspace.remarked.emit, f"Saved the figure as {path.name}")
            self._session.write(write, lambda _: done())

    def copy(self, subject: str, size: Size) -> None:
        with self._drawing() as progress:
            QApplication.clipboard().setImage(self._figure(subject, progress).image(size))
            self._workspace.remarked.emit(f"Copied as an image: {subject}")

    def _subjects(self) -> dict[str, QSizeF]:
        """With their sizes on screen; the current view first."""
        views = sorted(self._docks.on_screen, key=lambda view: view is not self._docks.current)
        widgets: dict[str, QWidget] = {view.title: view for view in views}
        if len(views) > 1:
            widgets[LAYOUT] = self._docks
        zoom, least = self._workspace.snapshot.zoom, QSizeF(*LEAST_ROOM) * 2
        return {k: (w.size().toSizeF() / zoom).expandedTo(least) for k, w in widgets.items()}

    def _figure(self, subject: str, progress: Progress) -> "Figure":
        from linexplorer_app.figures.figure import WHOLE, Figure

        views = self._docks.on_screen
        if subject != LAYOUT:
            views = {view: WHOLE for view in views if view.title == subject}
        return Figure(views, progress, is_layout=subject == LAYOUT)

    @contextmanager
    def _drawing(self) -> Iterator[Progress]:
        """Offers Cancel if it takes long, and shows what goes wrong in the banner."""
        try:
            with waiting(self._window, "Drawing the figure…") as progress:
                yield progress
        except InputError as error:
            self._session.report(error)

    def _ask(self) -> None:
        from linexplorer_app.figures.dialog import FigureDialog

        FigureDialog(self._window, self._subjects(), self._last_size, self._save_as, self._copy_as)

    def _save_as(self, subject: str, size: Size) -> bool:
        ending = self._last_path.suffix if self._last_path else ".png"
        name = "layout" if subject == LAYOUT else subject.lower()
        proposed = beside(self._workspace.document.source, f" {name}{ending}")
        if near := self._last_path or self._session.path:
            proposed = near.with_name(proposed.name)
        kinds = dict(sorted(KINDS.items(), key=lambda kind: kind[1] != ending))
        path = ask_for_target(self._window, "Save the figure", proposed, kinds)
        if path:
            self._last_size, self._last_path = size, path
            self.save(subject, size, path)
        return path is not None

    def _copy_as(self, subject: str, size: Size) -> bool:
        self._last_size = size
        self.copy(subject, size)
        return True

    def _copy_view(self) -> None:
        subject, size = next(iter(self._subjects().items()))
        self.copy(subject, Size(2 * size.width(), 2 * size.height(), "px", zoom=2))

    def _follow_docks(self) -> None:
        for each in (self.ask, self.copy_view):
            each.setEnabled(bool(self._docks.open_names))
