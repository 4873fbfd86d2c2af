"""Where the views are: each in a dock, arranged by a named layout or by hand."""

import difflib
import itertools
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QCloseEvent, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QDockWidget,
    QFrame,
    QHBoxLayout,
    QMainWindow,
    QSizePolicy,
)

from linexplorer.errors import InputError
from linexplorer_app.controls.basic import action, configured, label, tool_button
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.view import View
from linexplorer_app.views import VIEWS
from linexplorer_app.window.layouts import FIT, LAYOUTS, Places, divided, first, side_by_side

VIEW_TYPES = {view.name: view for view in VIEWS}
ORIENTATIONS = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


def check_view_name(name: str) -> None:
    if name not in VIEW_TYPES:
        nearest = difflib.get_close_matches(name, VIEW_TYPES, n=1)
        hint = f"Did you mean {nearest[0]}?" if nearest else f"There are {', '.join(VIEW_TYPES)}."
        raise InputError(f"There is no view “{name}”. {hint}")


class _Dock(QDockWidget):
    closed = Signal()

    def __init__(self, view: View) -> None:
        super().__init__(view.title)
        self.setObjectName(view.name)
        self.view = view
        self.setFeatures(self.features() & ~QDockWidget.DockWidgetFeature.DockWidgetFloatable)
        self.setWidget(view)
        title = label(view.title, "title")
        title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        bar = QHBoxLayout(frame := configured(QFrame(), objectName="titlebar"))
        bar.setContentsMargins(12, 3, 3, 1)
        bar.setSpacing(2)
        bar.addWidget(title, 1)
        for control in (*view.controls, tool_button(action(self, "Close", self.close, "x"))):
            bar.addWidget(control)
        self.setTitleBarWidget(frame)

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        self.closed.emit()


class Docks(QMainWindow):
    """A view is made when it is first shown, and after that only ever hidden."""

    view_made = Signal(View)
    rearranged = Signal()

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
        self._docks: dict[str, _Dock] = {}
        self._fit_view = ""
        self._unsized: Places = {}
        self._empty = label(
            "No view is open. Choose a layout in the toolbar, or a view in the View menu.",
            "sentence",
        )
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._empty.setParent(self)
        self._empty.hide()
        workspace.changed.connect(self._follow)

    @property
    def open_names(self) -> list[str]:
        return [name for name, dock in self._docks.items() if not dock.isHidden()]

    def use_layout(self, name: str) -> None:
        self._fit_view = _fit_view(self._workspace.snapshot)
        self._arrange(
            {self._fit_view if v == FIT else v: box for v, box in LAYOUTS[name].items()}, name
        )

    def side_by_side(self, names: Sequence[str]) -> None:
        self._arrange(side_by_side(names), None)

    def describe(self) -> dict[str, Any]:
        """The layout and every view's settings, as JSON values."""
        places = {}
        # Of views that share a box as tabs, the one in front comes last, and knows the box.
        for name in sorted(self.open_names, key=lambda name: self._docks[name].x() >= 0):
            dock = self._docks[name]
            box = max([dock, *self.tabifiedDockWidgets(dock)], key=QDockWidget.x).geometry()
            edges = box.left(), box.top(), box.right(), box.bottom()
            places[name] = [
                e / size for e, size in zip(edges, (self.width(), self.height()) * 2, strict=True)
            ]
        views = {name: dock.view.settings() for name, dock in self._docks.items()}
        return {"layout": self.layout_name, "places": self._unsized or places, "views": views}

    def restore(self, screen: Mapping[str, Any]) -> None:
        """What cannot be used of it is passed over: the data and the model matter more."""
        self._fit_view = _fit_view(self._workspace.snapshot)
        with suppress(KeyError, TypeError, ValueError, AttributeError):
            boxes = {k: np.array(box, np.float64).reshape(4) for k, box in screen["places"].items()}
            places = {
                k: np.nan_to_num(box).clip(0, 1).tolist()
                for k, box in boxes.items()
                if k in VIEW_TYPES
            }
            self._arrange(places, screen["layout"] if screen["layout"] in LAYOUTS else None)
            for name in VIEW_TYPES.keys() & screen["views"].keys():
                with suppress(KeyError, TypeError, ValueError, AttributeError, IndexError):
                    self._dock(name).view.restore(screen["views"][name])
                self._docks[name].view.redraw()

    def open(self, name: str) -> View:
        dock = self._dock(name)
        if dock.isHidden():
            shown = [self._docks[other] for other in self.open_names]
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

    def toggle(self, name: str) -> None:
        self._docks[name].close() if name in self.open_names else self.open(name)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._empty.setGeometry(self.rect())
        self._share_out()

    def _arrange(self, places: Places, name: str | None) -> None:
        docks = [self._dock(view) for view in places]
        for dock in self._docks.values():
            self.removeDockWidget(dock)
        if places:
            self.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, self._docks[first(places)])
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
                for before, after in itertools.pairwise(self._docks[first(g)] for g in groups):
                    self.splitDockWidget(before, after, orientation)
                for group in groups:
                    self._nest(group)
                return
        for name in places.keys() - {first(places)}:
            self.tabifyDockWidget(self._docks[first(places)], self._docks[name])

    def _share_out(self) -> None:
        """Sizes can only be given once this widget has its own."""
        places, self._unsized = self._unsized, {} if self.isVisible() else self._unsized
        for axis, room in enumerate((self.width(), self.height()) if places else ()):
            sizes = [max(round(room * (box[axis + 2] - box[axis])), 1) for box in places.values()]
            self.resizeDocks([self._docks[name] for name in places], sizes, ORIENTATIONS[axis])

    def _settle(self, layout_name: str | None) -> None:
        self.layout_name = layout_name
        self._empty.setVisible(not self.open_names)
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        self.rearranged.emit()

    def _dock(self, name: str) -> _Dock:
        check_view_name(name)
        if name not in self._docks:
            dock = self._docks[name] = _Dock(VIEW_TYPES[name](self._workspace))
            dock.setParent(self)
            dock.hide()
            dock.closed.connect(self._closed, Qt.ConnectionType.QueuedConnection)
            self.view_made.emit(dock.view)
        return self._docks[name]

    def _closed(self) -> None:
        self._settle(None)

    def _follow(self, snapshot: Snapshot) -> None:
        if (
            self.layout_name
            and self._fit_view in self.open_names
            and _fit_view(snapshot) != self._fit_view
        ):
            self.use_layout(self.layout_name)


def _fit_view(snapshot: Snapshot) -> str:
    observations = snapshot.study.observations
    return (
        "plane" if observations and len(observations.design.numeric_predictors) > 1 else "scatter"
    )
