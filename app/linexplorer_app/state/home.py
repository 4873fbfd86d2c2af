"""The folder where the program keeps what is its own: choices, and work to recover."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from PySide6.QtCore import QStandardPaths

from linexplorer.errors import InputError
from linexplorer.export.atomic import replacing
from linexplorer_app.theme import THEMES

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
        return [Path(name) for name in _read("recent.json")]
    except TypeError:
        return []


def remember(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    _write("recent.json", list(map(str, paths))[:MOST_RECENT])


def chosen_theme() -> str:
    name = str(_read("theme.json"))
    return name if name in THEMES else THEMES[0]


def choose_theme(name: str) -> None:
    _write("theme.json", name)


def _read(name: str) -> Any:
    with suppress(OSError, ValueError):
        return json.loads((home() / name).read_bytes())


def _write(name: str, value: object) -> None:
    with suppress(InputError), replacing(home() / name) as file:
        file.write(json.dumps(value).encode())
