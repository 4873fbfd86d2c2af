"""Results as strict JSON at full precision."""

import json
import math
from collections.abc import Iterable
from typing import Any

import numpy as np

FIT_KEYS = (
    *("formula", "n", "dropped", "df_residual", "sigma", "r2", "adjusted_r2", "f", "f_p"),
    *("log_likelihood", "aic", "bic", "notes", "terms", "coef", "se", "t", "p", "low", "high"),
    *("anova_terms", "anova_df", "anova_sequential_ss", "anova_partial_ss"),
)
ROW_KEYS = ("row", "fitted", "residuals", "leverage", "studentized", "cooks_distance")
PREDICTION_KEYS = ("scale", "fit", "mean_low", "mean_high", "low", "high", "extrapolated", "notes")
SUBSET_KEYS = (
    *("formula", "n", "is_proven", "notes"),
    *("size", "terms", "rss", "adjusted_r2", "cp", "aic", "bic", "proven"),
)
VALIDATION_KEYS = ("cv_error", "cv_se", "cv_size")


def as_json(result: object, keys: Iterable[str]) -> str:
    """One object of the attributes `keys`, with null for what is undefined."""
    return json.dumps({key: _plain(getattr(result, key)) for key in keys}, allow_nan=False)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        finite = np.isfinite(value)
        return value.tolist() if finite.all() else np.where(finite, value, None).tolist()  # type: ignore[call-overload]
    return None if isinstance(value, float) and not math.isfinite(value) else value
