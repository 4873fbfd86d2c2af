"""A scene's document as plain values: the parts of a saved document, less their defaults."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

import polars as pl

from linexplorer.data.generator import Recipe, generate
from linexplorer.document import examples
from linexplorer.document.document import Document
from linexplorer.document.linx import reading, writing
from linexplorer.document.linx.writing import SCHEMAS
from linexplorer.document.sheet import Sheet
from linexplorer.document.source import Source
from linexplorer.document.split import Split
from linexplorer.errors import InputError

Entry = Mapping[str, Any]

MOST_VALUES = 1_500_000
MOST_GENERATED_VALUES = 20_000  # beyond that, the generator's settings stand for the data
MOST_HELD, MOST_IN_SCENES = 50_000_000, 500_000_000  # values, with those that are generated
SOURCE: Entry = {"credit": "", "options": {}, "notes": (), "generator": None}
COLUMN: Entry = {
    "kind": "number",
    "unit": "",
    "question": None,
    "is_index": False,
    "is_derived": False,
    "is_ordered": False,
}
PLAN: Entry = {
    "origin": None,
    "expression": None,
    "kind": None,
    "merges_case": False,
    "is_derived": False,
}
MODEL: Entry = {
    "level": 0.95,
    "references": {},
    "knots": {},
    "method": "ols",
    "quantile": 0.5,
    "weights": None,
    "se": None,
    "is_selected": False,
}
ANALYSIS: Entry = {"filters": (), "label": None, "added_rows": 0, "set_aside": (), "pinned": []}


def describe_sources(sources: Sequence[Source]) -> list[Entry]:
    stored = [s for s in sources if not s.recipe or _size(s) <= MOST_GENERATED_VALUES]
    if (total := sum(map(_size, stored))) > MOST_VALUES:
        raise InputError(
            f"A lesson can hold {MOST_VALUES:,} values, and these scenes' data has {total:,}."
        )
    return [_describe_source(source, source in stored) for source in sources]


def describe_document(document: Document) -> Entry:
    entry = _pruned(writing.describe_analysis(document), ANALYSIS)
    entry["model"] = _pruned(entry["model"], MODEL)
    entry["columns"] = [_pruned(plan, PLAN) for plan in entry["columns"]]
    if document.sheet.plans == Sheet.of(document.source.table).plans:
        del entry["columns"]
    return entry | _records(writing.edit_frames(document.edits))


def require_modest(lesson: Entry) -> None:
    """A few lines can ask for any amount of data, so it is counted before any is made."""
    shapes = {name: _shape(entry) for name, entry in lesson["data"].items()}
    held, in_scenes = sum(rows * columns for rows, columns in shapes.values()), 0
    for scene in lesson["scene"]:
        rows, columns = shapes[scene["data"]]
        rows += abs(int(scene.get("added_rows", 0)))
        in_scenes += rows * (len(scene.get("columns", ())) or columns)
    if held > MOST_HELD or in_scenes > MOST_IN_SCENES or len(shapes) > len(lesson["scene"]) + 20:
        raise InputError("The lesson asks for too much data. Use smaller data in its scenes.")


def source_from(entry: Entry) -> Source:
    if "sample" in entry:
        return next(e for e in examples.samples() if e.title == entry["sample"]).load().source
    about = {**SOURCE, **entry, "notes": list(entry.get("notes", ()))}
    if "generator" in entry:
        about["generator"] = asdict(Recipe()) | entry["generator"]
    about["columns"] = [COLUMN | column for column in entry.get("columns", ())]
    data = pl.DataFrame([_series(column) for column in about["columns"]])
    source = reading.read_source(about, {"data": data} | _frames(entry, "levels", "strays"))
    if source.recipe and "columns" not in entry:
        return replace(source, table=generate(source.recipe))
    return source


def document_from(entry: Entry, source: Source) -> Document:
    plans = entry.get("columns") or [{"name": k, "origin": k} for k in source.table.columns]
    manifest = {**ANALYSIS, "filters": [], "set_aside": [], **entry} | {
        "columns": [PLAN | plan for plan in plans],
        "model": MODEL | entry["model"],
        "pinned": [MODEL | model for model in entry.get("pinned", ())],
        "split": asdict(Split()) | entry["split"] if "split" in entry else None,
    }
    return reading.read_analysis(source, manifest, _frames(entry, "cells", "rows"))


def _describe_source(source: Source, with_values: bool) -> Entry:
    entry = _pruned(writing.describe_source(source), SOURCE)
    columns = entry.pop("columns")
    if not with_values:
        return entry
    frames = writing.source_frames(source.table)
    data = frames.pop("data")
    entry["columns"] = [_pruned(c, COLUMN) | {"values": _values(data[c["name"]])} for c in columns]
    return entry | _records(frames)


def _values(series: pl.Series) -> list[Any]:
    """TOML has no null."""
    return series.fill_null("" if series.dtype == pl.String else float("nan")).to_list()


def _series(column: Entry) -> pl.Series:
    if column["kind"] == "text":
        return pl.Series(column["name"], [text or None for text in column["values"]], pl.String)
    return pl.Series(column["name"], list(map(float, column["values"])), pl.Float64)


def _records(frames: Mapping[str, pl.DataFrame]) -> dict[str, Any]:
    return {name: frame.to_dicts() for name, frame in frames.items() if len(frame)}


def _frames(entry: Entry, *names: str) -> dict[str, pl.DataFrame]:
    return {
        name: pl.DataFrame([{"derived": False} | row for row in entry.get(name, ())], SCHEMAS[name])
        for name in names
    }


def _pruned(entry: Entry, defaults: Entry) -> dict[str, Any]:
    return {k: value for k, value in entry.items() if k not in defaults or value != defaults[k]}


def _shape(entry: Entry) -> tuple[int, int]:
    if columns := entry.get("columns"):
        return len(columns[0]["values"]), len(columns)
    recipe = asdict(Recipe()) | entry.get("generator", {})
    return abs(int(recipe["n"])), len(recipe["coefficients"])


def _size(source: Source) -> int:
    return len(source.table) * len(source.table.columns)
