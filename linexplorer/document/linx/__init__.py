"""Saved documents: a zip of versioned JSON and Parquet. docs/documents.md describes the format."""

import json
import sys
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from linexplorer.data.reading.source import check_archive, damage_reported
from linexplorer.document.document import Document
from linexplorer.errors import InputError
from linexplorer.export.atomic import replacing
from linexplorer.progress import Progress, unwatched

FORMAT, VERSION = "linexplorer", 2
MANIFEST = "document.json"

Screen = Mapping[str, Any]
"""The layout and the views' settings, as JSON values that only the window understands."""

_sound: set[tuple[int, ...]] = set()
"""The checksums of the documents written or opened here, which need no loading to be replaced."""


def sound_screen(value: Any) -> Any:
    """With None for all that no view could have saved, so that none has to reckon with it.

    >>> sound_screen({"box": [0.5, float("nan")], "count": 10**400})
    {'box': [0.5, None], 'count': None}
    """
    if isinstance(value, dict):
        return {key: sound_screen(each) for key, each in value.items()}
    if isinstance(value, list):
        return [sound_screen(each) for each in value]
    is_number = isinstance(value, int | float) and abs(value) <= sys.float_info.max
    return value if is_number or isinstance(value, str) else None


def is_document(path: Path) -> bool:
    """By its name or, if it has been renamed, by what it holds."""
    if path.suffix.lower() == ".linx":
        return True
    if not path.is_file():  # a pipe can only be read once
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return MANIFEST in archive.namelist()
    except Exception:  # a damaged archive raises errors of many kinds
        return False


def save(path: Path, document: Document, screen: Screen, progress: Progress = unwatched) -> None:
    """The earlier file stays whole until the new one is. Only a readable document is replaced."""
    if path.is_file() and path.stat().st_size:
        _require_replaceable(path)
    write(path, document, screen, progress)


def write(path: Path, document: Document, screen: Screen, progress: Progress) -> None:
    from linexplorer.document.linx.writing import describe, frames
    from linexplorer.export.parquet import write_parquet

    manifest = {"format": FORMAT, "version": VERSION, **describe(document), "screen": screen}
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(
            MANIFEST, json.dumps(manifest, indent=1, allow_nan=False), zipfile.ZIP_DEFLATED
        )
        for name, frame in frames(document).items():
            is_large = frame.estimated_size() > zipfile.ZIP64_LIMIT / 2
            with archive.open(f"{name}.parquet", "w", force_zip64=is_large) as member:
                watch = progress if name == "data" else unwatched
                write_parquet(frame, member, watch, compression="lz4")
        _sound.add(_checksums(archive))


def load(path: Path, progress: Progress = unwatched) -> tuple[Document, Screen]:
    from linexplorer.data.reading.typed_files import parquet_frame
    from linexplorer.document.linx.reading import PARTS, assemble

    if not path.is_file():
        raise InputError(f"There is no file “{path}”.")
    with _opened(path) as archive:
        manifest, frames = _manifest(archive, path), {}
        for done, name in enumerate(PARTS):
            progress(done / len(PARTS))
            frames[name] = parquet_frame(archive.read(f"{name}.parquet"))
        loaded = assemble(manifest, frames), sound_screen(dict(manifest["screen"]))
        _sound.add(_checksums(archive))
        return loaded


def source_name(path: Path) -> str:
    with _opened(path) as archive:
        return str(_manifest(archive, path)["source"]["name"])


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    with (
        damage_reported(f"“{path.name}”", "a linexplorer document"),
        zipfile.ZipFile(path) as archive,
    ):
        yield archive


def _manifest(archive: zipfile.ZipFile, path: Path) -> dict[str, Any]:
    check_archive(archive, f"“{path.name}”")
    manifest: dict[str, Any] = json.loads(archive.read(MANIFEST))
    if manifest["format"] != FORMAT:
        raise ValueError("it is some other program's")
    if manifest["version"] > VERSION:
        raise InputError(
            f"“{path.name}” was saved by a newer release of linexplorer (format "
            f"{manifest['version']}; this one reads up to {VERSION}). Upgrade to open it."
        )
    return manifest


def _checksums(archive: zipfile.ZipFile) -> tuple[int, ...]:
    return tuple(member.CRC for member in archive.infolist())


def _require_replaceable(path: Path) -> None:
    if not is_document(path):
        raise InputError(f"“{path.name}” is not a linexplorer document. Save under another name.")
    try:
        with _opened(path) as archive:
            is_known = _checksums(archive) in _sound
        if not is_known:
            load(path)
    except InputError as error:
        raise InputError(f"{error} It is left as it is; save under another name.") from None
