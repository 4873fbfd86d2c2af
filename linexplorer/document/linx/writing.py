"""A document as JSON values and data frames.

The keys are spelled out, and not taken from the classes, so that the format outlives them.
"""

from typing import Any

import numpy as np
import polars as pl

from linexplorer.data.generator import Recipe
from linexplorer.data.table import Column, Table
from linexplorer.document.document import Document
from linexplorer.document.edits import Edits, Patch
from linexplorer.document.source import Source
from linexplorer.model.formula import Model

RECIPE_KEYS = (
    "n",
    "coefficients",
    "spread",
    "correlation",
    "noise",
    "noise_kind",
    "curvature",
    "outliers",
    "seed",
)
SPLIT_KEYS = ("share", "seed", "column", "value")
UNKNOWNS_KEYS = ("typed", "from_table", "named_by", "predictor", "given")
PLAN_KEYS = ("name", "origin", "expression", "kind", "merges_case", "is_derived")
SCHEMAS: dict[str, dict[str, Any]] = {
    "levels": {"column": pl.String, "level": pl.String},
    "strays": {"column": pl.String, "row": pl.Int64, "text": pl.String},
    "cells": {
        "column": pl.String,
        "derived": pl.Boolean,
        "row": pl.Int64,
        "number": pl.Float64,
        "text": pl.String,
    },
    "rows": {"row": pl.Int64, "state": pl.String, "reason": pl.String},
}


def describe(document: Document) -> dict[str, Any]:
    return {"source": describe_source(document.source), **describe_analysis(document)}


def describe_source(source: Source) -> dict[str, Any]:
    return {
        "name": source.name,
        "credit": source.credit,
        "options": dict(source.options),
        "notes": source.table.notes,
        "generator": _recipe(source.recipe),
        "columns": [_column(name, source.table.column(name)) for name in source.table.columns],
    }


def describe_analysis(document: Document) -> dict[str, Any]:
    sheet, split, unknowns = document.sheet, document.split, document.unknowns
    return {
        "columns": [{key: getattr(plan, key) for key in PLAN_KEYS} for plan in sheet.plans],
        "filters": sheet.filters,
        "label": sheet.label,
        "added_rows": document.edits.added,
        "set_aside": document.set_aside,
        "model": _model(document.model),
        "pinned": list(map(_model, document.pinned)),
        "split": split and {key: getattr(split, key) for key in SPLIT_KEYS},
        "guess": document.guess and dict(document.guess),
        "unknowns": unknowns and {key: getattr(unknowns, key) for key in UNKNOWNS_KEYS},
    }


def frames(document: Document) -> dict[str, pl.DataFrame]:
    return source_frames(document.source.table) | edit_frames(document.edits)


def source_frames(table: Table) -> dict[str, pl.DataFrame]:
    columns = {name: table.column(name) for name in table.columns}
    parts: dict[str, list[dict[str, Any]]] = {
        "levels": [{"column": k, "level": list(c.levels)} for k, c in columns.items() if c.levels],
        "strays": [
            {"column": name, "row": list(column.strays), "text": list(column.strays.values())}
            for name, column in columns.items()
            if column.strays
        ],
    }
    data = pl.DataFrame([_series(name, column) for name, column in columns.items()])
    return {"data": data} | {name: _stacked(part, SCHEMAS[name]) for name, part in parts.items()}


def edit_frames(edits: Edits) -> dict[str, pl.DataFrame]:
    parts: dict[str, list[dict[str, Any]]] = {
        "cells": [
            _cells(name, patch, patches is edits.derived)
            for patches in (edits.cells, edits.derived)
            for name, patch in patches.items()
            if len(patch.ids)
        ],
        "rows": [
            {"row": ids, "state": "deleted" if reason is None else "excluded", "reason": reason}
            for reason, ids in [(None, edits.deleted), *edits.exclusions.items()]
            if len(ids)
        ],
    }
    return {name: _stacked(part, SCHEMAS[name]) for name, part in parts.items()}


def _model(model: Model) -> dict[str, Any]:
    return {
        "formula": model.formula,
        "weights": model.weights.text if model.weights else None,
        "se": model.se,
        "level": model.level,
        "references": dict(model.references),
        "knots": dict(model.knots),
        "method": model.method.name,
        "penalty": model.method.penalty,
        "quantile": model.method.quantile,
        "is_selected": model.is_selected,
    }


def _recipe(recipe: Recipe | None) -> dict[str, Any] | None:
    return {key: getattr(recipe, key) for key in RECIPE_KEYS} if recipe else None


def _column(name: str, column: Column) -> dict[str, Any]:
    asked = column.question
    question = (
        {"text": asked.text, "option": asked.option, "answers": asked.answers} if asked else None
    )
    return {
        "name": name,
        "kind": column.kind,
        "unit": column.unit,
        "is_index": column.is_index,
        "is_derived": column.is_derived,
        "is_ordered": column.is_ordered,
        "question": question,
    }


def _series(name: str, column: Column) -> pl.Series:
    values = pl.Series(name, column.values, nan_to_null=True)
    if column.is_numeric:
        return values
    return pl.Series(name, column.levels, pl.String).gather(values.cast(pl.UInt32))


def _cells(name: str, patch: Patch, is_derived: bool) -> dict[str, Any]:
    values: dict[str, Any] = (
        {"text": patch.values.tolist()}
        if patch.values.dtype == object
        else {"number": patch.values}
    )
    if patch.strays:
        values["text"] = [patch.strays.get(i) for i in patch.ids.tolist()]
    return {"column": name, "derived": is_derived, "row": patch.ids, **values}


def _stacked(parts: list[dict[str, Any]], schema: dict[str, Any]) -> pl.DataFrame:
    """In each part, a single value stands for that value in every row."""

    def column(key: str, value: Any) -> pl.Expr:
        is_many = isinstance(value, list | np.ndarray)
        return pl.lit(pl.Series(value, dtype=schema[key]) if is_many else value, schema[key]).alias(
            key
        )

    frames = [pl.select(column(key, part.get(key)) for key in schema) for part in parts]
    return pl.concat([pl.DataFrame(schema=schema), *frames])
