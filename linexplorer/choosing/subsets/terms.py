"""What each term of a model brings to a subset, whichever other terms are there.

The model's own columns will not do. They are centred, so that its x² holds some x; and a category
is coded against the terms before it, which a subset may lack.
"""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from linexplorer.arrays import Mask, Matrix, Rows, Vector, thinned
from linexplorer.data.table import Column, Table
from linexplorer.errors import InputError
from linexplorer.model.bases import Levels, Product
from linexplorer.model.design import Design
from linexplorer.model.expression import Expression, Name, unquoted
from linexplorer.model.formula import Model, read_model, write_formula
from linexplorer.model.terms import Term, term_text
from linexplorer.model.variables import is_category, source_of

MOST_LEVELS = 20
ALWAYS = -1
"""The owner of the intercept and of the response."""


@lru_cache(maxsize=1024)
def term_label(term: Term) -> str:
    return unquoted(term_text(term))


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
        sample = thinned(column.values, 1000)
        is_known = 2 * np.isfinite(sample).sum() > len(sample) and not column.question
        return bool(is_known) and (column.is_numeric or len(column.levels) <= MOST_LEVELS)

    unused = (name for name in table.measurements if name not in model.inputs)
    return [(Name(name),) for name in unused if is_usable(table.column(name))]


def searchable(model: Model, table: Table) -> Model:
    """The model, with its terms in an order in which each means the same in every subset.

    By R's rules, `x:z + x:g` gives g's first level no slope in x. `x:g` alone and `x:g + x:z` do.
    """
    categories = {variable for variable in model.variables if is_category(variable, table)}
    sets = [set(term) for term in model.terms]
    if not any(
        rest and rest not in sets and rest < earlier and not earlier - rest <= categories
        for position, term in enumerate(sets)
        for rest in (term - {category} for category in term & categories)
        for earlier in sets[:position]
    ):
        return model
    terms = sorted(model.terms, key=lambda t: (len(t), len(t) > 1 and len(set(t) - categories)))
    return model.with_formula(write_formula(model.response, terms, model.intercept), table)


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
    owners = np.array([ALWAYS if c.term is None else c.term for c in design.columns] + [ALWAYS])
    columns = _uncentred(design, owners)
    added = [
        (position, column)
        for position in range(len(design.model.terms))
        for column in _borrowed(design, position, table)
        or [np.zeros(len(owners))] * (position not in owners)
    ]
    joined = np.column_stack([columns[:, :-1], *(column for _, column in added), columns[:, -1]])
    return joined, np.array([*owners[:-1], *(owner for owner, _ in added), ALWAYS], dtype=np.intp)


def _uncentred(design: Design, owners: Rows) -> Matrix:
    """The centring stays where it only mixes in what is sure to be there, which keeps digits."""
    needs = np.pad(parts(design.model), (0, 1))  # the extra row and column are for ALWAYS
    needs[:, ALWAYS] = True
    np.fill_diagonal(needs, True)
    may_lack = ~needs[np.ix_(owners, owners)]
    is_sure = may_lack.astype(np.float32) @ (design.rebasing.matrix != 0) == 0
    np.fill_diagonal(is_sure, False)
    return np.where(is_sure.T, 0.0, design.rebasing.inverse)


def _borrowed(design: Design, position: int, table: Table) -> list[Vector]:
    """What a term would have by itself, but leaves to an earlier one that is not its part.

    In `x:g + x:h` that is x, as `x:h` lacks its reference level. In `0 + g + h` it is the constant.
    """
    model, term = design.model, design.model.terms[position]
    products = own = [column.product for column in design.columns if column.term == position]
    for category in (variable for variable in term if is_category(variable, table)):
        rest, levels = set(term) - {category}, source_of(category)
        lenders = [set(other) for other in model.terms[:position] if rest <= set(other)]
        if rest in lenders or not lenders or (model.intercept and not rest):
            continue
        if rest and not all(is_category(v, table) for other in lenders for v in other - rest):
            raise _ambiguity(term, category)
        products = [*products, *(_without(each, levels) for each in products)]
        products += [frozenset()] * (not rest)
    borrowed: list[Vector] = []
    for product in dict.fromkeys(products[len(own) :]):
        if (signs := design.span.express(product)) is None:
            raise _ambiguity(term, category)
        borrowed.append(design.rebasing.inverse[:, list(signs)] @ list(signs.values()))
    return borrowed


def _without(product: Product, category: Expression) -> Product:
    return frozenset(
        (family, k)
        for family, k in product
        if not (isinstance(family, Levels) and family.source == category)
    )


def _ambiguity(term: Term, category: Expression) -> InputError:
    missing = term_text(tuple(variable for variable in term if variable != category))
    return InputError(
        f"What {term_text(term)} means depends on which other terms are in. "
        f"Add its part {missing} to the formula."
    )
