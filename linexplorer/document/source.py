"""Where the data came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from linexplorer.data.generator import Recipe
from linexplorer.data.reading import ReadOptions, read_content, read_table
from linexplorer.data.reading.source import read_bytes
from linexplorer.data.table import Column, Table
from linexplorer.errors import InputError, Question
from linexplorer.progress import Progress, unwatched


@dataclass(frozen=True, eq=False)
class Origin:
    """A file, or text that can only be had once, as from the clipboard."""

    name: str
    path: Path | None = None
    content: bytes = b""

    @staticmethod
    def of(path: Path) -> "Origin":
        if str(path) == "-":
            return Origin("Standard input", content=read_bytes("-", "Standard input", unwatched))
        return Origin(path.name, path.absolute())

    def read(self, options: Mapping[str, Any], progress: Progress = unwatched) -> "Source":
        if self.path:
            table = read_table(self.path, progress=progress, **options)
        else:
            table = read_content(self.content, self.name, progress=progress, **options)
        return Source(table, self.name, origin=self, options=options)


@dataclass(frozen=True, eq=False)
class Source:
    """The data as it arrived. Nothing ever changes it, or the file that it came from."""

    table: Table
    name: str
    credit: str = ""
    recipe: Recipe | None = None
    origin: Origin | None = None
    """Not saved: a document that is handed on must not tell, or reach into, anyone's folders."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """How it was read."""

    @property
    def path(self) -> Path | None:
        return self.origin.path if self.origin else None

    def reattached(self, path: Path, progress: Progress = unwatched) -> "Source":
        """Tied to the file again, if that still holds these data."""
        try:
            fresh = Origin.of(path).read(self.options, progress) if path.is_file() else self
        except InputError:
            return self
        old, new = self.table, fresh.table
        is_same = old.columns == new.columns and all(
            _is_same(old.column(name), new.column(name)) for name in old.columns
        )
        return fresh if is_same else self

    def read_alike(self, path: Path | str, progress: Progress = unwatched, **given: Any) -> Table:
        """Another file that is written like this one, with dates where this has them."""
        positions = ("sheet", "range", "header_row", "last_row", "types")
        options = {k: value for k, value in self.options.items() if k not in positions} | given
        new = read_table(path, progress=progress, **options)
        types = []
        for name in filter(new.has, self.table.columns):
            kind, other = self.table.column(name).kind, new.column(name)
            is_open = other.doubt and other.doubt.option == "types"
            if "date" in (kind, other.kind) and (kind != other.kind or is_open):
                types.append(f"{name}={kind}")
        if not types or "types" in given:
            return new
        return read_table(path, progress=progress, **options, types=",".join(types))

    def answered(self, question: Question, value: str) -> "Source":
        """It needs no file, so it also serves a document that was saved with the question open."""
        if question.option == "missing" and (earlier := self.options.get("missing")):
            value = f"{earlier},{value.rpartition(',')[2]}"
        if question.option == "types":
            return self.typed(*[*ReadOptions(types=value).column_types.items()][-1])
        return self._under(question.option, value)

    def typed(self, name: str, kind: str) -> "Source":
        """With a column in doubt, or of numbers that stand for dates, read as that kind."""
        return self._under("types", ReadOptions.named(self.options).types_with(name, kind))

    def _under(self, option: str, value: str) -> "Source":
        from linexplorer.data.reading.retyping import settled

        options, table = {**self.options, option: value}, self.table
        chosen = ReadOptions.named(options)
        columns = {name: settled(name, table.column(name), chosen) for name in table.columns}
        table = Table(columns, table.notes, sheets=table.sheets, placement=table.placement)
        return replace(self, table=table, options=options)


def _is_same(one: Column, other: Column) -> bool:
    mine, theirs = ((c.kind, tuple(c.levels), c.strays, c.question) for c in (one, other))
    return mine == theirs and np.array_equal(one.values, other.values, equal_nan=True)
