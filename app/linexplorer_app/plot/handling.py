"""Turns a view's mouse and key events into gestures."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QSinglePointEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from linexplorer.arrays import NO_ROWS, Vector
from linexplorer_app.plot import gestures
from linexplorer_app.plot.canvas import Canvas
from linexplorer_app.plot.gestures import Gesture, Keys, MoveHandle, MovePoints
from linexplorer_app.plot.handle import Handle, nearest
from linexplorer_app.plot.panel import Panel
from linexplorer_app.state.snapshot import Tool
from linexplorer_app.state.workspace import Workspace

DRAG_THRESHOLD = 4  # pixels; a hand that shakes less than this is clicking
NUDGE = 2  # pixels, and ten times that with Shift
ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class Handling(QObject):
    menu_wanted = Signal(QPoint)

    def __init__(self, view: QWidget, canvas: Canvas, workspace: Workspace) -> None:
        super().__init__(view)
        self.gesture: Gesture | None = None
        self._view, self._canvas, self._workspace = view, canvas, workspace
        self._button = Qt.MouseButton.NoButton
        self._nudged = np.zeros(2)
        self._row: int | None = None
        self._last_pressed: Panel | None = None
        view.setMouseTracking(True)
        view.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        view.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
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
            if kind == QEvent.Type.ShortcutOverride:  # no menu command may fire in mid-gesture
                event.setAccepted(self.gesture is not None)
                return self.gesture is not None
            return self._key_down(event) if kind == QEvent.Type.KeyPress else self._key_up(event)
        if kind == QEvent.Type.Leave and not self.gesture:
            self._point_at(None, None)
        elif kind in (QEvent.Type.FocusOut, QEvent.Type.Hide) and self.gesture:
            self._end(keep=self._button == Qt.MouseButton.NoButton)
        return False

    def _press(self, event: QMouseEvent) -> None:
        self._workspace.flush()
        at = self._position(event)
        if not self.gesture and (panel := self._panel_at(at)):
            self._view.setFocus(Qt.FocusReason.MouseFocusReason)
            self._button, self._last_pressed = event.button(), panel
            self.gesture = gestures.begin(
                self._workspace, panel, at, event.modifiers(), self._button
            )
            handle = self.gesture.handle if isinstance(self.gesture, MoveHandle) else None
            self._point_at(panel, self.gesture.row, handle, at)

    def _move(self, event: QMouseEvent) -> None:
        at, gesture = self._position(event), self.gesture
        if gesture is None:
            panel = self._panel_at(at)
            is_free = panel and not self._workspace.snapshot.is_moving
            row = panel.row_at(at, insist=False) if panel and is_free else None
            handle = nearest(panel.handles(), at, row is not None) if panel and is_free else None
            self._point_at(panel, None if handle else row, handle, at)
        elif self._button != Qt.MouseButton.NoButton:
            gesture.has_moved |= math.dist(at, gesture.start) >= DRAG_THRESHOLD
            if gesture.has_moved:
                gesture.move(at, event.modifiers())
                if not isinstance(gesture, MovePoints):  # whose snapshot brings the next frame
                    self._canvas.refresh()

    def _release(self, event: QMouseEvent) -> None:
        gesture = self.gesture
        if gesture is None or event.button() != self._button:
            return
        self._end(keep=True)
        self._workspace.flush()
        if not gesture.has_moved and event.button() == Qt.MouseButton.RightButton:
            row = gesture.panel.row_at(gesture.start, insist=True)
            if row is not None and row not in self._workspace.snapshot.selection:
                self._workspace.set(selection=np.array([row]))
            self._workspace.flush()
            self.menu_wanted.emit(event.globalPosition().toPoint())

    def _end(self, keep: bool) -> None:
        gesture, self.gesture = self.gesture, None
        if gesture is None:
            return
        if not keep:
            gesture.cancel()
        elif gesture.has_moved:
            gesture.finish()
        else:
            gesture.click()
        self._canvas.refresh()

    def _zoom(self, event: QWheelEvent) -> None:
        at = self._position(event)
        if not self.gesture and (panel := self._panel_at(at)):
            panel.frame.zoom(1.0015 ** event.angleDelta().y(), at)
            self._canvas.stir(panel)

    def _key_down(self, event: QKeyEvent) -> bool:
        if event.key() == Qt.Key.Key_Escape:
            if self.gesture:
                self._end(keep=False)
            else:
                self._workspace.set(selection=NO_ROWS)
            return True
        panels = self._canvas.panels
        if event.key() not in ARROWS or not (panels and len(self._workspace.snapshot.selection)):
            return False
        if self.gesture is None:
            panel = self._last_pressed if self._last_pressed in panels else None
            self._button, self._nudged = Qt.MouseButton.NoButton, np.zeros(2)
            self.gesture = MovePoints(
                self._workspace, panel or panels[0], np.zeros(2), Keys.NoModifier
            )
            self.gesture.has_moved = True
        if self._button == Qt.MouseButton.NoButton:
            step = NUDGE * (10 if event.modifiers() & Keys.ShiftModifier else 1)
            self._nudged = self._nudged + step * np.array(ARROWS[event.key()])
            # In three dimensions, left and right have no meaning but along the floor.
            is_sideways = self._nudged[0] and not self._nudged[1]
            keys = event.modifiers() & ~Keys.ShiftModifier
            self.gesture.move(self._nudged, Keys.ControlModifier if is_sideways else keys)
        return True

    def _key_up(self, event: QKeyEvent) -> bool:
        """Holding an arrow key down is one gesture, and so one undo step."""
        is_nudging = self.gesture is not None and self._button == Qt.MouseButton.NoButton
        if is_nudging and event.key() in ARROWS and not event.isAutoRepeat():
            self._end(keep=True)
        return is_nudging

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
