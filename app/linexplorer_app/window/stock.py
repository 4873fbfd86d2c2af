"""The views that a window has made, each in its dock."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QDockWidget, QWidget

from linexplorer_app.controls.basic import action, colour_icons, tool_button
from linexplorer_app.controls.title_bar import TitleBar
from linexplorer_app.figures.catalogue import VIEW_TYPES, restore, view_type
from linexplorer_app.state.worker import Worker
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.view import View

HUGE_ROWS = 2_000_000


class Dock(QDockWidget):
    closed = Signal()

    def __init__(self, view: View, room: QWidget) -> None:
        super().__init__(view.title)
        self.setObjectName(view.name)
        self.view = view
        self.setFeatures(self.features() & ~QDockWidget.DockWidgetFeature.DockWidgetFloatable)
        self.setWidget(view)
        self.maximise = action(self, "Maximise", lambda: None, "corners-out")
        buttons = [tool_button(self.maximise), tool_button(action(self, "Close", self.close, "x"))]
        self.bar = TitleBar(view.title, view.controls, buttons)
        self.bar.double_clicked.connect(self.maximise.trigger)
        self.bar.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setTitleBarWidget(self.bar)
        self.show_size(False)
        self.hide()
        self.setParent(room)
        self.ensurePolished()

    def show_size(self, is_maximised: bool) -> None:
        self.maximise.setText(text := "Restore" if is_maximised else "Maximise")
        self.maximise.setToolTip(text)
        self.maximise.setProperty("glyph", "corners-in" if is_maximised else "corners-out")
        colour_icons(self, self.view.workspace.snapshot.theme)

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        self.closed.emit()


class Stock(QObject):
    """A view is made when it is first needed, and then only hidden, until `clear` or `shed`."""

    made = Signal(Dock)

    def __init__(self, room: QWidget, workspace: Workspace) -> None:
        super().__init__(room)
        self.docks: dict[str, Dock] = {}
        self._room, self._workspace = room, workspace
        self._spares: dict[str, Dock] = {}
        """Made ahead, and never yet used."""
        self._settings: dict[str, Any] = {}
        """Of views that have yet to be made."""

    def __getitem__(self, name: str) -> Dock:
        if name not in self.docks:
            self._make_spare(name)
            self.docks[name] = dock = self._spares.pop(name)
            restore(dock.view, {"views": self._settings})
        return self.docks[name]

    def prepare(self, names: Iterable[str], then: Callable[[], object]) -> None:
        """Makes these views one at a time, while the window goes on as it is."""
        names, agenda = list(names), self._workspace.agenda

        def use() -> None:
            then()
            for name in self._spares.keys() & names:  # the user may have thought better of it
                self._spares.pop(name).deleteLater()

        steps = [partial(self._make_spare, name) for name in names]
        agenda.add(*steps, use) if steps or agenda.is_busy else then()

    def settings(self) -> dict[str, Any]:
        return self._settings | {name: dock.view.settings() for name, dock in self.docks.items()}

    def restore(self, settings: Mapping[str, Any]) -> None:
        self._settings |= (known := {k: v for k, v in settings.items() if k in VIEW_TYPES})
        for name in known.keys() & self.docks.keys():
            restore(view := self.docks[name].view, {"views": known})
            view.redraw()

    def clear(self) -> None:
        self._settings = {}
        for name in list(self.docks):
            self._destroy(name)

    def shed(self) -> None:
        """A hidden view holds the study that it last drew. If that is huge, only settings stay."""
        for name, dock in list(self.docks.items()):
            is_heavy = dock.isHidden() and len(dock.view.snapshot.study.table) > HUGE_ROWS
            # One without a parent is being restyled. To destroy a busy one would wait for its job.
            if (
                is_heavy
                and dock.parent()
                and all(worker.is_idle for worker in dock.findChildren(Worker))
            ):
                self._settings[name] = settings = dock.view.settings()
                settings.pop("frames", None)  # the model may be another by the time it is back
                self._destroy(name)

    def restyle(self, *steps: Callable[[], object]) -> None:
        """Qt would restyle all the hidden views at once, so they leave and come back singly."""
        self._workspace.agenda.finish()
        hidden = [dock for dock in self.docks.values() if dock.isHidden()]
        leaving = (partial(dock.setParent, None) for dock in hidden)
        returning = (partial(self._take_back, dock) for dock in hidden)
        self._workspace.agenda.add(*leaving, *steps, *returning)

    def _destroy(self, name: str) -> None:
        dock = self.docks.pop(name)
        for worker in dock.findChildren(Worker):
            worker.cancel()
        # Its arrays would otherwise wait for the garbage collector, which cannot see their size.
        held = vars(dock.view)
        dock.view.destroyed.connect(lambda: held.clear())
        dock.deleteLater()

    def _take_back(self, dock: Dock) -> None:
        dock.setParent(self._room)
        colour_icons(dock, self._workspace.snapshot.theme)

    def _make_spare(self, name: str) -> None:
        if name not in self._spares:
            self._spares[name] = dock = Dock(view_type(name)(self._workspace), self._room)
            self.made.emit(dock)
