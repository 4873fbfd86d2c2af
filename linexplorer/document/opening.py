"""One way in for tables and saved documents alike."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from linexplorer.document import linx
from linexplorer.document.document import Document
from linexplorer.document.source import Origin
from linexplorer.errors import InputError
from linexplorer.model.formula import Settings
from linexplorer.progress import Progress, unwatched


def open_path(
    path: Path,
    formula: str | None = None,
    settings: Settings | None = None,
    options: Mapping[str, Any] | None = None,
    progress: Progress = unwatched,
) -> tuple[Document, linx.Screen | None]:
    """The screen is None for a table. For a document, `formula` and `settings` overrule its own."""
    if not linx.is_document(path):
        return Document.of(Origin.of(path).read(options or {}, progress), formula, settings), None
    if options:
        raise InputError(
            "Reading options are for tables: a document holds data that has been read."
        )
    document, screen = linx.load(path, progress)
    if formula or settings:
        table = document.table()
        model = document.model.with_formula(formula, table) if formula else document.model
        document = document.with_model(settings.applied(model, table) if settings else model)
    return document, screen
