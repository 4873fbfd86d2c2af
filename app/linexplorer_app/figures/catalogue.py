"""Views by name, and as a saved document has them."""

import difflib
from contextlib import suppress

import numpy as np

from linexplorer.document.linx import Screen
from linexplorer.errors import InputError
from linexplorer_app.view import View
from linexplorer_app.views import VIEWS

VIEW_TYPES = {view.name: view for view in VIEWS}


def view_type(name: str) -> type[View]:
    if name not in VIEW_TYPES:
        nearest = difflib.get_close_matches(name, VIEW_TYPES, n=1)
        hint = f"Did you mean {nearest[0]}?" if nearest else f"There are {', '.join(VIEW_TYPES)}."
        raise InputError(f"There is no view “{name}”. {hint}")
    return VIEW_TYPES[name].load()


def restore(view: View, screen: Screen) -> None:
    """What is damaged is passed over."""
    with suppress(KeyError, TypeError, ValueError, AttributeError, IndexError):
        view.restore(screen["views"][view.name])


def saved_places(screen: Screen) -> dict[str, list[float]] | None:
    """The box of each view in a saved document; None if they are missing or damaged."""
    with suppress(KeyError, TypeError, ValueError, AttributeError):
        return {
            name: np.nan_to_num(np.array(box, np.float64).reshape(4)).clip(0, 1).tolist()
            for name, box in screen["places"].items()
            if name in VIEW_TYPES
        }
    return None
