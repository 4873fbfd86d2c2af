"""The folder where the program keeps what is its own: recent files, and work to recover."""

import json
import os
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QStandardPaths

from linexplorer.errors import InputError
from linexplorer.export.atomic import replacing

MOST_RECENT = 10


def home() -> Path:
    """Only its owner can enter it, since it holds copies of their data."""
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    folder = Path(os.environ.get("LINEXPLORER_HOME") or Path(usual) / "linexplorer")
    with suppress(OSError):  # whoever writes there will report it
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def recent_files() -> list[Path]:
    try:
        return [Path(name) for name in json.loads((home() / "recent.json").read_bytes())]
    except (OSError, ValueError, TypeError):
        return []


def remember(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    with suppress(InputError), replacing(home() / "recent.json") as file:
        file.write(json.dumps(list(map(str, paths))[:MOST_RECENT]).encode())
