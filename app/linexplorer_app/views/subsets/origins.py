"""Which terms to search among. After a choice, they are still those that it was made from."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from linexplorer.choosing.subsets.terms import searchable, spare_terms
from linexplorer.data.table import Table
from linexplorer.errors import InputError
from linexplorer.model.formula import Model, write_formula


class Offer(NamedTuple):
    formula: str
    """The one whose terms are searched among, without the table's other columns."""
    model: Model
    """With all the terms that are searched."""
    can_widen: bool


class Origins:
    def __init__(self) -> None:
        self.chosen_from: dict[str, str] = {}
        """For each formula that was chosen, the formula whose terms were searched."""
        self._preselected: set[str] = set()
        """Formulas to search among that come from a search whose own terms are not known."""

    def worth_saving(self, formula: str) -> dict[str, str]:
        among = self.chosen_from.get(formula)
        return {formula: among} if among and among not in self._preselected else {}

    def offer(self, model: Model, table: Table, all_columns: bool) -> Offer:
        among = self._searched_for(model, table) if model.is_selected else model
        if among.is_selected:
            self._preselected.add(among.formula)
        else:
            self._preselected.discard(among.formula)
        spare = spare_terms(among, table)
        has_choice = len(among.terms) > 1  # with one term, only the other columns are of interest
        added = spare if all_columns or not has_choice else []
        terms = {frozenset(term): term for term in (*among.terms, *added, *model.terms)}
        formula = write_formula(model.response, list(terms.values()), model.intercept)
        is_wider = len(terms) > len(among.terms)
        pool = among.with_formula(formula, table) if is_wider else among
        return Offer(among.formula, searchable(pool, table), has_choice and bool(spare))

    def _searched_for(self, model: Model, table: Table) -> Model:
        """The terms that it was chosen from, also if it has lost some since; or else itself."""
        for formula in (model.formula, *reversed(self.chosen_from)):
            with suppress(InputError, KeyError):
                chosen = model.with_formula(formula, table)
                is_alike = (chosen.response, chosen.intercept) == (model.response, model.intercept)
                if is_alike and set(model.terms) <= set(chosen.terms):
                    among = self.chosen_from[model.formula] = self.chosen_from[formula]
                    is_selected = among in self._preselected
                    return replace(model.with_formula(among, table), is_selected=is_selected)
        return model
