"""Views of many fits, which are too much work to follow a drag."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from linexplorer.progress import Progress
from linexplorer_app.controls.basic import action, tool_button
from linexplorer_app.controls.progress import WorkIndicator
from linexplorer_app.plot.plot_view import PlotView
from linexplorer_app.state.running import Running
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace

T = TypeVar("T")


class WorkingView(PlotView, Generic[T]):
    """It keeps showing the last result, faded, until there is one for the data on screen."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.running: Running[T] = Running(self, self.redraw)
        self.indicator = WorkIndicator(
            self.running.worker, self.running.stop, "Stop, and keep what there is so far"
        )
        self.indicator.bar.setMaximumWidth(70)
        self.restart = tool_button(
            action(self, "Start again", self._restart, tip="Work out all that was stopped")
        )
        self.controls[:0] = [self.indicator, self.restart]
        self._asked: object = None
        self._is_waiting = False

    @property
    def is_stale(self) -> bool:
        return self._is_waiting or not self.running.is_current

    @property
    def state_of_work(self) -> str:
        """Empty once the result is complete."""
        if self._is_waiting:
            return "This catches up when the mouse is released"
        if self.running.is_stopped:
            return "Stopped before the end"
        return "" if self.running.is_finished or self.running.problem else "Working…"

    def ask(self, about: object, work: Callable[[Progress], Iterable[T]], is_quick: bool) -> None:
        """Starts `work` if the rows have changed, or what it is `about`."""
        snapshot, document = self.snapshot, self.snapshot.study.document
        key = about, document.source, document.edits, document.sheet, document.split
        is_quick |= snapshot.is_figure
        is_sliding = snapshot.is_sliding and not is_quick and key != self._asked
        self._is_waiting = bool(snapshot.drag) or is_sliding
        if not self._is_waiting:
            self._asked = key
            self.running.ask(key, work, is_quick)
        elif self.running.worker.is_busy:  # it would take time from the frames
            self.running.ask(object(), lambda _: (), is_quick=True)
        self.restart.setVisible(self.running.is_stopped)

    def draw(self, snapshot: Snapshot) -> None:
        if not (snapshot.drag and self._is_waiting and self.canvas.panels):
            super().draw(snapshot)

    def remark(self) -> str:
        return str(self.running.problem or "")

    def rest(self) -> None:
        super().rest()
        self.running.forget()
        self.restart.hide()

    def _restart(self) -> None:
        self.running.forget()
        self.redraw()
