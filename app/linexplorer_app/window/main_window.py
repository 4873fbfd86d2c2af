"""The window, and what scripts can ask of it."""

from collections.abc import Mapping, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QIcon,
    QKeyEvent,
)
from PySide6.QtWidgets import QHBoxLayout, QMainWindow, QVBoxLayout, QWidget

from linexplorer.data.table import Table
from linexplorer.document.document import Document
from linexplorer.document.examples import first_screen
from linexplorer.model.formula import Settings
from linexplorer.progress import Progress
from linexplorer.regression import Regression
from linexplorer_app import theme
from linexplorer_app.controls.basic import colour_icons, screen_of
from linexplorer_app.controls.progress import WorkIndicator
from linexplorer_app.figures.catalogue import view_type
from linexplorer_app.panels.banner import Banner
from linexplorer_app.panels.sidebar import Sidebar
from linexplorer_app.panels.status import Status
from linexplorer_app.plot.plot_view import PlotView
from linexplorer_app.state.home import chosen_theme
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.worker import Motion, Worker
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.view import View
from linexplorer_app.window.apology import Apology
from linexplorer_app.window.docks import Docks
from linexplorer_app.window.menus.bar import Menus
from linexplorer_app.window.menus.figure import FigureMenu
from linexplorer_app.window.menus.file import FileMenu
from linexplorer_app.window.menus.handover import HandoverMenu
from linexplorer_app.window.offer import RecoveryOffer
from linexplorer_app.window.presenting import Presenting
from linexplorer_app.window.session import Session
from linexplorer_app.window.teaching import Teaching

