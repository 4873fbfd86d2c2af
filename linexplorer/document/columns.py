"""Changes to whole columns, and to the filters. Each refuses what would break the analysis."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from linexplorer.arrays import Rows, Vector
from linexplorer.data.frames import as_column
from linexplorer.data.table import Column, Table
from linexplorer.document.document import Document
from linexplorer.document.edits import Patch
from linexplorer.document.sheet import Plan, Sheet
from linexplorer.errors import InputError
from linexplorer.model.building import without_predictor
from linexplorer.model.computing import Computation
from linexplorer.model.expression import Expression, FormulaError, Name, Text
from linexplorer.model.formula import Model


def checked(document: Document) -> Document:
    """The document with its models read again, now that the columns have changed."""
    try:
        table, split = document.table(), document.split
        document = _with_each_model(document, partial(read_again, table=table))
    except FormulaError as error:
        raise InputError(f"That would break the analysis. {error.reason}") from None
    if not (split and split.column):
        return document
    if not table.has(split.column):
        raise InputError(f"The split needs a column “{split.column}”.")
    return replace(document, split=replace(split, column=table.find(split.column)))


def read_again(model: Model, table: Table) -> Model:
    """It raises if the table does not suit the model."""
    new = model.with_formula(model.formula, table)
    new = new.with_weights(model.weights.text if model.weights else None, table)
    references = {name: level for name, level in model.references.items() if name in table.columns}
    return replace(new, references=references, is_selected=model.is_selected)


def with_column(document: Document, name: str, kind: str = "number") -> Document:
    return _with_sheet(
        document, plans=(*document.sheet.plans, Plan(_new_name(document, name), kind=kind))
    )


def with_computed(
    document: Document, name: str, expression: str, instead_of: str | None = None
) -> Document:
    """A column that follows the others. It can use the columns to its left."""
    name = name.strip() if name.strip() == instead_of else _new_name(document, name)
    plan = Plan(name, expression=Computation(expression, document.table(), strict=True).text)
    if instead_of is None:
        return _with_sheet(document, plans=(*document.sheet.plans, plan))
    document = renamed(document, instead_of, name)
    edits = document.edits.renaming(name, None)
    return checked(replace(document, sheet=document.sheet.replacing(name, plan), edits=edits))


def with_derived(document: Document, ids: Rows, columns: Mapping[str, Vector]) -> Document:
    patches = {_new_name(document, name): Patch(ids, values) for name, values in columns.items()}
    plans = (*document.sheet.plans, *(Plan(name, is_derived=True) for name in patches))
    edits = replace(document.edits, derived={**document.edits.derived, **patches})
    return _with_sheet(document.with_edits(edits), plans=plans)


def without_column(document: Document, name: str) -> Document:
    """A predictor leaves the model too. Anything else that needs the column keeps it."""
    from linexplorer.model.parser import parse_expression

    sheet, model = document.sheet, document.model
    users = {f"the column {p.name}": p.expression for p in sheet.plans if p.expression}
    users |= {f"the filter {condition}": condition for condition in sheet.filters}
    users |= {
        "the response": model.response.text,
        "the weights": model.weights.text if model.weights else "1",
    }
    for user, text in users.items():
        if name in parse_expression(text).inputs:
            raise InputError(f"{name} cannot be deleted, because {user} needs it.")
    if document.split and document.split.column == name:
        raise InputError(f"{name} cannot be deleted, because the split needs it.")
    for pinned in document.pinned:
        if name in pinned.inputs:
            raise InputError(f"{name} cannot be deleted while {pinned.formula} is pinned.")
    if name in model.predictors:
        model = model.with_formula(without_predictor(model, name), document.table())
    sheet = replace(sheet.replacing(name), label=None if sheet.label == name else sheet.label)
    return checked(
        replace(document, sheet=sheet, model=model, edits=document.edits.renaming(name, None))
    )


def renamed(document: Document, old: str, new: str) -> Document:
    from linexplorer.model.parser import parse_expression, parse_formula

    if new.strip() == old:
        return document
    new, sheet, split = _new_name(document, new), document.sheet, document.split

    def spelled(expression: Expression) -> Expression:
        return expression.rewrite(
            lambda node: Name(new) if node == Name(old) and isinstance(node, Name) else node
        )

    def respelled(text: str) -> str:
        return spelled(parse_expression(text)).text

    plans = (
        replace(
            p,
            name=new if p.name == old else p.name,
            expression=p.expression and respelled(p.expression),
        )
        for p in sheet.plans
    )
    sheet = Sheet(
        tuple(plans),
        tuple(map(respelled, sheet.filters)),
        new if sheet.label == old else sheet.label,
    )

    def respelled_model(model: Model) -> Model:
        return replace(
            model,
            formula=" ~ ".join(spelled(side).text for side in parse_formula(model.formula)),
            weights=spelled(model.weights) if model.weights else None,
            references={new if k == old else k: level for k, level in model.references.items()},
            knots={respelled(term): knots for term, knots in model.knots.items()},
        )

    if split and split.column == old:
        split = replace(split, column=new)
    edits, unknowns = document.edits.renaming(old, new), document.unknowns
    unknowns = unknowns and unknowns.renaming(old, new)
    document = replace(document, sheet=sheet, split=split, edits=edits, unknowns=unknowns)
    return checked(_with_each_model(document, respelled_model))


def with_kind(document: Document, name: str, kind: str) -> Document:
    from linexplorer.data.reading.numerals import as_dates, holds_dates
    from linexplorer.data.reading.retyping import retyped

    plan, edits, column = document.sheet.plan(name), document.edits, document.table().column(name)
    if plan.expression or plan.is_derived:
        raise InputError(f"{name} is computed, and has the type that its computation gives it.")
    source, stored = document.source, None
    if plan.origin and (column.kind, kind) == ("number", "date"):
        stored = source.table.column(plan.origin)
        # A plan takes numbers for days since 1970, so 20240131 is a matter of how it is read.
        source = source.typed(plan.origin, kind) if holds_dates(stored) else source
    if patch := edits.cells.get(name):
        old = (
            as_column(name, patch.values)
            if column.kind == "text"
            else Column(patch.values.copy(), column.kind, strays=patch.strays_by_place)
        )
        new = retyped(name, old, kind) if source is document.source else as_dates(old, stored)
        for text in new.strays.values():
            raise InputError(f"“{text}”, which was typed into {name}, is not a {kind}.")
        edits = edits.with_patches({name: Patch(patch.ids, new.cells())})
    sheet = document.sheet.replacing(name, replace(plan, kind=kind))
    changed = replace(document, source=source, sheet=sheet, edits=edits)
    changed = checked(_without_references(changed, [name]))
    if np.isnan(changed.table().column(name).values).all() and not np.isnan(column.values).all():
        raise InputError(f"No cell of {name} can be read as a {kind}.")
    return changed


def with_case_merged(document: Document, names: list[str]) -> Document:
    plans = (replace(p, merges_case=True) if p.name in names else p for p in document.sheet.plans)
    return _with_sheet(_without_references(document, names), plans=tuple(plans))


def with_label(document: Document, name: str | None) -> Document:
    return _with_sheet(document, label=name)


def with_filters(document: Document, conditions: list[str]) -> Document:
    table = document.table()
    computations = [
        Computation(each, table, strict=each not in document.sheet.filters) for each in conditions
    ]
    for computation in computations:
        computation.require_condition()
    return _with_sheet(document, filters=tuple(dict.fromkeys(each.text for each in computations)))


def conditions_at(name: str, column: Column, row: int) -> list[str]:
    """The filters that one cell suggests.

    >>> conditions_at("net mass", Column(np.array([2.5])), 0)[:2]
    ['`net mass` >= 2.5', '`net mass` <= 2.5']
    """
    subject, value = Name(name), float(column.values[row])
    if not np.isfinite(value):
        return [f"is.na({subject})", f"!is.na({subject})"]
    written = (
        repr(value).removesuffix(".0")
        if column.kind == "number"
        else Text(column.spell(value)).text
    )
    operators = (">=", "<=", "==", "!=") if column.is_numeric else ("==", "!=")
    return [f"{subject} {operator} {written}" for operator in operators]


def _with_each_model(document: Document, change: Callable[[Model], Model]) -> Document:
    pinned = tuple(map(change, document.pinned))
    return replace(document.with_model(change(document.model)), pinned=pinned)


def _without_references(document: Document, names: list[str]) -> Document:
    def forget(model: Model) -> Model:
        kept = {name: level for name, level in model.references.items() if name not in names}
        return replace(model, references=kept)

    return _with_each_model(document, forget)


def _with_sheet(document: Document, **changes: object) -> Document:
    return replace(document, sheet=replace(document.sheet, **changes))  # type: ignore[arg-type]


def _new_name(document: Document, name: str) -> str:
    name = " ".join(name.split())
    if not name:
        raise InputError("A column needs a name.")
    if any(plan.name == name for plan in document.sheet.plans):
        raise InputError(f"There already is a column “{name}”.")
    return name
