"""A model: what is regressed on what, and how its uncertainty is measured."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from linexplorer.data.table import Table
from linexplorer.errors import InputError
from linexplorer.model.expression import Expression, FormulaError, Name
from linexplorer.model.method import Method
from linexplorer.model.terms import Expansion, Term, spell_out, term_text
from linexplorer.model.variables import check_arithmetic, resolve

ROBUST_KINDS = ("HC0", "HC1", "HC2", "HC3")


@dataclass(frozen=True)
class Model:
    formula: str
    response: Expression
    terms: tuple[Term, ...]
    intercept: bool = True
    weights: Expression | None = None
    se: str | None = None
    """One of `ROBUST_KINDS`, or None for classical standard errors."""
    level: float = 0.95
    references: Mapping[str, str] = field(default_factory=dict)
    """The reference level of a category, by column, where it is not the first."""
    knots: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    """Spline knots that are held fixed, by the text of their `ns()`."""
    method: Method = field(default_factory=Method)
    is_selected: bool = False
    """Whether its terms descend from a search of the same data, which makes p-values too small."""

    def __post_init__(self) -> None:
        if self.se is not None and self.se not in ROBUST_KINDS:
            raise InputError(f"Robust standard errors are one of {', '.join(ROBUST_KINDS)}.")
        if not 0 < self.level < 1:
            raise InputError(f"The level must lie between 0 and 1, as 0.95 does; not {self.level}.")

    @cached_property
    def variables(self) -> list[Expression]:
        return list(dict.fromkeys(variable for term in self.terms for variable in term))

    @cached_property
    def predictors(self) -> list[str]:
        """The table's columns that the right-hand side reads."""
        return list(dict.fromkeys(name for variable in self.variables for name in variable.inputs))

    @cached_property
    def inputs(self) -> list[str]:
        """All the table's columns that the model reads."""
        weights = self.weights.inputs if self.weights else []
        return list(dict.fromkeys([*self.response.inputs, *self.predictors, *weights]))

    @property
    def level_label(self) -> str:
        return f"{100 * self.level:g}%"

    def with_formula(self, text: str, table: Table) -> "Model":
        """Another formula under the same settings."""
        new = read_model(text, table)
        knots = {v.text: self.knots[v.text] for v in new.variables if v.text in self.knots}
        return replace(
            self,
            formula=new.formula,
            response=new.response,
            terms=new.terms,
            intercept=new.intercept,
            knots=knots,
            is_selected=self.is_selected and new._descends_from(self, table),
        )

    def _descends_from(self, old: "Model", table: Table) -> bool:
        """Whether the old choice of terms lives on. To take every column again is no choice."""
        if self.response.inputs != old.response.inputs:
            return False
        if set(self.terms) <= set(old.terms):
            return True
        every = {(Name(name),) for name in table.measurements if name not in self.response.inputs}
        return bool(set(self.predictors) & set(old.predictors)) and set(self.terms) != every

    def by(self, method: Method) -> "Model":
        return self if method == self.method else replace(self, method=method)

    def with_weights(self, text: str | None, table: Table) -> "Model":
        """Weights from a column's name, or from arithmetic such as `1/x^2`."""
        from linexplorer.model.parser import parse_expression

        if text is None:
            return replace(self, weights=None)
        try:
            weights = resolve(Name(text) if table.has(text) else parse_expression(text), table)
            check_arithmetic(weights, table)
        except FormulaError as error:
            raise InputError(f"The weights cannot be used. {error.reason}") from None
        return replace(self, weights=weights)


@dataclass(frozen=True)
class Settings:
    """All that a user can say of a model besides its formula, before there is a table.

    What is left out stays as the model has it.
    """

    weights: str | None = None
    se: str | None = None
    level: float | None = None
    reference: Mapping[str, str] = field(default_factory=dict)
    method: str | None = None
    penalty: float | None = None
    quantile: float | None = None

    def applied(self, model: Model, table: Table) -> Model:
        references = {table.find(name): str(label) for name, label in self.reference.items()}
        level = model.level if self.level is None else self.level
        model = replace(
            model,
            se=self.se or model.se,
            level=level,
            references={**model.references, **references},
            method=self._method(model.method),
        )
        return model.with_weights(self.weights, table) if self.weights else model

    def _method(self, old: Method) -> Method:
        kept = old if self.method in (None, old.name) else Method(self.method or "")
        if self.penalty is not None and not kept.is_penalised:
            raise InputError(f"A penalty needs the method ridge or lasso, not {kept.name}.")
        if self.quantile is not None and kept.name != "quantile":
            raise InputError(f"A quantile needs the method quantile, not {kept.name}.")
        if self.se and not kept.is_least_squares:
            raise InputError(f"{self.se} standard errors are for least squares, not {kept.name}.")
        penalty = kept.penalty if self.penalty is None else self.penalty
        return Method(kept.name, penalty, kept.quantile if self.quantile is None else self.quantile)


def read_model(text: str, table: Table) -> Model:
    """The model that a formula in R's notation stands for."""
    from linexplorer.model.parser import parse_formula  # lark is slow to import

    try:
        response, side = (resolve(side, table) for side in parse_formula(text))
        check_arithmetic(response, table)
        others = [name for name in table.measurements if name not in response.inputs]
        spelled = spell_out(side, others, table)
        expansion = Expansion(spelled, table)
    except FormulaError as error:
        raise FormulaError(error.reason, error.position, " ".join(text.splitlines())) from None
    if (response,) in expansion.terms:
        raise FormulaError(f"{response.label} is the response, so it cannot also be a predictor.")
    return Model(f"{response} ~ {spelled}", response, tuple(expansion.terms), expansion.intercept)


def write_formula(response: Expression, terms: Sequence[Term], intercept: bool) -> str:
    parts = [term_text(term) for term in terms]
    return f"{response} ~ {' + '.join((parts or ['1']) if intercept else ['0', *parts])}"


def additive_model(response: str, predictors: Sequence[str], intercept: bool = True) -> Model:
    terms = tuple((Name(name),) for name in predictors)
    return Model(write_formula(Name(response), terms, intercept), Name(response), terms, intercept)
