"""Asks for files to read and to write."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from linexplorer.document.source import Source
from linexplorer.errors import InputError

_ENDINGS = "csv tsv tab txt dat data gz xlsx xlsm xls ods parquet sav zsav dta"
TABLES = " ".join(f"*.{ending}" for ending in _ENDINGS.split())
TABLE_KINDS = {"CSV": ".csv", "Excel workbook": ".xlsx", "Parquet": ".parquet"}


def ask_for_file(
    parent: QWidget, title: str, near: Path | None, documents: bool = False
) -> Path | None:
    kinds = f"Tables and documents (*.linx {TABLES})" if documents else f"Tables ({TABLES})"
    name, _ = QFileDialog.getOpenFileName(
        parent, title, str(near.parent) if near else "", f"{kinds};;All files (*)"
    )
    return Path(name) if name else None


def ask_for_target(
    parent: QWidget, title: str, proposed: Path, kinds: Mapping[str, str]
) -> Path | None:
    """A name without an ending gets the chosen kind's, and is asked about again if that exists."""
    endings = {f"{kind} (*{ending})": ending for kind, ending in kinds.items()}
    name, kind = QFileDialog.getSaveFileName(parent, title, str(proposed), ";;".join(endings))
    if not name or Path(name).suffix.lower() in map(str.lower, kinds.values()):
        return Path(name) if name else None
    path = Path(name + endings.get(kind, proposed.suffix))
    return ask_for_target(parent, title, path, kinds) if path.exists() else path


def beside(data: Source | Path, ending: str) -> Path:
    """A name to propose for what is made from the data, in their folder if they have one."""
    near = data if isinstance(data, Path) else data.path or Path(Path(data.name).name or "Data")
    return near.with_name(near.stem + ending)


def protect(target: Path, sources: Sequence[Path | None]) -> None:
    if target.exists() and any(
        path and path.exists() and target.samefile(path) for path in sources
    ):
        raise InputError(
            f"{target.name} holds the data, and is never written to. Choose another name."
        )
