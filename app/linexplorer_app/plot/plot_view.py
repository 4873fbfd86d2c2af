"""Views that are made of panels."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QHelpEvent
from PySide6.QtWidgets import QHBoxLayout, QToolTip, QVBoxLayout, QWidget

from linexplorer.regression import Regression
from linexplorer.wording import count
from linexplorer_app.controls.basic import action, explanation, row, tool_button
from linexplorer_app.controls.faults import reported
from linexplorer_app.plot.canvas import Canvas
from linexplorer_app.plot.drawing.explaining import text_at
from linexplorer_app.plot.drawing.sketch import Sketch
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.input.handling import Handling
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.point_panel import FlatPanel
from linexplorer_app.plot.rows.hovering import ring
from linexplorer_app.plot.space.frame import Frame
from linexplorer_app.state.lagging import Lagging
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.view import Obstacle, View

LINE_HEIGHT = 20
CATCHING_UP = {
    True: "Approximate until the mouse is released",
    False: "Catching up with every row…",
}

Caption = Sequence[Sequence[Words]]
P = TypeVar("P", bound=Panel)


class PlotView(View):
    caption_lines, footer_lines = 1, 0
    """Fixed, so that the plot does not move when a line comes or goes."""
    hint = ""
    """What to look for."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.content.setMouseTracking(True)
        self.canvas = Canvas(self.content, self.paint_on_top)
        self.canvas.failed.connect(self.give_up, Qt.ConnectionType.QueuedConnection)
        self._column = QVBoxLayout(self.content)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self.beside = QHBoxLayout()
        self._column.addLayout(self.beside, 1)
        self.beside.addWidget(self.canvas, 1)
        self._frames: list[Frame] = []
        self._frames_to_restore: list[Any] = []
        self.handling = Handling(self, self.canvas, workspace)
        self.handling.keyboard.reached.connect(self.redraw)
        self.fit_action = action(
            self, "Fit to the data", self.fit_to_data, "house-simple", ["Home"]
        )
        self.fit_action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.addAction(self.fit_action)
        self.controls.append(tool_button(self.fit_action))

    def panels(self, snapshot: Snapshot) -> Sequence[Panel]:
        """The panels to show now, each set up for it."""
        raise NotImplementedError

    def caption(self) -> Caption:
        return [[Words(self.hint, self.snapshot.theme.muted)]]

    def footer(self) -> Caption:
        return []

    def remark(self) -> str:
        """A sentence to show over the plot."""
        return ""

    def describe(self) -> str:
        snapshot = self.snapshot
        parts = ["".join(words.text for words in line) for line in self.caption()]
        if snapshot.fit and any(panel.has_points for panel in self.canvas.panels):
            parts.insert(0, count(snapshot.fit.n, "point"))
        if len(chosen := snapshot.selection) == 1:
            parts.append(f"{snapshot.study.table.name_of_row(int(chosen[0]))} selected")
        elif len(chosen):
            parts.append(f"{count(len(chosen), 'row')} selected")
        if handle := self.handling.keyboard.handle:
            parts.append(f"at {handle.name}")
        return "; ".join(" ".join(part.split()) for part in [*parts, self.remark()] if part.strip())

    def strip(self, *widgets: QWidget, stretch: int | None = None) -> QWidget:
        """Adds a row of controls under the plot. The one at `stretch` takes the spare room."""
        (holder := QWidget()).setLayout(layout := row(*widgets, stretch=stretch))
        layout.setContentsMargins(12, 2, 8, 4)
        layout.addStretch(int(stretch is None))
        holder.setCursor(Qt.CursorShape.ArrowCursor)
        self._column.addWidget(holder)
        return holder

    def switch(self, text: str, checked: bool = False, tip: str = "") -> QAction:
        return action(self, text, self.redraw, checked=checked, tip=tip)

    def draw(self, snapshot: Snapshot) -> None:
        panels = self.panels(snapshot)
        for panel in panels:
            panel.show(snapshot)
        for panel, saved in zip(panels, self._frames_to_restore, strict=False):
            with suppress(KeyError, TypeError, ValueError):  # a damaged camera is no great loss
                panel.frame.restore(saved)
        self._frames_to_restore, self._frames = [], [panel.frame for panel in panels]
        self.canvas.present(
            panels,
            snapshot,
            (4 + LINE_HEIGHT * self.caption_lines, LINE_HEIGHT * self.footer_lines),
        )

    def rest(self) -> None:
        self.canvas.present([], self.snapshot, (0, 0))

    def settings(self) -> dict[str, Any]:
        frames = self._frames_to_restore or [frame.settings() for frame in self._frames]
        return super().settings() | {"frames": frames}

    def restore(self, settings: Mapping[str, Any]) -> None:
        """Frames wait for the next drawing, which would otherwise fit them to the new data."""
        super().restore(settings)
        self._frames_to_restore = list(settings.get("frames", ()))

    def fit_to_data(self) -> None:
        for panel in self.canvas.panels:
            panel.fit_to_data()
        self.canvas.refresh()

    def position_of(self, row: int) -> QPoint:
        self.workspace.flush()
        for panel in self.canvas.panels:
            if (position := panel.position_of(row)) is not None:
                return self.canvas.to_widget(self, position)
        return super().position_of(row)

    def explanation_at(self, at: QPoint) -> str:
        def paint(sketch: Sketch) -> None:
            sketch.keeps_pictures = False  # which would hide the words in them
            self.canvas.paint_panels(sketch)

        if not self.canvas.panels:
            return ""
        place = self.canvas.from_widget(self, QPointF(at))
        ratio = self.devicePixelRatioF() * self.snapshot.zoom
        return explanation(text_at(place, paint, self.snapshot.theme, ratio))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            with reported():
                QToolTip.showText(event.globalPos(), self.explanation_at(event.pos()), self)
            return True
        return super().event(event)

    def paint_on_top(self, sketch: Sketch) -> None:
        bottom = self.canvas.room.height() - LINE_HEIGHT * self.footer_lines - 2
        for top, lines in ((3, self.caption()), (bottom, self.footer())):
            for line, runs in enumerate(lines):
                middle = top + LINE_HEIGHT * (line + 0.5)
                sketch.line_of_text(12, middle, runs, self.canvas.room.width() - 8)
        if remark := self.remark():
            frame = self.canvas.panels[0].frame  # a solid plot has its labels at the bottom
            sketch.paragraph(frame.area, Words(remark, sketch.theme.ink), len(frame.box) == 3)
        if self.handling.gesture:
            self.handling.gesture.paint(sketch)
        if not self.snapshot.is_figure and (handle := self.handling.keyboard.handle):
            ring(sketch, handle.at, 11)


