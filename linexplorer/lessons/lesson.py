"""A lesson is immutable, like a document. An edit is a function from one to the next."""

from dataclasses import dataclass, replace
from pathlib import Path

from linexplorer.document.document import Document
from linexplorer.document.linx import Screen

SUFFIX = ".lesson"
LONGEST_TEXT = 10_000  # characters that are shown


@dataclass(frozen=True, eq=False)
class Scene:
    document: Document
    screen: Screen
    title: str = ""
    text: str = ""
    """Markdown, with $mathematics$ and {{quantities}}."""
    task: str = ""
    """What the learner is asked to do, written like `text`."""
    goal: str = ""
    """The condition on quantities that says when the task is done."""


@dataclass(frozen=True, eq=False)
class Lesson:
    title: str = "Untitled lesson"
    scenes: tuple[Scene, ...] = ()

    def replacing(self, start: int, stop: int, *new: Scene) -> "Lesson":
        return replace(self, scenes=(*self.scenes[:start], *new, *self.scenes[stop:]))

    def moving(self, place: int, to: int) -> "Lesson":
        return self.replacing(place, place + 1).replacing(to, to, self.scenes[place])


def is_lesson(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX
