"""Where the views are: each in a dock, arranged by a named layout or by hand."""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QCursor, QHoverEvent, QMouseEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QDockWidget, QMainWindow, QWidget

from linexplorer_app.controls.basic import label
from linexplorer_app.figures.catalogue import saved_places
from linexplorer_app.state.agenda import LatePaint
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.view import View
from linexplorer_app.window.layouts import (
    LAYOUTS,
    Box,
    Places,
    divided,
    first,
    fit_view,
    places_in,
    side_by_side,
)
from linexplorer_app.window.stock import Dock, Stock

ORIENTATIONS = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class _Maximised(NamedTuple):
    """A view, and how all were arranged before it took their room."""

    name: str
    places: Places


class Docks(QMainWindow):
    """Each change is made at once. To keep it short, `prepare` the views that it will show."""

    view_made = Signal(View)
    rearranged = Signal()
    menu_wanted = Signal(QPoint)
    """For the current view, from its title bar."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setObjectName("docks")
        self.setWindowFlags(Qt.WindowType.Widget)
        self.setDockOptions(
            QMainWindow.DockOption.AllowNestedDocks | QMainWindow.DockOption.AllowTabbedDocks
        )
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.layout_name: str | None = None
        self._workspace = workspace
        self.stock = Stock(self, workspace)
        self.stock.made.connect(self._adopt)
        self._late_paint = LatePaint(self)
        self._study = workspace.snapshot.study
        self._fit_view = ""
        self._unsized: Places = {}
        self._maximised: _Maximised | None = None
        self._last_used: Dock | None = None
        self._empty = label(
            "No view is open. Choose a layout in the toolbar, or a view in the View menu.",
            "sentence",
        )
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._empty.setParent(self)
        self._empty.hide()
        workspace.changed.connect(self._follow)
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._note_focus)

    @property
    def open_names(self) -> list[str]:
        return [name for name, dock in self.stock.docks.items() if not dock.isHidden()]

    @property
    def maximised(self) -> str | None:
        return self._maximised.name if self._maximised else None

    @property
    def on_screen(self) -> dict[View, Box]:
        """The views that can be seen, from the top left."""
        places = sorted(self._places().items(), key=lambda place: tuple(place[1]))
        return {self.stock[k].view: box for k, box in places if self.stock[k].x() >= 0}

    @property
    def current(self) -> View | None:
        """The view that was last worked in; or else that under the mouse, or the largest."""

        def claim(view: View) -> tuple[bool, bool, int]:
            dock = self.stock[view.name]
            return dock is self._last_used, dock.underMouse(), dock.width() * dock.height()

        return max(self.on_screen, key=claim, default=None)

    def prepare(self, names: Iterable[str], then: Callable[[], object]) -> None:
        """Calls `then` once these views are made: at once if they are."""
        self.stock.prepare([name for name in names if name not in self.stock.docks], then)

    def prepare_layout(self, name: str, then: Callable[[], object]) -> None:
        self.prepare(places_in(name, self._workspace.snapshot.study), then)

    def use_layout(self, name: str) -> None:
        study = self._workspace.snapshot.study
        self._fit_view = fit_view(study)
        self._arrange(places_in(name, study), name)

    def side_by_side(self, names: Sequence[str]) -> None:
        self._arrange(side_by_side(names), None)

    def describe(self) -> dict[str, Any]:
        """The layout and every view's settings, as JSON values."""
        self._workspace.agenda.finish()
        return {
            "layout": self.layout_name,
            "places": self._maximised.places if self._maximised else self._places(),
            "maximised": self.maximised,
            "views": self.stock.settings(),
        }

    def restore(self, screen: Mapping[str, Any]) -> None:
        """What cannot be used of it is passed over: the data and the model matter more."""
        self._fit_view = fit_view(self._workspace.snapshot.study)
        with suppress(KeyError, TypeError, AttributeError):
            self.stock.restore(screen["views"])  # first, so that a new view is drawn only once
        with suppress(KeyError, TypeError, AttributeError):
            if (places := saved_places(screen)) is not None:
                self._arrange(places, screen["layout"] if screen["layout"] in LAYOUTS else None)
            self.maximise(screen.get("maximised"))

    def open(self, name: str) -> View:
        self._workspace.agenda.finish()
        if name != self.maximised:
            self.maximise(None)
        dock = self.stock[name]
        if dock.isHidden():
            self._let_go()
            shown = [self.stock[other] for other in self.open_names]
            roomiest = max(shown, key=lambda other: other.width() * other.height(), default=None)
            self.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, dock)
            if roomiest and not self.tabifiedDockWidgets(roomiest):
                is_wide = roomiest.width() > 1.2 * roomiest.height()
                across = Qt.Orientation.Horizontal if is_wide else Qt.Orientation.Vertical
                half = (roomiest.width() if is_wide else roomiest.height()) // 2
                self.splitDockWidget(roomiest, dock, across)
                dock.show()
                self.resizeDocks([roomiest, dock], [half, half], across)
            dock.show()
            self._settle(None)
        dock.raise_()
        return dock.view

    def clear(self) -> None:
        """Destroys every view, so that each starts afresh when it is next shown."""
        self._arrange({}, None)
        self._last_used = None
        self.stock.clear()

    def toggle(self, name: str) -> None:
        self._let_go()
        if name in self.open_names:
            self.stock[name].close()
        else:
            self.prepare([name], partial(self.open, name))

    def maximise(self, name: str | None) -> None:
        """Gives one of the open views all the room; with None, puts them back as they were."""
        self._workspace.agenda.finish()
        if name == self.maximised:
            return
        self._let_go()
        if self._maximised:
            closed = {self.maximised} - set(self.open_names)
            places = {k: box for k, box in self._maximised.places.items() if k not in closed}
            self._arrange(places, self.layout_name)
        if name in self.open_names:
            self._maximised = _Maximised(name, self._places())
            for other in set(self.open_names) - {name}:
                self.stock[other].hide()
            self.stock[name].show_size(True)
            self._last_used = self.stock[name]
        self._settle(self.layout_name)

    def toggle_size(self, name: str) -> None:
        self.maximise(None if self._maximised else name)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._empty.setGeometry(self.rect())
        self._share_out()

    def showEvent(self, event: QShowEvent) -> None:
        self._share_out()

    def _let_go(self) -> None:
        """Qt crashes if the docks change while a separator or a dock is held, or pointed at."""
        kind, at = QEvent.Type.MouseButtonRelease, QPointF(QCursor.pos())
        up = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
        for widget in (self, *(self.stock[name] for name in self.open_names)):
            widget.event(QMouseEvent(kind, widget.mapFromGlobal(at), at, *up))
        self.event(QHoverEvent(QEvent.Type.HoverLeave, at, at, at))

    def _places(self) -> Places:
        places = {}
        # Of views that share a box as tabs, the one in front comes last, and knows the box.
        for name in sorted(self.open_names, key=lambda name: self.stock[name].x() >= 0):
            dock = self.stock[name]
            box = max([dock, *self.tabifiedDockWidgets(dock)], key=QDockWidget.x).geometry()
            edges = box.left(), box.top(), box.right(), box.bottom()
            places[name] = [
                e / size for e, size in zip(edges, (self.width(), self.height()) * 2, strict=True)
            ]
        return self._unsized or places

    def _arrange(self, places: Places, name: str | None) -> None:
        self._workspace.agenda.finish()
        self._let_go()
        docks = [self.stock[view] for view in places]
        if self.isAncestorOf(self.window().focusWidget() or self.window()):
            self.setFocus()  # or it would fall to a button of the toolbar
        if self._maximised:
            self.stock[self._maximised.name].show_size(False)
            self._maximised = None
        for dock in self.stock.docks.values():
            self.removeDockWidget(dock)
        if places:
            self.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, self.stock[first(places)])
            self._nest(places)
        for dock in docks:
            dock.show()
            dock.raise_()
        self._unsized = places
        self._share_out()
        self._settle(name)

    def _nest(self, places: Places) -> None:
        """Divides the room that the first of these views has among them all."""
        for axis, orientation in enumerate(ORIENTATIONS):
            if len(groups := divided(places, axis)) > 1:
                for before, after in itertools.pairwise(self.stock[first(g)] for g in groups):
                    self.splitDockWidget(before, after, orientation)
                for group in groups:
                    self._nest(group)
                return
        for name in places:
            if name != first(places):
                self.tabifyDockWidget(self.stock[first(places)], self.stock[name])

    def _share_out(self) -> None:
        """Sizes can only be given once this widget has its own."""
        places, self._unsized = self._unsized, {} if self.isVisible() else self._unsized
        for axis, room in enumerate((self.width(), self.height()) if places else ()):
            sizes = [max(round(room * (box[axis + 2] - box[axis])), 1) for box in places.values()]
            self.resizeDocks([self.stock[name] for name in places], sizes, ORIENTATIONS[axis])

    def _settle(self, layout_name: str | None) -> None:
        self.layout_name = layout_name
        self.stock.shed()
        self._late_paint.hold()
        self._empty.setVisible(not self.open_names)
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        self.rearranged.emit()

    def _adopt(self, dock: Dock) -> None:
        name = dock.view.name
        dock.maximise.triggered.connect(lambda: self.toggle_size(name))
        dock.bar.customContextMenuRequested.connect(partial(self._offer_menu, name))
        dock.closed.connect(self._closed, Qt.ConnectionType.QueuedConnection)
        self.view_made.emit(dock.view)

    def _closed(self) -> None:
        self.maximise(None)
        self._settle(None)

    def _offer_menu(self, name: str, at: QPoint) -> None:
        self._last_used = self.stock[name]
        self.menu_wanted.emit(self._last_used.bar.mapToGlobal(at))

    def _note_focus(self, _: QWidget | None, focused: QWidget | None) -> None:
        holders = (
            dock for dock in self.stock.docks.values() if focused and dock.isAncestorOf(focused)
        )
        self._last_used = next(holders, self._last_used)

    def _follow(self, snapshot: Snapshot) -> None:
        """A layout swaps the scatter plot for the plane, and back, as the model needs."""
        self.stock.shed()
        before, self._study = self._study, snapshot.study
        if snapshot.study is not before and not snapshot.is_moving:
            self._late_paint.hold()
        if self.layout_name and self._is_outdated():
            self.prepare_layout(self.layout_name, self._swap)

    def _is_outdated(self) -> bool:
        shown = self._maximised.places if self._maximised else self.open_names
        return self._fit_view in shown and self._fit_view != fit_view(
            self._workspace.snapshot.study
        )

    def _swap(self) -> None:
        before, maximised = self._fit_view, self.maximised
        if self.layout_name and self._is_outdated():
            self.use_layout(self.layout_name)
            self.maximise(self._fit_view if maximised == before else maximised)
