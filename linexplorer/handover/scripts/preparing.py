"""The steps from the table as it was loaded to the rows that are fitted, in either language."""

import numpy as np

from linexplorer.data.table import Table
from linexplorer.document.document import Document
from linexplorer.document.sheet import Plan
from linexplorer.document.study import Study
from linexplorer.handover.scripts.matrix import grouped
from linexplorer.handover.scripts.syntax import Syntax, comment
from linexplorer.model.arithmetic import COMPARISONS, evaluate
from linexplorer.model.expression import Call, Chain, Expression, Name, Number, Text
from linexplorer.model.parser import parse_expression
from linexplorer.model.variables import resolve
from linexplorer.regression import Regression
from linexplorer.wording import count, listing


def needed_plans(document: Document, table: Table) -> list[Plan]:
    """The columns that the model and the filters read, and those that they are computed from."""
    names = {*document.model.inputs}
    for condition in document.sheet.filters:
        names.update(_read(condition, table).inputs)
    for plan in reversed(document.sheet.plans):
        if plan.name in names and plan.expression:
            names.update(_read(plan.expression, table).inputs)
    return [plan for plan in document.sheet.plans if plan.name in names]


def editing(syntax: Syntax, study: Study, plans: list[Plan]) -> list[str]:
    document, lines = study.document, []
    edits, table = document.edits, syntax.table
    for plan in plans:
        if plan.expression:
            lines.append(syntax.compute(plan.name, _read(plan.expression, table)))
        elif not plan.origin:
            lines.append(syntax.add_column(plan.name, table.column(plan.name).is_numeric))
        for patches in (edits.derived, edits.cells):
            if (patch := patches.get(plan.name)) and len(patch.ids):
                lines.append(syntax.set_cells(plan.name, patch.ids, patch.values.tolist()))

    held_out = study.table.ids_of(study.held_out)
    groups = [("deleted", edits.deleted, ""), ("held_out", held_out, "Kept back as a test set.")]
    for k, (reason, ids) in enumerate(edits.exclusions.items(), 1):
        groups.append((f"excluded{k if len(edits.exclusions) > 1 else ''}", ids, reason))
    groups = [group for group in groups if len(group[1])]
    for variable, ids, reason in groups:
        lines += [comment(reason)] * bool(reason.strip())
        lines.append(syntax.assign(variable, syntax.row_numbers(ids)))
    lines += [syntax.drop_rows([variable for variable, _, _ in groups])] if groups else []

    if groups or edits.added or edits.cells or edits.derived:
        numbering = syntax.number_rows(len(document.source.table), edits.added)
        lines[:0] = [comment("Changes made in linexplorer. Rows count from 1."), *numbering]
    return lines + [syntax.keep_where(_read(each, table)) for each in document.sheet.filters]


def screening(syntax: Syntax, fit: Regression) -> list[str]:
    """Drops the rows that the model cannot use, with only the steps that these data need."""
    observations, design = fit.observations, fit.design
    if not observations.left_out:
        return []
    rows = np.concatenate([each.rows for each in observations.left_out])
    values = {name: column[rows] for name, column in observations.values.items()}
    reasons = listing([each.reason for each in observations.left_out])
    lines = [comment(f"{count(len(rows), 'row')} left out because {reasons}.")]
    is_gone = np.zeros(len(rows), np.bool_)
    if incomplete := [name for name, column in values.items() if np.isnan(column).any()]:
        lines.append(syntax.keep_complete(incomplete))
        is_gone |= np.isnan([values[name] for name in incomplete]).any(axis=0)
    sources = [*map(Name, values), design.response.source, *(f.source for f in design.families)]
    for source in sources:
        if (is_undefined := ~np.isfinite(evaluate(source, values)) & ~is_gone).any():
            lines.append(syntax.keep_finite(source))
            is_gone |= is_undefined
    if design.weights and not is_gone.all():
        lines.append(syntax.keep_where(Chain([design.weights, Number(0)], ">")))
    return [*lines, ""]


def _read(text: str, table: Table) -> Expression:
    """With dates as days, and rounding spelled out: R and NumPy each round in their own way."""

    def plain(node: Expression) -> Expression:
        match node:
            case Call(function="round", operands=(x, digits)):
                power = Chain([Number(10), grouped(digits)], "^")
                rounded = Call("round", [Chain([grouped(x), power], "*")])
                return Call("", [Chain([rounded, power], "/")])
            case Chain(operands=(Name() as name, Text()) | (Text(), Name() as name)) if (
                node.operators[0] in COMPARISONS and (column := table.column(name.name)).is_numeric
            ):
                return node.with_operands(
                    [
                        Number(column.code(x.value)) if isinstance(x, Text) else x
                        for x in node.operands
                    ]
                )
        return node

    return resolve(parse_expression(text), table).rewrite(plain)
