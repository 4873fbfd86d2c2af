"""The window and the command line. Qt is imported only when a window is asked for."""

from linexplorer_app.launch import explore

__all__ = ["explore"]
