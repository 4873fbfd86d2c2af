"""Which views go where, in a named layout or in a saved document."""

from contextlib import suppress

import numpy as np

from linexplorer.document.linx import Screen
from linexplorer.document.study import Study
from linexplorer_app.figures.catalogue import VIEW_TYPES
from linexplorer_app.window.layouts import FIT, LAYOUTS, Places


def fit_view(study: Study) -> str:
    observations = study.observations
    return (
        "plane" if observations and len(observations.design.numeric_predictors) > 1 else "scatter"
    )


def places_in(layout: str, study: Study) -> Places:
    return {fit_view(study) if name == FIT else name: box for name, box in LAYOUTS[layout].items()}


def saved_places(screen: Screen) -> Places | None:
    """None if they are missing or damaged."""
    with suppress(KeyError, TypeError, ValueError, AttributeError):
        return {
            name: np.nan_to_num(np.array(box, np.float64).reshape(4)).clip(0, 1).tolist()
            for name, box in screen["places"].items()
            if name in VIEW_TYPES
        }
    return None
