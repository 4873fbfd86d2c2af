"""Views by name."""

import difflib
from contextlib import suppress
from typing import Any

from linexplorer.errors import InputError
from linexplorer_app.view import View
from linexplorer_app.views import VIEWS

VIEW_TYPES = {view.name: view for view in VIEWS}


def view_type(name: str) -> type[View]:
    if name not in VIEW_TYPES:
        nearest = difflib.get_close_matches(name, VIEW_TYPES, n=1)
        hint = f"Did you mean {nearest[0]}?" if nearest else f"There are {', '.join(VIEW_TYPES)}."
        raise InputError(f"There is no view “{name}”. {hint}")
    return VIEW_TYPES[name]


def restore(view: View, screen: Any) -> None:
    """As a saved document has it. What is damaged is passed over."""
    with suppress(KeyError, TypeError, ValueError, AttributeError, IndexError):
        view.restore(screen["views"][view.name])
