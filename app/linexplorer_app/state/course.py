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

    @property
    def scene(self) -> Scene | None:
        return self.lesson.scenes[self.place] if self.lesson and self.lesson.scenes else None

    @property
    def count(self) -> int:
        return len(self.lesson.scenes) if self.lesson else 0

    @property
    def is_unsaved(self) -> bool:
        return bool(self.count) and self.lesson is not self.saved

    def set(self, lesson: Lesson | None, place: int) -> None:
        self.lesson, self.is_done = lesson, False
        self.place = max(min(place, self.count - 1), 0)
        self.changed.emit()

    def note_saved(self, lesson: Lesson | None, path: Path | None) -> None:
        self.saved, self.path = lesson, path
        self.changed.emit()
