"""From the table as it was loaded to the table on screen: columns, edits, then filters."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from linexplorer.arrays import Rows, contains
from linexplorer.data.table import Column, Table
from linexplorer.data.twins import case_note
from linexplorer.document.edits import Edits, Patch
from linexplorer.model.computing import Computation


@dataclass(frozen=True)
class Plan:
    """Where a column comes from: the loaded table, an expression, or neither, if it began empty."""

    name: str
    origin: str | None = None
    expression: str | None = None
    kind: str | None = None
    """The type that the user has given it."""
    merges_case: bool = False
    is_derived: bool = False


@dataclass(frozen=True)
class Sheet:
    """What holds for any rows, and so carries over to new data."""

    plans: tuple[Plan, ...]
    filters: tuple[str, ...] = ()
    label: str | None = None
    """The column that names the points."""

    @staticmethod
    def of(loaded: Table) -> "Sheet":
        return Sheet(tuple(Plan(name, name) for name in loaded.columns))

    def plan(self, name: str) -> Plan:
        return next(plan for plan in self.plans if plan.name == name)

    def replacing(self, name: str, *new: Plan) -> "Sheet":
        plans = (each for plan in self.plans for each in (new if plan.name == name else [plan]))
        return replace(self, plans=tuple(plans))


def build_table(loaded: Table, sheet: Sheet, edits: Edits) -> Table:
    """It shares the columns that nothing has touched."""
    size = len(loaded) + edits.added
    columns: dict[str, Column] = {}
    for plan in sheet.plans:
        if plan.expression:
            column = Computation(plan.expression, Table(columns)).column(size)
        else:
            column = _padded(base_column(loaded, plan), size)
        for patches in (edits.derived, edits.cells):
            column = _patched(column, patches[plan.name]) if plan.name in patches else column
        columns[plan.name] = column

    ids = None
    if len(edits.deleted) or sheet.filters:
        is_kept = np.ones(size, np.bool_)
        is_kept[edits.deleted] = False
        for condition in sheet.filters:
            is_kept &= Computation(condition, Table(columns)).holds(size)
        ids = np.flatnonzero(is_kept)
        columns = {name: _among(column, ids) for name, column in columns.items()}
    merged = {
        case_note(p.origin, loaded.column(p.origin).levels)
        for p in sheet.plans
        if p.merges_case and p.origin
    }
    notes = [note for note in loaded.notes if note not in merged]
    return Table(columns, notes, ids=ids, label=sheet.label)


_converted: WeakKeyDictionary[Column, tuple[object, Column]] = WeakKeyDictionary()


def base_column(loaded: Table, plan: Plan) -> Column:
    """A column that is not computed, before any edit."""
    if plan.origin is None:
        kind = "text" if plan.kind == "text" else "date" if plan.kind == "date" else "number"
        return Column(np.empty(0), kind, is_derived=plan.is_derived)  # type: ignore[arg-type]
    column, how = loaded.column(plan.origin), (plan.kind, plan.merges_case)
    if how in ((None, False), (column.kind, False)):
        return column
    if _converted.get(column, (None,))[0] != how:  # parsing again on every edit would be slow
        from linexplorer.data.reading.retyping import retyped

        converted = retyped(plan.name, column, plan.kind or column.kind)
        _converted[column] = (
            how,
            _case_merged(converted) if plan.merges_case else replace(converted),
        )
    return _converted[column][1]


def has_case_twins(column: Column) -> bool:
    return bool(case_note("", column.levels))


def _case_merged(column: Column) -> Column:
    """Each label takes its commonest spelling."""
    if not column.levels:
        return replace(column)
    codes = column.values[~np.isnan(column.values)].astype(np.intp)
    counts = np.bincount(codes, minlength=len(column.levels))
    by_count = [column.levels[k] for k in np.argsort(-counts, kind="stable")]
    spelling = {level.casefold(): level for level in reversed(by_count)}
    levels = [level for level in column.levels if spelling[level.casefold()] == level]
    return _recoded(column, levels, [spelling[level.casefold()] for level in column.levels])


def _recoded(column: Column, levels: list[str], old_as: list[str]) -> Column:
    if not old_as:
        return replace(column, levels=tuple(levels))
    codes = {level: code for code, level in enumerate(levels)}
    new = np.array([*(codes[level] for level in old_as), np.nan])
    values = new[np.nan_to_num(column.values, nan=-1).astype(np.intp)]
    return replace(column, values=values, levels=tuple(levels))


def _padded(column: Column, size: int) -> Column:
    if len(column.values) == size:
        return column
    return replace(
        column, values=np.append(column.values, np.full(size - len(column.values), np.nan))
    )


def _patched(column: Column, patch: Patch) -> Column:
    new = patch.values
    if not column.is_numeric:
        if unseen := sorted(set(new.tolist()) - {None, *column.levels}):
            from linexplorer.data.levels import in_level_order

            levels = [*column.levels, *unseen]
            levels = levels if column.is_ordered else in_level_order(levels)
            column = _recoded(column, levels, list(column.levels))
        codes: Mapping[str | None, float] = {level: k for k, level in enumerate(column.levels)}
        new = np.array([codes.get(text, np.nan) for text in new])
    values = column.values.copy()
    values[patch.ids] = new
    rows = np.fromiter(column.strays, np.intp)
    strays = {row: column.strays[row] for row in rows[~contains(patch.ids, rows)].tolist()}
    strays = dict(sorted({**strays, **patch.strays}.items()))
    return replace(column, values=values, strays=strays)


def _among(column: Column, ids: Rows) -> Column:
    rows = np.fromiter(column.strays, np.intp)
    rows = rows[contains(ids, rows)]
    places = np.searchsorted(ids, rows).tolist()
    strays = {place: column.strays[row] for place, row in zip(places, rows.tolist(), strict=True)}
    return replace(column, values=column.values[ids], strays=strays)
