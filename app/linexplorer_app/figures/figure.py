"""Views as they now are, painted afresh on white at any size."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QCoreApplication, QEventLoop, QRectF
from PySide6.QtGui import QImage

from linexplorer.errors import InputError
from linexplorer.progress import Progress, unwatched
from linexplorer_app.controls.basic import Choice
from linexplorer_app.figures import formats
from linexplorer_app.figures.parts import Part, paint_parts, parts_of, text_part
from linexplorer_app.figures.size import LEAST_ROOM, PIXELS_PER, Size
from linexplorer_app.plot.drawing.sketch import Sketch
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.plot_view import PlotView
from linexplorer_app.state.worker import Worker
from linexplorer_app.theme import LIGHT
from linexplorer_app.view import View

Box = Sequence[float]
"""Left, top, right and bottom, as shares of the figure."""
WHOLE = 0, 0, 1, 1
IN_PRINT = {"theme": LIGHT, "zoom": 1.0, "hover": None, "lit": None, "is_figure": True}


class Figure:
    """The views must be shown, if only off screen. `progress` is called while it waits for their
    results, and between the parts of the painting.

    A view that cannot apply raises `InputError`; in a layout, it shows its sentence instead.
    """

    def __init__(
        self, views: Mapping[View, Box], progress: Progress = unwatched, is_layout: bool = False
    ) -> None:
        if not views:
            raise InputError("No view is open, so there is nothing to draw.")
        self._views, self._progress = views, progress
        self._workspace = next(iter(views)).workspace
        self._wait()
        obstacles = [view.obstacle for view in views if view.obstacle]
        if len(obstacles) >= (len(views) if is_layout else 1):
            raise InputError(obstacles[0].sentence)

    @property
    def title(self) -> str:
        return ", ".join(view.title for view in self._views)

    @property
    def description(self) -> str:
        """For those who cannot see it."""
        sentences = []
        for view in self._views:
            with _posed(view):
                sentences.append(view.accessibleDescription())
        return "\n".join(filter(None, [*sentences, self._disclosure]))

    def image(self, size: Size) -> QImage:
        return formats.as_image(self.paint, size)

    def content(self, kind: str, size: Size) -> bytes:
        """`kind` is png, svg or pdf."""
        if kind == "svg":
            return formats.as_svg(self.paint, size, self.title, self.description)
        if kind == "pdf":
            return formats.as_pdf(self.paint, size, self.title)
        return self._compressed(self.image(size))

    def snug(self, size: Size) -> Size:
        """A table on its own is as high as its rows, up to a page; a plot keeps the size."""
        view, *others = self._views
        if others or isinstance(view, PlotView):
            return size
        width = size.pixels[0] / size.zoom
        with _posed(view):
            height = sum(p.height for p in (*self._parts(view, width), *self._notes(width))) + 6
        height = min(max(height, LEAST_ROOM[1] + 1), 1.4 * width) * size.zoom
        return replace(size, height=round(height / PIXELS_PER[size.unit], 2))

    def paint(self, sketch: Sketch, room: QRectF) -> None:
        notes = self._notes(room.width())
        above = room.adjusted(0, 0, 0, -sum(note.height for note in notes))
        paint_parts(sketch, notes, room.adjusted(0, above.height(), 0, 0))
        for done, (view, shares) in enumerate(self._views.items()):
            (pause := partial(self._progress, done / len(self._views)))()
            sides = zip(shares, above.size().toTuple() * 2, strict=True)
            left, top, right, bottom = (round(share * side) for share, side in sides)
            with _posed(view), sketch.inside(QRectF(left, top, right - left, bottom - top)) as box:
                paint_parts(sketch, self._parts(view, box.width(), pause), box)

    def _parts(
        self, view: View, width: float, pause: Callable[[], object] = lambda: None
    ) -> list[Part]:
        heading = Words(self._heading(view), LIGHT.ink, bold=True)
        return [text_part(heading, width)] * bool(heading.text) + parts_of(view, width, pause)

    def _notes(self, width: float) -> list[Part]:
        note = Words(self._disclosure, LIGHT.problem, 11)
        return [text_part(note, width)] * bool(note.text)

    @property
    def _disclosure(self) -> str:
        study = self._workspace.snapshot.study
        if study.document.source.recipe or not study.table.alterations:
            return ""
        return f"Altered data: {', '.join(study.table.alterations)}."

    def _heading(self, view: View) -> str:
        """A plot on its own explains itself, but a table must say which it is."""
        if isinstance(view, PlotView):
            return view.title * (len(self._views) > 1)
        choices = (c for c in view.remembered.values() if isinstance(c, Choice))
        return ": ".join([view.title, *(choice.currentText() for choice in choices)])

    def _compressed(self, image: QImage) -> bytes:
        """In the background, since that takes longer than the painting."""
        outcomes: list[bytes | Exception] = []
        worker = Worker(self._workspace)
        worker.run(lambda _: formats.as_png(image), outcomes.append, outcomes.append)
        try:
            self._wait(worker)
        finally:
            worker.deleteLater()
        if isinstance(outcome := outcomes[0], Exception):
            raise outcome
        return outcome

    def _wait(self, *others: Worker) -> None:
        self._workspace.flush()
        workers = [worker for view in self._views for worker in view.findChildren(Worker)]
        while busy := [
            each for each in (self._workspace.worker, *workers, *others) if each.is_busy
        ]:
            self._progress(min(worker.share_done for worker in busy))
            time.sleep(0.005)
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
            self._workspace.flush()


@contextmanager
def _posed(view: View) -> Iterator[None]:
    with view.posed(**IN_PRINT):
        for worker in view.findChildren(Worker):
            worker.wait()
        yield
