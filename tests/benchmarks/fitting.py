"""Fits and what is read from them. Each side starts from data in memory."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.preprocessing import scale

import linexplorer as lx
from tests.benchmarks.data import ROWS, WIDE, Size, arrays, labels, sizes
from tests.benchmarks.measuring import (
    LARGE,
    Cost,
    against,
    best_time,
    in_another_process,
    peak_megabytes,
    r_time,
    race,
    race_at,
)

LEADS = {Size(200, 2): 1, Size(1_000_000, 1): 2, Size(1_000_000, 10): 4, Size(100_000, 100): 2}
WITH_A_CATEGORY = "y ~ x1 * g + x2 + x3"
TOO_SLOW_FOR_PEERS = Size(ROWS[-1], WIDE)


def measure(is_quick):
    if not is_quick:  # first, since a process starts with the peak memory of its parent
        yield from _with_a_category(ROWS[-1])
    for size in sizes(is_quick):
        yield _from_arrays(size)
        for name, ours, peers in _features(size):
            yield race_at(size.rows, f"{name}, {size}", ours, peers)
    if not is_quick:
        yield from (_from_arrays(size) for size in LEADS if size.rows >= LARGE)


def _from_arrays(size):
    """Only ours and statsmodels give standard errors, so for a small fit it alone is the peer."""
    x, y = arrays(size.columns())
    design = sm.add_constant(x)
    peers = {
        "numpy.linalg.lstsq": lambda: np.linalg.lstsq(design, y),
        "scikit-learn": lambda: LinearRegression().fit(x, y),
    }
    if size.rows < LARGE:
        peers = {"statsmodels": lambda: sm.OLS(y, design).fit().bse}
    contest = f"least_squares, {size}", lambda: lx.least_squares(x, y).se, peers
    return race(*contest, LEADS[size]) if size in LEADS else race_at(size.rows, *contest)


def _features(size):
    x, y = arrays(columns := size.columns())
    frame, weights = pd.DataFrame(columns), 1 / (1 + x[:, 0] ** 2)

    def fit(**settings):
        return lx.fit(size.formula, frame, **settings)

    def their_fit(**settings):
        return smf.ols(size.formula, frame).fit(**settings)

    def influence(fitted):
        return fitted.leverage, fitted.cooks_distance

    ours, theirs = fit(), their_fit()
    by_statsmodels = {
        "summary": (lambda: str(fit()), lambda: str(their_fit().summary())),
        "weights": (
            lambda: fit(weights=weights).se,
            lambda: smf.wls(size.formula, frame, weights=weights).fit().bse,
        ),
        "HC3 errors": (lambda: fit(se="HC3").se, lambda: their_fit(cov_type="HC3").bse),
        "influence": (lambda: influence(fit()), lambda: their_fit().get_influence().cooks_distance),
        "ANOVA": (lambda: fit().anova, lambda: sm.stats.anova_lm(their_fit(), typ=2)),
        "predict": (
            lambda: ours.predict(frame).low,
            lambda: theirs.get_prediction(frame).conf_int(obs=True),
        ),
    }
    for name, (own, peer) in by_statsmodels.items():
        is_skipped = size == TOO_SLOW_FOR_PEERS and name not in ("summary", "predict")
        yield name, own, {} if is_skipped else {"statsmodels": peer}
    for method, peer in ("ridge", Ridge(0.05 * size.rows)), ("lasso", Lasso(0.05, precompute=True)):
        yield (
            method,
            lambda method=method: fit(method=method, penalty=0.05).coef,
            {"scikit-learn": lambda peer=peer: peer.fit(scale(x), y)},
        )
    algorithm = "pfn" if size.rows >= ROWS[1] else "br"  # its fastest at that size
    for method, package, call in (
        ("huber", "MASS", "rlm(cbind(1, x), y)"),
        ("quantile", "quantreg", f"rq.fit(cbind(1, x), y, method = '{algorithm}')"),
    ):
        peers = (
            {} if size == TOO_SLOW_FOR_PEERS else {f"R's {package}": r_time(package, call, x, y)}
        )
        yield method, lambda method=method: fit(method=method).coef, peers


def _with_a_category(rows):
    job = f"{WITH_A_CATEGORY}, 50 levels, {rows:,} rows"
    ours, theirs = (in_another_process(_cost_of_a_category, rows, k) for k in (True, False))
    yield against(job, ours.milliseconds, {"statsmodels": theirs.milliseconds}, 3)
    yield against(f"{job}: process", ours.megabytes, {"statsmodels": theirs.megabytes}, 3, "MB")


def _cost_of_a_category(rows, is_ours):
    frame = pd.DataFrame(Size(rows, 3).columns() | {"g": labels(rows, 50)})
    taken = best_time(
        lambda: (
            lx.fit(WITH_A_CATEGORY, frame).se
            if is_ours
            else smf.ols(WITH_A_CATEGORY, frame).fit().bse
        )
    )
    return Cost(taken, peak_megabytes())
