"""Where the views are: each in a dock, arranged by a named layout or by hand."""

import difflib
import itertools
import math
from collections.abc import Mapping, Sequence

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

VIEW_TYPES = {view.name: view for view in VIEWS}
FIT = "scatter or plane"

Layout = Sequence[tuple[int, Mapping[str, int]]]
"""Columns, each as its share of the width and its views with their shares of the height."""

LAYOUTS: dict[str, Layout] = {
    "Explore": [(57, {FIT: 72, "summary": 28}), (43, {"projection": 60, "residuals": 40})],
    "Geometry": [(42, {FIT: 62, "residuals": 38}), (58, {"projection": 100})],
    "Diagnose": [(50, {"residuals": 50, "spread": 50}), (50, {"qq": 50, "influence": 50})],
    "Predict": [(62, {"profiler": 68, "summary": 32}), (38, {"observed": 50, "predictors": 50})],
}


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
        self._unsized: Layout = []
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
        columns = [
            (
                width,
                {self._fit_view if view == FIT else view: share for view, share in views.items()},
            )
            for width, views in LAYOUTS[name]
        ]
        self._arrange(columns, name)

    def side_by_side(self, names: Sequence[str]) -> None:
        """In one row, or in several when that would leave them too narrow."""
        names = list(dict.fromkeys(names))
        width = math.ceil(len(names) / math.ceil(len(names) / 4)) if names else 0
        self._arrange([(1, dict.fromkeys(names[i::width], 1)) for i in range(width)], None)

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

    def _arrange(self, columns: Layout, name: str | None) -> None:
        docks = [[self._dock(view) for view in views] for _, views in columns]
        for dock in self._docks.values():
            self.removeDockWidget(dock)
        for column in docks:
            self.addDockWidget(
                Qt.DockWidgetArea.LeftDockWidgetArea, column[0], Qt.Orientation.Horizontal
            )
        for column in docks:
            for above, below in itertools.pairwise(column):
                self.splitDockWidget(above, below, Qt.Orientation.Vertical)
            for dock in column:
                dock.show()
        self._unsized = columns
        self._share_out()
        self._settle(name)

    def _share_out(self) -> None:
        """Sizes can only be given once this widget has its own."""
        columns = self._unsized
        if not columns:
            return
        self._unsized = [] if self.isVisible() else columns
        widths = [self.width() * width // sum(w for w, _ in columns) for width, _ in columns]
        firsts = [self._docks[next(iter(views))] for _, views in columns]
        self.resizeDocks(firsts, widths, Qt.Orientation.Horizontal)
        for _, views in columns:
            heights = [self.height() * share // sum(views.values()) for share in views.values()]
            self.resizeDocks(
                [self._docks[view] for view in views], heights, Qt.Orientation.Vertical
            )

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
