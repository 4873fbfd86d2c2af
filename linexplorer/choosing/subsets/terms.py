"""What each term of a model brings to a subset, whichever other terms are there.

The model's own columns will not do. They are centred, so that its x² holds some x; and a category
is coded against the terms before it, which a subset may lack.
"""

from collections.abc import Iterable

import numpy as np

from linexplorer.arrays import Mask, Matrix, Rows
from linexplorer.data.table import Column, Table
from linexplorer.errors import InputError
from linexplorer.model.design import Design
from linexplorer.model.expression import Name
from linexplorer.model.formula import Model, read_model
from linexplorer.model.terms import Term, term_text
from linexplorer.model.variables import is_category

MOST_LEVELS = 20
ALWAYS = -1
"""The owner of the intercept and of the response."""


def term_label(term: Term) -> str:
    return term_text(term).replace("`", "")


def find_terms(names: Iterable[str], model: Model, table: Table) -> list[int]:
    """The positions of terms that are named as a formula would, or by their bare column."""
    places = {frozenset(term): position for position, term in enumerate(model.terms)}
    found = []
    for name in names:
        text = Name(name).text if table.has(name) else name
        for term in read_model(f"{model.response} ~ {text}", table).terms:
            if frozenset(term) not in places:
                raise InputError(
                    f"{term_text(term)} is not in the formula, so it cannot be forced."
                )
            found.append(places[frozenset(term)])
    return found


def spare_terms(model: Model, table: Table) -> list[Term]:
    """The columns that the model does not read, and that could well be predictors.

    One that is mostly missing would take its rows from every subset.
    """

    def is_usable(column: Column) -> bool:
        sample = column.values[:: len(table) // 1000 + 1]
        is_known = 2 * np.isfinite(sample).sum() > len(sample) and not column.question
        return bool(is_known) and (column.is_numeric or len(column.levels) <= MOST_LEVELS)

    unused = (name for name in table.measurements if name not in model.inputs)
    return [(Name(name),) for name in unused if is_usable(table.column(name))]


def parts(model: Model) -> Mask:
    """[i, j] says whether term j is a part of the interaction i."""
    sets = [frozenset(term) for term in model.terms]
    needs = np.zeros((len(sets),) * 2, dtype=np.bool_)
    for i, whole in enumerate(sets):
        if len(whole) > 1:
            needs[i] = [part < whole for part in sets]
    return needs


def separate(design: Design, table: Table) -> tuple[Matrix, Rows]:
    """Columns that stand by themselves, made from the design's, and the term that owns each.

    Every term has at least one, and the response is the last.
    """
    model = design.model
    _check_coding(model, table)
    owners = np.array([ALWAYS if c.term is None else c.term for c in design.columns] + [ALWAYS])
    columns = _uncentred(design, owners)
    constant = np.zeros(len(owners))
    for column, sign in (design.span.express(frozenset()) or {}).items():
        constant[column] = sign
    added: dict[int, Matrix] = {}
    for position, (variable, *others) in enumerate(model.terms):
        is_own = owners == position
        if not (model.intercept or others or constant[is_own].any()) and is_category(
            variable, table
        ):
            added[position] = constant  # as the first category, it would have all its levels
        elif not is_own.any():
            added[position] = np.zeros_like(constant)
    joined = np.column_stack([columns[:, :-1], *added.values(), columns[:, -1]])
    return joined, np.array([*owners[:-1], *added, ALWAYS], dtype=np.intp)


def _uncentred(design: Design, owners: Rows) -> Matrix:
    """The centring stays where it only mixes in what is sure to be there, which keeps digits."""
    needs = np.pad(parts(design.model), (0, 1))  # the extra row and column are for ALWAYS
    needs[:, ALWAYS] = True
    np.fill_diagonal(needs, True)
    may_lack = ~needs[np.ix_(owners, owners)]
    is_sure = may_lack.astype(np.float32) @ (design.rebasing.matrix != 0) == 0
    np.fill_diagonal(is_sure, False)
    return np.where(is_sure.T, 0.0, design.rebasing.inverse)


def _check_coding(model: Model, table: Table) -> None:
    """In `x:z + x:g`, R's rules give `x:g` other columns as soon as `x:z` is left out."""
    sets = [frozenset(term) for term in model.terms]
    for position, term in enumerate(model.terms):
        for category in term if len(term) > 1 else ():
            rest = sets[position] - {category}
            is_leaning = rest not in sets and any(rest < other for other in sets[:position])
            if is_leaning and is_category(category, table):
                missing = term_text(tuple(v for v in term if v != category))
                raise InputError(
                    f"What {term_text(term)} means depends on which other terms are in. "
                    f"Add its part {missing} to the formula."
                )
