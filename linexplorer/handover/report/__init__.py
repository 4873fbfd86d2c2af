"""A report of an analysis. To add to it, write a function from a study to a section."""

from collections.abc import Callable
from datetime import date

from linexplorer.document.study import Study
from linexplorer.handover.report import checks, disclosure, results, sources, unknowns
from linexplorer.handover.report.blocks import Report, Section
from linexplorer.progress import Progress, unwatched
from linexplorer.regression import Regression
from linexplorer.wording import count, listing

SECTIONS: tuple[Callable[[Study, Regression], Section], ...] = (
    results.in_words,
    unknowns.unknowns,
    results.estimates,
    checks.checks,
    sources.model,
    sources.data,
    disclosure.rows,
)


def compose_report(study: Study, progress: Progress = unwatched) -> Report:
    """All but the pictures. Sections with nothing to say are left out."""
    fit = study.require_fit()
    sections = []
    for done, write in enumerate(SECTIONS):
        progress(done / len(SECTIONS))
        sections.append(write(study, fit))
    model, today = fit.model, date.today()
    title = model.response.label
    title += f" against {listing(model.predictors, most=4)}" * bool(model.predictors)
    about = [study.document.source.name, count(fit.n, "row"), fit.method.label]
    about += [f"weights {model.weights.text}"] if model.weights else []
    return Report(
        title,
        " · ".join([*about, f"{today.day} {today:%B %Y}"]),
        disclosure.caution(study),
        [section for section in sections if section.blocks],
    )