class SinglePlot(PlotView):
    panel_type: type[FlatPanel]

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.panel = self.panel_type()

    def panels(self, snapshot: Snapshot) -> Sequence[Panel]:
        return [self.panel]


class DiagnosticPlot(SinglePlot):
    """A plot of standardised residuals, with a `digest` of every row that may lag behind a drag."""

    digest: Callable[[Regression], Any]

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._digest = Lagging(self, self.digest, self.redraw)

    def find_obstacle(self, snapshot: Snapshot) -> Obstacle | None:
        if snapshot.fit and snapshot.fit.is_exact and not self.handling.gesture:
            return Obstacle("The fit is exact, so there are no residuals to examine.")
        return super().find_obstacle(snapshot)

    def panels(self, snapshot: Snapshot) -> Sequence[Panel]:
        self.panel.digest = self._digest.get(snapshot)
        return [self.panel]

    def caption(self) -> Caption:
        hint = self.hint if self._digest.is_current else CATCHING_UP[self.snapshot.is_moving]
        return [[Words(hint, self.snapshot.theme.muted)]]

    def rest(self) -> None:
        super().rest()
        self._digest.forget()


class Pages(Generic[P]):
    """A panel for each of many things, a few at a time."""

    def __init__(self, view: PlotView, make: Callable[[], P], size: int = 4) -> None:
        self._view, self._make, self._size = view, make, size
        self._panels: list[P] = []
        self._choice = view.choice("Which panels to show")
        self._choice.hide()
        view.controls.insert(0, self._choice)
        view.remembered["page"] = self._choice

    def panels(self, count: int) -> dict[int, P]:
        """The panels of the chosen page, by the position of what each is to show."""
        starts = range(0, count, self._size)
        names = [f"{start + 1}–{min(start + self._size, count)} of {count}" for start in starts]
        page = names.index(self._choice.pick(names))
        self._choice.setVisible(len(names) > 1)
        shown = range(starts[page], min(starts[page] + self._size, count))
        while len(self._panels) < len(shown):
            self._panels.append(self._make())
        return dict(zip(shown, self._panels, strict=False))
