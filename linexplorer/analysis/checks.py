"""Tests of the assumptions behind a fit."""

import math
from dataclasses import dataclass

import numpy as np

from linexplorer.analysis.inference import f_tail
from linexplorer.analysis.influence import Influence, per_row
from linexplorer.arrays import Rows
from linexplorer.fitting.fit import Fit


@dataclass(frozen=True)
class Test:
    statistic: float
    df: tuple[int, ...]
    p: float


def durbin_watson(fit: Fit) -> float:
    """Near 2 when neighbouring rows have unrelated errors."""
    e = per_row(fit, "scaled")
    return float(np.sum(np.diff(e) ** 2) / (e @ e)) if not fit.is_exact else math.nan


def breusch_pagan(fit: Fit) -> Test | None:
    """Koenker's test of whether the squared residuals depend on the model's columns."""
    from scipy.special import chdtrc

    if fit.is_exact or fit.estimate:
        return None
    gram = np.zeros((fit.rank + 2,) * 2)
    for batch in fit.observations.batches():
        squares = Influence(fit, batch).scaled ** 2
        block = np.vstack([np.ones(len(batch)), fit.directions_in(batch), squares])
        gram += block @ block.T
    sizes = np.sqrt(gram.diagonal())
    gram /= np.outer(sizes, sizes)
    centred = gram[1:, 1:] - np.outer(gram[0, 1:], gram[0, 1:])
    variances, axes = np.linalg.eigh(centred[:-1, :-1])
    real = variances > 1e-10
    if not real.any() or centred[-1, -1] < 1e-10:
        return None
    explained = np.sum((centred[-1, :-1] @ axes[:, real]) ** 2 / variances[real])
    statistic, df = float(fit.n * explained / centred[-1, -1]), int(real.sum())
    return Test(statistic, (df,), float(chdtrc(df, statistic)))


def lack_of_fit(fit: Fit) -> Test | None:
    """Compares the scatter about the model with that among rows that repeat the same predictors."""
    groups = _replicates(fit)
    df_pure = fit.n - (int(groups.max()) + 1)
    df_lack = fit.df_residual - df_pure
    if fit.is_exact or fit.estimate or df_pure < 1 or df_lack < 1:
        return None
    e = fit.residuals / fit.residual_length
    w = fit.observations.collect(lambda batch: batch.root_weights**2)
    means = (np.bincount(groups, w * e) / np.bincount(groups, w))[groups]
    lack, pure = float(w @ means**2), float(w @ (e - means) ** 2)
    if pure < 1e-24:
        return None
    f = (lack / df_lack) / (pure / df_pure)
    return Test(f, (df_lack, df_pure), f_tail(f, df_lack, df_pure))


def _replicates(fit: Fit) -> Rows:
    """A number for each row, the same for rows with the same predictors."""
    groups = np.zeros(fit.n, dtype=np.intp)
    for name in fit.model.predictors:
        values, codes = np.unique(fit.observations.column(name), return_inverse=True)
        found, groups = np.unique(groups * len(values) + codes, return_inverse=True)
        if len(found) == fit.n:
            break
    return groups
