"""Lesson files: TOML that reads well in a diff. docs/lessons.md describes the format.

A scene holds what a saved document does, without whatever is as it would be by default.
"""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

from linexplorer.data.reading.source import damage_reported
from linexplorer.document.linx import sound_screen
from linexplorer.errors import InputError
from linexplorer.export.atomic import replacing
from linexplorer.lessons.lesson import SUFFIX, Lesson, Scene
from linexplorer.progress import Progress, unwatched

FORMAT, VERSION = "linexplorer lesson", 1
MOST_BYTES, MOST_SCENES = 50_000_000, 500
MOST_PARTS = 500_000
DOTTED = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){3,}+""")
WORDS = "title", "text", "task", "goal"


@cache
def bundled() -> dict[str, Path]:
    """The lessons that come with the program, in order, by title."""
    folder = Path(str(resources.files("linexplorer_resources") / "lessons"))
    heads = {
        p: p.read_text(encoding="utf-8").partition("\n\n")[0] for p in folder.glob(f"*{SUFFIX}")
    }
    return {tomllib.loads(heads[path])["title"]: path for path in sorted(heads)}


def load(path: Path, progress: Progress = unwatched) -> Lesson:
    from linexplorer.lessons.states import document_from, require_modest, source_from

    if not path.is_file():
        raise InputError(f"There is no file “{path}”.")
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"“{path.name}” is past the limit of 50 MB for a lesson.")
    with damage_reported(f"“{path.name}”", "a linexplorer lesson"):
        content = tomllib.loads(_within_limits(path.read_text(encoding="utf-8-sig")))
        if content["format"] != FORMAT:
            raise ValueError("it is some other program's")
        if content["version"] > VERSION:
            raise InputError(f"“{path.name}” needs a newer release of linexplorer.")
        entries = content.get("scene", [])
        if not entries:
            raise InputError(f"“{path.name}” has no scenes.")
        _require_few(len(entries))
        require_modest(content)
        sources = {name: source_from(entry) for name, entry in content["data"].items()}
        scenes = []
        for done, entry in enumerate(entries):
            progress(done / len(entries))
            document = document_from(entry, sources[entry["data"]])
            screen = {"layout": None, "views": {}} | sound_screen(entry.get("screen", {}))
            scenes.append(Scene(document, screen, *(str(entry.get(key, "")) for key in WORDS)))
        return Lesson(str(content["title"]), tuple(scenes))


def save(path: Path, lesson: Lesson, progress: Progress = unwatched) -> None:
    """The earlier file stays whole until the new one is. Only a readable lesson is replaced."""
    if path.is_file() and path.stat().st_size:
        try:
            load(path)
        except InputError as error:
            raise InputError(f"{error} It is left as it is; save under another name.") from None
    write(path, lesson, progress)


def write(path: Path, lesson: Lesson, progress: Progress = unwatched) -> None:
    import tomli_w

    from linexplorer.lessons.states import describe_document, describe_sources, require_modest

    _require_few(len(lesson.scenes))
    sources = dict.fromkeys(scene.document.source for scene in lesson.scenes)
    names = {source: f"set{k}" for k, source in enumerate(sources, 1)}
    scenes = [
        {key: text for key in WORDS if (text := getattr(scene, key))}
        | {"data": names[scene.document.source], **describe_document(scene.document)}
        | {"screen": scene.screen}
        for scene in lesson.scenes
    ]
    data = dict(zip(names.values(), describe_sources(list(sources)), strict=True))
    content = {"format": FORMAT, "version": VERSION, "title": lesson.title}
    progress(0.5)
    whole = _without_nulls(content | {"scene": scenes, "data": data})
    require_modest(whole)
    if (
        len(text := _within_limits(tomli_w.dumps(whole, multiline_strings=True)).encode())
        > MOST_BYTES
    ):
        raise InputError("The lesson is past the limit of 50 MB. Use smaller data in its scenes.")
    with replacing(path) as file:
        file.write(text)


def _within_limits(text: str) -> str:
    """The TOML reader needs memory for each table and list, and by the square for a dotted key."""
    dotted = sum(key[0].count(".") ** 2 for key in DOTTED.finditer(text))
    if dotted + sum(map(text.count, "[{=")) > MOST_PARTS:
        raise InputError(
            f"The lesson has far more parts than the {MOST_PARTS:,} that one can have."
        )
    return text


def _require_few(scenes: int) -> None:
    if scenes > MOST_SCENES:
        raise InputError(f"A lesson can have at most {MOST_SCENES} scenes.")


def _without_nulls(value: Any) -> Any:
    """TOML has none: a key is left out, and a place in a list holds false."""
    if isinstance(value, Mapping):
        return {key: _without_nulls(each) for key, each in value.items() if each is not None}
    if isinstance(value, list | tuple):
        return [each is not None and _without_nulls(each) for each in value]
    return value
