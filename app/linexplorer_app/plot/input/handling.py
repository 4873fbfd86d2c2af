"""Turns a view's mouse and key events into gestures."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QSinglePointEvent, QWheelEvent

from linexplorer.arrays import Vector
from linexplorer_app.controls.faults import reported
from linexplorer_app.plot.canvas import Canvas
from linexplorer_app.plot.input import gestures
from linexplorer_app.plot.input.gestures import Gesture, MoveHandle, Navigate
from linexplorer_app.plot.input.keyboard import Keyboard
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.space.handle import Handle, nearest
from linexplorer_app.state.snapshot import Snapshot, Tool
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.view import View

DRAG_THRESHOLD = 4  # pixels; a hand that shakes less than this is clicking


class Handling(QObject):
    menu_wanted = Signal(QPoint)

    def __init__(self, view: View, canvas: Canvas, workspace: Workspace) -> None:
        super().__init__(view)
        self.keyboard = Keyboard(canvas, workspace)
        self._gesture: Gesture | None = None
        self._view, self._canvas, self._workspace = view, canvas, workspace
        self._button = Qt.MouseButton.NoButton
        self._row: int | None = None
        view.setMouseTracking(True)
        view.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        view.installEventFilter(self)
        view.obstructed.connect(self._cancel)  # the plot is hidden, and would miss the release
        workspace.overtaken.connect(self._give_way)

    @property
    def gesture(self) -> Gesture | None:
        return self._gesture or self.keyboard.gesture

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        with reported(self._abandon):
            return self._handle(event)
        return False

    def _abandon(self) -> None:
        """After an unexpected error, so that no drag is left half done."""
        self._gesture = self.keyboard.gesture = None
        if self._workspace.snapshot.is_moving:
            self._workspace.cancel()
            self._workspace.end_slide(keep=False)

    def _give_way(self) -> None:
        """A gesture holds rows and coefficients of the study that it began on, unless it pans."""
        if not isinstance(self.gesture, Navigate):
            self._cancel()

    def _cancel(self) -> None:
        self._end(keep=False)
        self.keyboard.end(keep=False)

    def _handle(self, event: QEvent) -> bool:
        kind = event.type()
        if isinstance(event, QMouseEvent):
            if kind == QEvent.Type.MouseMove:
                self._move(event)
            elif kind == QEvent.Type.MouseButtonRelease:
                self._release(event)
            else:
                self._press(event)
            return True
        if isinstance(event, QWheelEvent):
            self._zoom(event)
            return True
        if isinstance(event, QKeyEvent):
            return self._key(event)
        if kind == QEvent.Type.Leave and not self.gesture:
            self._point_at(None, None)
        elif kind in (QEvent.Type.FocusOut, QEvent.Type.Hide):
            self._end(keep=False)
            self.keyboard.end(keep=True)
        elif isinstance(event, QContextMenuEvent) and event.reason() == event.Reason.Keyboard:
            self.menu_wanted.emit(event.globalPos())
            return True
        return False

    def _key(self, event: QKeyEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride:  # no menu command may fire in mid-gesture
            event.setAccepted(self.gesture is not None)
            return self.gesture is not None
        if self._gesture:
            if event.key() == Qt.Key.Key_Escape:
                self._end(keep=False)
            return True
        if not self._view.hasFocus() and self._view.focusWidget() not in (None, self._view):
            return False  # it comes from a control under the plot, which had no use for it
        is_press = event.type() == QEvent.Type.KeyPress
        return self.keyboard.press(event) if is_press else self.keyboard.release(event)

    def _press(self, event: QMouseEvent) -> None:
        self._workspace.flush()
        at = self._position(event)
        if not self.gesture and (panel := self._panel_at(at)):
            self._view.setFocus(Qt.FocusReason.MouseFocusReason)
            self._button, self.keyboard.preferred = event.button(), panel
            self.keyboard.let_go()
            self._gesture = gesture = gestures.begin(
                self._workspace, panel, at, event.modifiers(), self._button
            )
            handle = gesture.handle if isinstance(gesture, MoveHandle) else None
            self._point_at(panel, gesture.row, handle, at)

    def _move(self, event: QMouseEvent) -> None:
        at, gesture = self._position(event), self._gesture
        if gesture is None:
            panel = self._panel_at(at)
            is_free = panel and not self._workspace.snapshot.is_moving
            row = panel.row_at(at, insist=False) if panel and is_free else None
            handle = nearest(panel.handles(), at, row is not None) if panel and is_free else None
            self._point_at(panel, None if handle else row, handle, at)
        else:
            gesture.has_moved |= math.dist(at, gesture.start) >= DRAG_THRESHOLD
            if gesture.has_moved:
                before = self._workspace.snapshot
                gesture.move(at, event.modifiers())
                self._show_since(before)

    def _release(self, event: QMouseEvent) -> None:
        gesture = self._gesture
        if gesture is None or event.button() != self._button:
            return
        self._end(keep=True)
        if not gesture.has_moved and event.button() == Qt.MouseButton.RightButton:
            self._workspace.flush()
            row = gesture.panel.row_at(gesture.start, insist=True)
            if row is not None and row not in self._workspace.snapshot.selection:
                self._workspace.set(selection=np.array([row]))
            self._workspace.flush()
            self.menu_wanted.emit(event.globalPosition().toPoint())

    def _end(self, keep: bool) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture is None:
            return
        before = self._workspace.snapshot
        if not keep:
            gesture.cancel()
        elif gesture.has_moved:
            gesture.finish()
        else:
            gesture.click()
        self._show_since(before)

    def _show_since(self, before: Snapshot) -> None:
        if self._workspace.snapshot is before:  # a new one brings the next frame itself
            self._canvas.refresh()

    def _zoom(self, event: QWheelEvent) -> None:
        at = self._position(event)
        if not self.gesture and (panel := self._panel_at(at)):
            panel.frame.zoom(1.0015 ** event.angleDelta().y(), at)
            self._canvas.stir(panel)

    def _point_at(
        self,
        pointed: Panel | None,
        row: int | None,
        handle: Handle | None = None,
        at: Vector | None = None,
    ) -> None:
        snapshot = self._workspace.snapshot
        if row != snapshot.hover and (row is not None or self._row is not None):
            self._workspace.set(hover=row)
        self._row = row
        for panel in self._canvas.panels:
            was_pointed_at, panel.is_pointed_at = panel.is_pointed_at, panel is pointed
            panel.pointer = at if panel is pointed else None
            panel.active_handle = handle.name if handle and panel is pointed else None
            if was_pointed_at or panel is pointed:
                panel.pointed()
        self._canvas.refresh()
        cursor = Qt.CursorShape.ArrowCursor
        if handle:
            cursor = (
                Qt.CursorShape.OpenHandCursor if handle.drag else Qt.CursorShape.PointingHandCursor
            )
        elif pointed and pointed.has_points and snapshot.tool is not Tool.MOVE:
            cursor = Qt.CursorShape.CrossCursor
        elif row is not None:
            cursor = (
                Qt.CursorShape.PointingHandCursor
                if snapshot.is_locked
                else Qt.CursorShape.OpenHandCursor
            )
        self._view.setCursor(cursor)

    def _panel_at(self, at: Vector) -> Panel | None:
        return next((panel for panel in self._canvas.panels if panel.room.contains(*at)), None)

    def _position(self, event: QSinglePointEvent) -> Vector:
        return self._canvas.from_widget(self._view, event.position())
