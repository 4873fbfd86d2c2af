"""The lines above a plot that say what the fit is."""

import math

import numpy as np

from linexplorer.analysis.goodness import r_squared
from linexplorer.analysis.notes import degeneracies
from linexplorer.analysis.truth import coefficient_error
from linexplorer.export.equation import changes, equation
from linexplorer.export.tables import r_squared_name
from linexplorer.regression import Regression
from linexplorer.theory.guess import Guess
from linexplorer.wording import number, share
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.plot_view import Caption
from linexplorer_app.state.snapshot import Snapshot

GAP = " " * 5


def fit_caption(snapshot: Snapshot, hint: str) -> Caption:
    """The equation, and the user's own under it; then the change during a drag, or else `hint`."""
    fit, ghost, guess, theme = snapshot.fit, snapshot.ghost, snapshot.guess, snapshot.theme
    if fit is None:
        return []
    if guess and snapshot.hides_fit:
        return [[Words(_own(guess), theme.guess, 15, bold=True)], [Words(hint, theme.muted)]]
    if snapshot.hides_fit:
        return [[Words("The fit is hidden", theme.muted, 15, bold=True)]]
    fitted = Words(equation(fit, ghost or fit), theme.fit, 15, bold=True)
    if fault := next(degeneracies(fit), ""):
        return [[fitted], [Words(fault, theme.ink, 12, bold=True)]]
    weights = f"Weighted by {fit.model.weights.label}.  " if fit.model.weights else ""
    aside = Words(changes(fit, ghost) if ghost else weights + hint, theme.muted)
    if guess is None:
        return [[fitted], [*_measures(snapshot, fit), aside]]
    yours = Words(f"Yours:  {equation(fit, ghost or fit, guess.coef)}{GAP}", theme.guess, 13, True)
    return [[fitted._replace(text=fitted.text + GAP), *_measures(snapshot, fit)], [yours, aside]]


def _own(guess: Guess) -> str:
    """Without the terms that have no handle, which stay at their estimates."""
    fit = guess.fit
    is_told = np.isclose(guess.coef, fit.coef, rtol=1e-9, atol=0) & (guess.rss > fit.rss)
    text = equation(fit, fit, np.where(is_told, np.nan, guess.coef))
    return f"Yours:  {text}{' + …' * bool(is_told.any() and not text.endswith('…'))}"


def _measures(snapshot: Snapshot, fit: Regression) -> list[Words]:
    theme, like = snapshot.theme, snapshot.ghost or fit
    texts = [fit.method.label] if fit.estimate else []
    if not fit.method.is_robust:
        texts.append(f"{r_squared_name(fit)} = {share(r_squared(fit), r_squared(like))}")
    texts += ["Updating…"] * fit.is_updating
    measures = [Words(GAP.join(texts) + GAP, theme.ink, 12, bold=True)]
    recipe = snapshot.study.document.source.recipe
    if snapshot.shows_truth and not math.isnan(error := coefficient_error(recipe, fit)):
        measures.append(Words(f"‖β̂ − β‖ = {number(error, 3)}{GAP}", theme.truth, 12, bold=True))
    return measures
