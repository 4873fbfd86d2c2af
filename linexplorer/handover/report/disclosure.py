"""Every row that is not in the fit as it came from the source."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from linexplorer.arrays import Rows, without
from linexplorer.data.table import Column, Table
from linexplorer.document.document import Document
from linexplorer.document.sheet import base_column
from linexplorer.document.study import Study
from linexplorer.export.tables import TextTable
from linexplorer.handover.report.blocks import Block, Paragraph, RowList, Section, Tabled
from linexplorer.handover.rows import whole_table
from linexplorer.model.computing import Computation
from linexplorer.regression import Regression
from linexplorer.wording import count

TITLE = "Rows changed or left out"
MOST_CELLS = 300
"""How many edited cells are shown with their values. Beyond that, only their rows are listed."""
MOST_DESCRIBED, MOST_COLUMNS = 20, 5


def caution(study: Study) -> str:
    if not (alterations := study.table.alterations):
        return ""
    return f"The data have been altered: {', '.join(alterations)}. See “{TITLE}”, at the end."


def rows(study: Study, fit: Regression) -> Section:
    whole = whole_table(study.document)
    blocks = [*_edited(study.document, whole), *_removed(study, whole), *_unused(study, fit)]
    if not blocks:
        return Section(TITLE, [Paragraph("None: every row was used as it was loaded.")])
    numbering = "Rows count from 1 in the table as it was loaded, and on from there for added ones."
    return Section(TITLE, [*blocks, Paragraph(numbering, "remark")])


def _edited(document: Document, whole: Table) -> Iterator[Block]:
    edits, loaded = document.edits, document.source.table
    added = without(np.arange(len(loaded), document.row_count), edits.deleted)
    if len(added):
        yield RowList(f"{count(len(added), 'row')} added", added + 1)
    changed = {name: without(patch.ids, edits.deleted) for name, patch in edits.cells.items()}
    for name, ids in changed.items():
        if len(old := ids[ids < len(loaded)]):
            yield RowList(f"{count(len(old), 'row')} moved or edited in {name}", old + 1)

    cells = sorted((int(i), name) for name, ids in changed.items() for i in ids[:MOST_CELLS])
    before = {name: _before(document, whole, name) for name in changed}
    lines = [
        [
            str(i + 1),
            name,
            _spelled(before[name], i) if i < len(loaded) else "(added)",
            _spelled(whole.column(name), i),
        ]
        for i, name in cells[:MOST_CELLS]
    ]
    total = sum(map(len, changed.values()))
    caption = "The values" if total == len(lines) else f"The first {len(lines)} of {total:,} values"
    if lines:
        yield Tabled(caption, TextTable(["Row", "Column", "Was", "Is"], lines), is_prose=True)


def _before(document: Document, whole: Table, name: str) -> Column:
    plan = document.sheet.plan(name)
    if plan.expression:
        return Computation(plan.expression, whole).column(len(whole))
    if plan.is_derived:
        return whole_table(document.with_edits(replace(document.edits, cells={}))).column(name)
    return base_column(document.source.table, plan)


def _spelled(column: Column, row: int) -> str:
    is_missing = row >= len(column.values) or np.isnan(column.values[row])
    return column.strays.get(row, "(empty)") if is_missing else column.spell(column.values[row])


def _removed(study: Study, whole: Table) -> Iterator[Block]:
    document = study.document
    edits = document.edits
    if len(deleted := edits.deleted[edits.deleted < len(document.source.table)]):
        yield RowList(f"{count(len(deleted), 'row')} deleted", deleted + 1)
    remains = np.ones(len(whole), np.bool_)
    remains[edits.deleted] = False
    for condition in document.sheet.filters:
        holds = Computation(condition, whole).holds(len(whole))
        if len(failing := np.flatnonzero(remains & ~holds)):
            lead = f"{count(len(failing), 'row')} filtered out for not meeting {condition}"
            yield RowList(lead, failing + 1, follows_rule=True)
        remains &= holds
    for reason, ids in edits.exclusions.items():
        why = f"(“{reason}”)" if reason else "with no reason given"
        yield RowList(f"{count(len(ids), 'row')} excluded {why}", ids + 1)
        if len(ids) <= MOST_DESCRIBED:
            yield _described(whole, ids, document.model.inputs[:MOST_COLUMNS])
    if document.set_aside:
        yield Paragraph(
            "Edits that were made to earlier data have been set aside, and play no part."
        )


def _described(whole: Table, ids: Rows, names: Sequence[str]) -> Tabled:
    """Their labels and values, since a row's number need not be that in the file."""
    lines = [
        [whole.name_of_row(i), *(_spelled(whole.column(name), i) for name in names)]
        for i in ids.tolist()
    ]
    return Tabled("", TextTable(["Excluded", *names], lines), is_prose=True)


def _unused(study: Study, fit: Regression) -> Iterator[Block]:
    numbers = study.table.row_numbers
    if (split := study.document.split) and len(study.held_out):
        rule = f"{100 * split.share:g}% drawn at random with seed {split.seed}"
        rule = rule if split.column is None else f"where {split.column} is {split.value}"
        lead = f"{count(len(study.held_out), 'row')} held out to test the fit ({rule})"
        yield RowList(lead, numbers(study.held_out), follows_rule=True)
    for left_out in fit.observations.left_out:
        lead = f"{count(len(left_out.rows), 'row')} left out because {left_out.reason}"
        yield RowList(lead, numbers(left_out.rows), follows_rule=True)