SIZE = 1400, 900
IDLE_MILLISECONDS = 1000


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, document: Document, views: Sequence[str] | None = None) -> None:
        for name in views or ():
            view_type(name)
        super().__init__()
        self._is_leaving = False
        self.setAcceptDrops(True)
        self.setFont(theme.font())
        self.setWindowIcon(QIcon(theme.icon_path("linexplorer.svg")))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.workspace = Workspace(self, document)
        self._theme = theme.named(chosen_theme())
        self.workspace.set(theme=self._theme)
        self._restyle()  # now, while there is nothing in it to restyle
        self.docks, self.sidebar = Docks(self.workspace), Sidebar(self.workspace)
        self.banner, self.status = Banner(self.workspace), Status(self.workspace)
        self.session = Session(self, self.workspace, self.docks)
        self.files = FileMenu(self, self.workspace, self.session, self.banner)
        self.figures = FigureMenu(self, self.workspace, self.session, self.docks)
        self.handover = HandoverMenu(self, self.workspace, self.session)
        self.presenting = Presenting(self, self.workspace, self.docks, self.sidebar)
        self.teaching = Teaching(
            self, self.workspace, self.session, self.docks, self.presenting.side_panel, _another
        )
        self.files.lesson_wanted.connect(self.teaching.open)
        sharing = [*self.figures.actions, None, *self.handover.actions]
        self.menus = Menus(
            self,
            self.workspace,
            self.docks,
            self.files,
            sharing,
            [*self.presenting.actions, self.presenting.side_panel],
            self.teaching.menu,
        )
        self.offer = RecoveryOffer(self.session, self.teaching)
        self.apology = Apology(self.workspace, [self.session.recovery, self.teaching.recovery])
        self.sidebar.replace.setDefaultAction(self.files.replace)
        for worker in (self.session.writer, self.teaching.reader):
            self.status.addPermanentWidget(WorkIndicator(worker, worker.cancel))
        self.session.changed.connect(self._name)
        self._lay_out()
        colour_icons(self, self._theme)
        self.workspace.changed.connect(self._follow)
        self.docks.view_made.connect(self._adopt)
        self.workspace.flush()
        self.docks.use_layout("Explore") if views is None else self.docks.side_by_side(views)
        self.docks.setFocus()
        self._name()
        self._importer = Worker(self)
        self._idle = QTimer(self, singleShot=True, interval=IDLE_MILLISECONDS)
        self._idle.timeout.connect(self._warm_up)
        self._idle.start()

    @property
    def fit(self) -> Regression | None:
        """The fit on screen, also in the middle of a drag; None while there is none."""
        self.teaching.reader.wait()
        self.workspace.agenda.finish()
        self.workspace.worker.wait()
        return self.workspace.snapshot.fit

    @property
    def table(self) -> Table:
        """The data on screen, with finished edits."""
        self.workspace.worker.wait()
        return self.workspace.snapshot.study.table

    def view(self, name: str) -> View:
        """The view of that name, opened if it was closed."""
        return self.docks.open(name)

    def open(
        self,
        path: str | Path,
        options: Mapping[str, Any] | None = None,
        formula: str | None = None,
        settings: Settings | None = None,
    ) -> None:
        """Reads a file in the background. If that fails, a banner says why and nothing changes."""
        self.files.open_path(Path(path), options, formula, settings)

    def save(self, path: str | Path) -> None:
        """Writes a .linx document before it returns, or raises `InputError`."""
        self.session.save_now(Path(path))

    def shut_down(self) -> None:
        """Closes without asking. Unsaved work is offered again at the next start."""
        self.session.writer.wait()
        self.workspace.cancel()
        self.workspace.flush()  # or the last edit would schedule a copy, and lock it, after this
        self.session.recovery.write_now()
        self.teaching.recovery.write_now()
        self._is_leaving = True
        self.close()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Some clickers send arrows. They step through a lesson if nothing else wants them."""
        if event.key() in (Qt.Key.Key_Right, Qt.Key.Key_Down):
            self.teaching.next.trigger()
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Up):
            self.teaching.back.trigger()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would let its owner delete it
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.open(next(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.workspace.agenda.finish()
        self.session.finish_typing()
        self.session.writer.wait()
        is_unsaved = self.session.has_unsaved_work or self.teaching.course.is_unsaved
        if not self._is_leaving and is_unsaved:
            event.ignore()
            self.teaching.after_asking(partial(self.session.after_asking, self._leave))
            return
        if not self._is_leaving:
            self.session.recovery.discard()
        self.offer.withdraw()
        self._idle.stop()
        for worker in self.findChildren(Worker):
            worker.cancel()
            worker.wait()
        super().closeEvent(event)
        self.closed.emit()

    def _warm_up(self) -> None:
        if Motion.goes_on():
            self._idle.start()
        else:
            self._importer.run(_import_ahead, lambda _: None, self.session.report)

    def _leave(self) -> None:
        self.session.forget_work()
        self.teaching.course.set(None, 0)
        self.close()

    def _name(self) -> None:
        name = self.session.name.replace("[*]", "[*][*]")
        self.setWindowTitle(f"{name}[*] – linexplorer")
        self.setWindowModified(self.session.has_unsaved_work)

    def _lay_out(self) -> None:
        beside = QHBoxLayout(centre := QWidget())
        above = QVBoxLayout()
        for layout in (beside, above):
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(0)
        above.addWidget(self.apology)
        above.addWidget(self.offer)
        above.addWidget(self.teaching.band)
        above.addWidget(self.banner.room)
        above.addWidget(self.docks, 1)
        beside.addWidget(self.sidebar)
        beside.addLayout(above, 1)
        self.setCentralWidget(centre)
        self.setStatusBar(self.status)
        room = screen_of(self).availableSize()
        is_real = QGuiApplication.platformName() != "offscreen"
        self.resize(
            *((min(SIZE[0], room.width()), min(SIZE[1], room.height() - 28)) if is_real else SIZE)
        )

    def _adopt(self, view: View) -> None:
        if isinstance(view, PlotView):
            view.handling.menu_wanted.connect(self.menus.for_points.popup)

    def _follow(self, snapshot: Snapshot) -> None:
        if snapshot.theme is not self._theme:
            self._theme = snapshot.theme
            self.docks.stock.restyle(self._unstyle, self._restyle)

    def _unstyle(self) -> None:
        """Qt goes over every widget twice to swap style sheets, but once to remove or set one."""
        self.setUpdatesEnabled(False)
        self.setStyleSheet("")

    def _restyle(self) -> None:
        self.setPalette(theme.palette(self._theme))
        self.setStyleSheet(theme.style_sheet(self._theme))
        colour_icons(self, self._theme)
        self.setUpdatesEnabled(True)


def _import_ahead(progress: Progress) -> None:
    """What the first screen does without, and the first formula or sample would wait for."""
    import_module("linexplorer.model.parser").parse_formula("y ~ x")
    progress(0.5)
    import_module("linexplorer.data.reading.formats")


_others: list[MainWindow] = []  # a window that nobody holds would vanish


def _another() -> Teaching:
    _others.append(window := MainWindow(first_screen(), views=[]))
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    window.destroyed.connect(lambda: _others.remove(window))
    window.workspace.agenda.add(window.show)
    return window.teaching
