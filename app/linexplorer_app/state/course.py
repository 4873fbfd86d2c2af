"""The lesson that a window has open, and the place in it."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from linexplorer.lessons.lesson import Lesson, Scene


class Course(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.lesson: Lesson | None = None
        self.saved: Lesson | None = None
        """As it was opened or last saved."""
        self.path: Path | None = None
        self.place = 0
        self.is_done = False
        """Whether the scene's goal has been met since it began."""
        self.discarded: list[tuple[Scene, int]] = []
        """Scenes that were removed or updated, with their places, so that they can be put back."""

    @property
    def scene(self) -> Scene | None:
        return self.lesson.scenes[self.place] if self.lesson and self.lesson.scenes else None

    @property
    def count(self) -> int:
        return len(self.lesson.scenes) if self.lesson else 0

    @property
    def is_unsaved(self) -> bool:
        return bool(self.count) and self.lesson is not self.saved

    def open(self, lesson: Lesson | None, path: Path | None, is_saved: bool = True) -> None:
        self.saved, self.path = lesson if is_saved else None, path
        self.discarded = []
        self.set(lesson, 0)

    def set(self, lesson: Lesson | None, place: int) -> None:
        self.lesson, self.is_done = lesson, False
        self.place = max(min(place, self.count - 1), 0)
        self.changed.emit()

    def discard(self, *replacement: Scene) -> None:
        if self.lesson and self.scene:
            self.discarded.append((self.scene, self.place))
            self.set(self.lesson.replacing(self.place, self.place + 1, *replacement), self.place)

    def put_back(self) -> None:
        scene, place = self.discarded.pop()
        self.set((self.lesson or Lesson()).replacing(place, place, scene), place)

    def note_saved(self, lesson: Lesson | None, path: Path | None) -> None:
        self.saved, self.path = lesson, path
        self.changed.emit()
