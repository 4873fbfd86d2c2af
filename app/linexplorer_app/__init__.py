"""The window and the command line. Qt is imported only when a window is asked for."""

from typing import TYPE_CHECKING

__all__ = ["explore"]

if TYPE_CHECKING:
    from linexplorer_app.launch import explore
else:

    def __getattr__(name: str) -> object:
        """So that the command line can set up its process before numpy is imported."""
        if name != "explore":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from linexplorer_app.launch import explore

        return explore
