"""Other data under the same analysis: next week's file, or a new draw from the generator."""

import itertools
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from linexplorer.data.generator import Recipe
from linexplorer.data.table import Table
from linexplorer.document.columns import checked, read_again
from linexplorer.document.document import Document
from linexplorer.document.edits import Edits
from linexplorer.document.sheet import Plan, Sheet, build_table
from linexplorer.document.source import Source
from linexplorer.errors import InputError
from linexplorer.model.formula import Model
from linexplorer.progress import Progress, unwatched
from linexplorer.wording import count

MOST_LISTED = 1000


def with_new_data(document: Document, source: Source) -> Document:
    """Keeps the models, split, filters and computed columns. Edits of rows are set aside.

    So are typed readings, which belong to the calibration that they were measured with.
    """
    sheet = _carried_over(document, source.table)
    listed = list(itertools.islice(_describe_edits(document), MOST_LISTED + 1))
    if len(listed) > MOST_LISTED:
        listed[-1] = f"… and more. In all: {', '.join(document.changes)}."
    try:
        model = replace(document.model, knots={})  # they were placed for the old data
        new = checked(Document(source, sheet, model, set_aside=tuple(listed), split=document.split))
        if (unknowns := document.unknowns) and unknowns.from_table:
            new = replace(new, unknowns=replace(unknowns, typed=""))
        return _with_pins(new, document.pinned)
    except InputError as error:
        reason = str(error).removeprefix("That would break the analysis. ")
        raise InputError(f"{source.name} does not suit this analysis. {reason}") from None


def options_for_next(options: Mapping[str, Any]) -> dict[str, Any]:
    """The next file is laid out like the last, but may well be longer."""
    kept = {name: value for name, value in options.items() if name != "last_row"}
    if "range" in kept:
        kept["range"] = (
            re.sub(r"(?<=[:A-Za-z])\$?\d+\s*$", "", kept["range"])
            if ":" in kept["range"]
            else kept["range"]
        )
    return kept


def reread(document: Document, source: Source) -> Document:
    """The same file under other options. The edits stay if its rows and columns do."""
    old, new = document.source.table, source.table
    kinds = [[(name, t.column(name).kind) for name in t.columns] for t in (old, new)]
    same_place = all(
        document.source.options.get(k) == source.options.get(k) for k in ("sheet", "range")
    )
    edits, shared = document.edits, min(len(old), len(new))
    # When only the end of the table has moved, the rows above it are still the same rows.
    same_start = {**document.source.options, "last_row": 0} == {**source.options, "last_row": 0}
    patches = (*edits.cells.values(), *edits.derived.values())
    touched = [edits.deleted, edits.excluded, *(patch.ids for patch in patches)]
    within = same_start and not edits.added and all((ids < shared).all() for ids in touched)
    if (len(old) == len(new) or within) and kinds[0] == kinds[1] and same_place:
        return checked(replace(document, source=source))
    try:
        return with_new_data(document, source)
    except InputError:
        return Document.of(source)


def regenerated(document: Document, recipe: Recipe, progress: Progress = unwatched) -> Document:
    """The analysis stays while the columns do, and the edits while the rows do too."""
    old, new = document.source.recipe, Document.generated(recipe, document.source.name, progress)
    if old is None or old.predictors != recipe.predictors:
        split = document.split if document.split and document.split.column is None else None
        return replace(_with_pins(new, document.pinned), split=split, set_aside=())
    if (old.n, old.seed) == (recipe.n, recipe.seed):
        return replace(document, source=new.source)
    try:
        kept = with_new_data(document, new.source)
        return replace(kept, set_aside=(), guess=document.guess, unknowns=document.unknowns)
    except InputError:
        return new


def prepared(document: Document, new: Table) -> Table:
    """Rows to predict, with the names, types and computed columns of the analysis."""
    plans: list[Plan] = []
    for plan in document.sheet.plans:
        if found := next(
            (name for name in (plan.name, plan.origin) if name and new.has(name)), None
        ):
            kept = replace(plan, origin=new.find(found), expression=None, merges_case=False)
            plans.append(kept)
        elif plan.expression:
            try:
                build_table(new.head(0), Sheet((*plans, plan)), Edits())
            except InputError:
                continue  # if the model needs it, predicting will say so
            plans.append(plan)
    used = {name for plan in plans for name in (plan.name, plan.origin)}
    others = [Plan(name, name) for name in new.columns if name not in used]
    return build_table(new, Sheet((*others, *plans)), Edits())


def _with_pins(document: Document, pinned: tuple[Model, ...]) -> Document:
    """Those that its data does not suit are set aside."""
    if not pinned:
        return document
    table, kept, lost = document.table(), [], []
    for model in pinned:
        try:
            kept.append(read_again(replace(model, knots={}), table))
        except InputError:
            lost.append(f"{model.formula} was pinned, and does not suit the new data")
    return replace(document, pinned=tuple(kept), set_aside=(*lost, *document.set_aside))


def _carried_over(document: Document, new: Table) -> Sheet:
    old, plans = document.source.table, []
    for plan in document.sheet.plans:
        if plan.expression:
            plans.append(plan)
        elif plan.origin and new.has(plan.origin):
            plans.append(replace(plan, origin=new.find(plan.origin)))
    known = {new.find(name) for name in old.columns if new.has(name)} | {p.name for p in plans}
    plans += [Plan(name, name) for name in new.columns if name not in known]
    label = document.sheet.label if any(p.name == document.sheet.label for p in plans) else None
    return Sheet(tuple(plans), document.sheet.filters, label)


def _describe_edits(document: Document) -> Iterator[str]:
    edits, loaded = document.edits, len(document.source.table)
    table = document.table()
    if document.unknowns:
        yield from (f"Readings of an unknown: {line}" for line in document.unknowns.lines)
    for reason, ids in edits.exclusions.items():
        yield from (f"Row {i + 1:,} was excluded{f': {reason}' if reason else ''}" for i in ids)
    yield from (f"Row {i + 1:,} was deleted" for i in edits.deleted[edits.deleted < loaded])
    if added := edits.added - int((edits.deleted >= loaded).sum()):
        yield f"{count(added, 'row')} had been added"
    for name, patch in edits.cells.items():
        column = table.column(name)
        for i, value in zip(patch.ids, patch.values, strict=True):
            is_empty = value is None or (column.is_numeric and np.isnan(value))
            empty = patch.strays.get(i, "nothing")
            text = empty if is_empty else column.spell(value) if column.is_numeric else value
            yield f"Row {i + 1:,}: {name} was set to {text}"
    for plan in document.sheet.plans:
        if not (plan.origin or plan.expression):
            yield f"The column {plan.name} held values for the old rows"
