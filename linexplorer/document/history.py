"""Undo and redo."""

from dataclasses import dataclass

from linexplorer.document.document import Document

MAX_BYTES = 200_000_000
MAX_STEPS = 1000


@dataclass(frozen=True)
class Step:
    label: str
    document: Document


@dataclass(frozen=True)
class History:
    """Each step is labelled with the action that led to it."""

    steps: tuple[Step, ...]
    position: int = 0

    @property
    def document(self) -> Document:
        return self.steps[self.position].document

    @property
    def undo_label(self) -> str | None:
        return self.steps[self.position].label if self.position else None

    @property
    def redo_label(self) -> str | None:
        return self.steps[self.position + 1].label if self.position + 1 < len(self.steps) else None

    def undone(self) -> "History":
        return History(self.steps, max(self.position - 1, 0))

    def redone(self) -> "History":
        return History(self.steps, min(self.position + 1, len(self.steps) - 1))

    def amended(self, document: Document) -> "History":
        """The present step with its document replaced."""
        steps = list(self.steps)
        steps[self.position] = Step(steps[self.position].label, document)
        return History(tuple(steps), self.position)

    def after(self, label: str, document: Document) -> "History":
        """Forgets the oldest steps once they hold too much that the present does not share."""
        steps = [*self.steps[: self.position + 1], Step(label, document)][-MAX_STEPS:]
        counted = _arrays(document)
        spent = 0
        for age, step in enumerate(reversed(steps)):
            own = _arrays(step.document)
            spent += sum(size for key, size in own.items() if key not in counted)
            counted |= own
            if spent > MAX_BYTES and age > 1:  # the last action can always be undone
                steps = steps[-age:]
                break
        return History(tuple(steps), len(steps) - 1)


def _arrays(document: Document) -> dict[int, int]:
    """The sizes in bytes of what a document holds, by identity."""
    table = document.source.table
    sizes = {id(array): array.nbytes for array in document.edits.arrays}
    return sizes | {id(table): 8 * len(table) * len(table.columns)}
