"""A document from JSON values and data frames. What does not add up raises, whatever it raises.

The keys that format 1 lacks are read with their defaults.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import polars as pl

from linexplorer.arrays import NO_ROWS, Rows
from linexplorer.data.generator import Recipe
from linexplorer.data.reading import ReadOptions
from linexplorer.data.reading.grid import check_size
from linexplorer.data.reading.options import TYPES
from linexplorer.data.table import Column, Table
from linexplorer.document.document import Document
from linexplorer.document.edits import Edits, Patch
from linexplorer.document.linx.writing import PLAN_KEYS, RECIPE_KEYS, SCHEMAS
from linexplorer.document.sheet import Plan, Sheet, build_table
from linexplorer.document.source import Source
from linexplorer.document.split import Split
from linexplorer.document.unknowns import Unknowns
from linexplorer.errors import InputError, Question
from linexplorer.model.formula import Model, Settings, read_model
from linexplorer.model.method import Method
from linexplorer.model.variables import read_curve

PARTS = ("data", *SCHEMAS)
MOST_ADDED_ROWS = 10_000_000

T = TypeVar("T")
Frames = Mapping[str, pl.DataFrame]


def assemble(manifest: Mapping[str, Any], frames: Frames) -> Document:
    return read_analysis(read_source(manifest["source"], frames), manifest, frames)


def read_analysis(source: Source, manifest: Mapping[str, Any], frames: Frames) -> Document:
    plans = tuple(Plan(*(entry[key] for key in PLAN_KEYS)) for entry in manifest["columns"])
    _require(len({_typed(plan.name, str) for plan in plans}) == len(plans), "repeated columns")
    _require(all(plan.kind in (None, *TYPES) for plan in plans), "an unknown type")
    sheet = Sheet(plans, _texts(manifest["filters"]), manifest["label"])
    _require(sheet.label in (None, *(plan.name for plan in plans)), "an unknown label column")
    added = _typed(manifest["added_rows"], int)
    _require(0 <= added <= MOST_ADDED_ROWS, "an impossible number of rows")
    check_size(len(source.table) + added, len(plans))
    try:
        unedited = build_table(source.table.head(0), replace(sheet, filters=()), Edits())
        edits = _edits(frames, unedited, added, len(source.table) + added)
        table = build_table(source.table, sheet, edits)
        model, *pinned = (
            _model(m, table) for m in [manifest["model"], *manifest.get("pinned", [])]
        )
        split = _split(manifest.get("split"), table)
    except InputError as error:
        raise ValueError(str(error)) from None
    guess = {name: float(b) for name, b in (manifest.get("guess") or {}).items()}
    _require(all(map(math.isfinite, guess.values())), "a line that is not finite")
    set_aside = _texts(manifest["set_aside"])
    document = Document(source, sheet, model, edits, set_aside, split, guess or None, tuple(pinned))
    return replace(document, unknowns=_unknowns(manifest.get("unknowns")))


def _unknowns(entry: Mapping[str, Any] | None) -> Unknowns | None:
    if entry is None:
        return None
    named_by, predictor = (_typed(entry.get(k) or "", str) for k in ("named_by", "predictor"))
    return Unknowns(
        _typed(entry.get("typed", ""), str),
        bool(entry.get("from_table")),
        named_by or None,
        predictor or None,
        {name: _typed(text, str) for name, text in entry.get("given", {}).items()},
    )


def _split(entry: Mapping[str, Any] | None, table: Table) -> Split | None:
    if entry is None:
        return None
    column = None if entry["column"] is None else table.find(_typed(entry["column"], str))
    return Split(entry["share"], _typed(entry["seed"], int), column, _typed(entry["value"], str))


def read_source(entry: Mapping[str, Any], frames: Frames) -> Source:
    levels, strays = (
        dict(_groups(frames["levels"], "column")),
        dict(_groups(frames["strays"], "column")),
    )
    columns = {}
    for about in entry["columns"]:
        name, kind, asked = about["name"], about["kind"], about["question"]
        _require(kind in TYPES, "an unknown type")
        values, labels = (
            frames["data"][name],
            levels[name]["level"] if name in levels else pl.Series([], dtype=pl.String),
        )
        if kind == "text":
            values = values.cast(pl.Enum(labels)).to_physical()
        odd = strays[name].sort("row") if name in strays else frames["strays"].clear()
        answers = (
            tuple((str(words), str(value)) for words, value in asked["answers"]) if asked else ()
        )
        columns[name] = Column(
            values.cast(pl.Float64).to_numpy(),
            kind,
            tuple(labels.to_list()),
            _typed(about["unit"], str),
            dict(zip(_ids(odd, len(values)).tolist(), _texts(odd["text"].to_list()), strict=True)),
            is_index=bool(about["is_index"]),
            is_derived=bool(about["is_derived"]),
            is_ordered=bool(about["is_ordered"]),
            question=Question(str(asked["text"]), str(asked["option"]), answers) if asked else None,
        )
    recipe = None
    if settings := entry["generator"]:
        recipe = Recipe(**{key: settings[key] for key in RECIPE_KEYS})
        recipe = replace(recipe, coefficients=tuple(recipe.coefficients))
        _require(_typed(recipe.seed, int) >= 0 and _typed(recipe.n, int) >= 0, "a faulty generator")
    ReadOptions.named(entry["options"])
    table = Table(columns, _texts(entry["notes"]))
    return Source(
        table,
        _typed(entry["name"], str),
        _typed(entry["credit"], str),
        recipe,
        options=entry["options"],
    )


def _edits(frames: Frames, table: Table, added: int, size: int) -> Edits:
    def patches(derived: bool) -> dict[str, Patch]:
        found = {}
        for name, cells in _groups(frames["cells"].filter(pl.col("derived") == derived), "column"):
            is_numeric = table.column(name).is_numeric
            values = (
                cells["number"].cast(pl.Float64).to_numpy()
                if is_numeric
                else np.array(cells["text"].to_list(), object)
            )
            odd = cells.filter(pl.col("text").is_not_null() & is_numeric)
            strays = zip(_ids(odd, size).tolist(), _texts(odd["text"].to_list()), strict=True)
            found[name] = Patch(_ids(cells, size), values, dict(strays))
        return found

    by_state = dict(_groups(frames["rows"], "state"))
    deleted = _ids(by_state["deleted"], size) if "deleted" in by_state else NO_ROWS
    excluded = _groups(by_state["excluded"], "reason") if "excluded" in by_state else iter(())
    exclusions = {reason: _ids(rows, size) for reason, rows in excluded}
    return Edits(patches(False), added, deleted, exclusions, patches(True))


def _model(entry: Mapping[str, Any], table: Table) -> Model:
    settings = Settings(entry["weights"], entry["se"], entry["level"], entry["references"])
    model = settings.applied(read_model(entry["formula"], table), table)
    knots = {term: tuple(map(float, values)) for term, values in entry["knots"].items()}
    for variable in model.variables:
        if variable.text in knots:
            curve, values = read_curve(variable), knots[variable.text]
            _require(
                curve is not None and len(values) == curve.size + 1, "the wrong number of knots"
            )
            _require(
                values == tuple(sorted(values))
                and values[0] < values[1]
                and values[-2] < values[-1],
                "knots out of order",
            )
    method = Method(entry.get("method", "ols"), entry.get("penalty"), entry.get("quantile", 0.5))
    return replace(model, knots=knots, method=method, is_selected=bool(entry.get("is_selected")))


def _groups(frame: pl.DataFrame, by: str) -> Iterator[tuple[str, pl.DataFrame]]:
    return ((_typed(key, str), rows) for (key,), rows in frame.group_by(by, maintain_order=True))


def _ids(frame: pl.DataFrame, size: int) -> Rows:
    _require(frame["row"].dtype.is_integer() and not frame["row"].has_nulls(), "faulty row numbers")
    ids = frame["row"].to_numpy().astype(np.intp)
    _require(bool((np.diff(ids, prepend=-1, append=size) > 0).all()), "rows out of range or order")
    return ids


def _texts(values: Any) -> tuple[str, ...]:
    return tuple(_typed(value, str) for value in _typed(values, list))


def _typed(value: Any, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"it holds {type(value).__name__} where {kind.__name__} belongs")
    return value


def _require(condition: bool, fault: str) -> None:
    if not condition:
        raise ValueError(f"it holds {fault}")
