"""What was fitted, and to what. A file is only ever named, never its folder."""

from collections.abc import Iterator
from dataclasses import asdict

from linexplorer.analysis.notes import choice_of_penalty
from linexplorer.document.document import Document
from linexplorer.document.study import Study
from linexplorer.handover.report.blocks import Block, Facts, Section, Sentences
from linexplorer.model.bases import Spline
from linexplorer.regression import Regression
from linexplorer.wording import count, listing, number

ERRORS = {"huber": "Huber's, for large samples", "quantile": "Powell's kernel estimates"}


def model(study: Study, fit: Regression) -> Section:
    model, method, design = fit.model, fit.method, fit.design
    errors = f"Robust to unequal spread ({model.se})" if model.se else "Classical"
    facts = {
        "Formula": model.formula,
        "Method": " ".join([f"{method.label}.", *choice_of_penalty(fit)]).removesuffix("."),
        "Weights": model.weights.label if model.weights else "",
        "Standard errors": "" if method.is_penalised else ERRORS.get(method.name, errors),
        "Reference levels": "; ".join(
            f"{name}: {levels.labels[0]}" for name, levels in design.categories.items()
        ),
        "Spline knots": "; ".join(
            f"{family.source.label}: {', '.join(number(knot, 6) for knot in family.knots)}"
            for family in design.families
            if isinstance(family, Spline)
        ),
        "Choice of terms": "By a search of the same data" * model.is_selected,
    }
    if method.is_least_squares and not fit.is_exact:
        facts["Criteria"] = (
            f"AIC {number(fit.aic, 5)}; BIC {number(fit.bic, 5)}; "
            f"log-likelihood {number(fit.log_likelihood, 5)}"
        )
    return Section("Model", [_facts(facts)])


def data(study: Study, fit: Regression) -> Section:
    source = study.document.source
    loaded, placement = source.table, source.table.placement
    sheet = f", sheet “{placement.sheet}”" if placement and placement.sheet else ""
    recipe = asdict(source.recipe) if source.recipe else {}
    columns = {name: study.table.column(name) for name in fit.model.inputs}
    facts = {
        "Source": f"Simulated: {source.name}" if recipe else source.name + sheet,
        "Credit": source.credit,
        "Generator": _settings(recipe),
        "As loaded": f"{count(len(loaded), 'row')} of {count(len(loaded.columns), 'column')}",
        "Rows in the fit": f"{fit.n:,}",
        "Reading options": _settings(dict(source.options)),
        "Assumed in reading": "; ".join(loaded.notes),
        "Units": "; ".join(
            f"{name}: {'days since 1970-01-01' if column.kind == 'date' else column.unit}"
            for name, column in columns.items()
            if column.unit or column.kind == "date"
        ),
    }
    blocks: list[Block] = [_facts(facts)]
    if changes := list(_column_changes(study.document)):
        blocks.append(Sentences(changes))
    return Section("Data", blocks)


def _facts(facts: dict[str, str]) -> Facts:
    return Facts({name: value for name, value in facts.items() if value})


def _settings(values: dict[str, object]) -> str:
    return "; ".join(f"{name.replace('_', ' ')} {value}" for name, value in values.items())


def _column_changes(document: Document) -> Iterator[str]:
    loaded, plans = document.source.table, document.sheet.plans
    for plan in plans:
        if plan.expression:
            yield f"{plan.name} is computed as {plan.expression}."
        elif plan.origin is None:
            yield f"{plan.name} was {'taken from a fit' if plan.is_derived else 'typed in'}."
        else:
            if plan.name != plan.origin:
                yield f"{plan.origin} was renamed {plan.name}."
            if plan.kind not in (None, loaded.column(plan.origin).kind):
                yield f"The type of {plan.name} was changed to {plan.kind}."
            if plan.merges_case:
                yield f"Labels in {plan.name} that differ only in case were merged."
    kept = {plan.origin for plan in plans}
    if deleted := [name for name in loaded.columns if name not in kept]:
        yield f"Deleted columns: {listing(deleted, most=50)}."
