"""The bytes of a file: within the size limit, unpacked, and as text."""

import gzip
import io
import re
import sys
import zipfile
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from unicodedata import normalize

from linexplorer.errors import InputError
from linexplorer.progress import Cancelled, Progress

MAX_BYTES = 4 * 10**9
CHUNK = 1 << 20

FULL_WIDTH = re.compile("[０-９][０-９．]*|－(?=[０-９])")
CONTROL_CHARACTERS = re.compile(rb"[\x01-\x08\x0e-\x19]")


@contextmanager
def damage_reported(name: str, kind: str) -> Iterator[None]:
    """Around a library that reads a format: each has its own ways to fail on a broken file."""
    try:
        yield
    except (InputError, MemoryError, KeyboardInterrupt, Cancelled):
        raise
    except BaseException as error:  # a panic in Rust is no Exception
        reason = str(error).partition("\n")[0][:120]
        raise InputError(
            f"{name} cannot be read as {kind}; it may be damaged ({reason})."
        ) from None


def check_archive(archive: zipfile.ZipFile, name: str) -> None:
    if (size := sum(member.file_size for member in archive.infolist())) > MAX_BYTES:
        raise _too_large(f"{name} unpacks to {size / 1e9:,.1f} GB,")


def as_text(data: bytes, encoding: str | None, name: str) -> bytes:
    """UTF-8, with lines that end in LF or CRLF."""
    text = _decode(data, encoding, name)
    start = text[:10_000]
    if len(CONTROL_CHARACTERS.findall(start)) > len(start) / 50:
        raise InputError(f"{name} is a binary file, not a table in text.")
    # Data loggers pad with NUL, and DOS programs end a file with Ctrl-Z.
    text = text.removeprefix(BOM_UTF8).replace(b"\0", b"").removesuffix(b"\x1a")
    if b"\r" in text and re.search(rb"\r(?!\n)", text):
        text = re.sub(rb"\r+\n", b"\n", text).replace(b"\r", b"\n")
    if b"\xef" in text and b"\xef\xbc" in text:  # how full-width characters start in UTF-8
        text = FULL_WIDTH.sub(lambda signs: normalize("NFKC", signs[0]), text.decode()).encode()
    if not text or text.isspace():
        raise InputError(f"{name} is empty.")
    return text


def read_bytes(path: str, name: str, progress: Progress) -> bytes:
    try:
        if path == "-":
            return b"".join(_chunks(sys.stdin.buffer, f"{name} holds", progress))
        file = Path(path).expanduser()
        if file.is_dir():
            raise InputError(f"{name} is a folder, not a file.")
        if (size := file.stat().st_size) > MAX_BYTES:
            raise _too_large(f"{name} holds {size / 1e9:,.1f} GB,")
        with file.open("rb") as stream:
            # A pipe has no size, so it is counted as it comes.
            return stream.read() if size else b"".join(_chunks(stream, f"{name} holds", progress))
    except FileNotFoundError:
        raise InputError(f"There is no file {name}.") from None
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror or error}.") from None


def unpacked(packed: bytes, name: str, progress: Progress) -> bytes:
    if not packed.startswith(b"\x1f\x8b"):
        return packed
    stream, text = io.BytesIO(packed), io.BytesIO()
    try:
        for chunk in _chunks(gzip.GzipFile(fileobj=stream), f"{name} unpacks to", progress):
            text.write(chunk)
            # The size that gzip records wraps around at 4 GiB, so it is estimated from the start.
            expected = text.tell() * len(packed) / stream.tell()
            if text.tell() > MAX_BYTES / 16 and expected > 1.1 * MAX_BYTES:
                raise _too_large(f"{name} unpacks to about {expected / 1e9:,.1f} GB,")
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise InputError(f"{name} is a gzip archive that is damaged or cut short.") from None
    return text.getvalue()


def _chunks(stream: IO[bytes] | gzip.GzipFile, subject: str, progress: Progress) -> Iterator[bytes]:
    size = 0
    while chunk := stream.read(CHUNK):
        size += len(chunk)
        if size > MAX_BYTES:
            raise _too_large(subject)
        progress(0.0)
        yield chunk


def _too_large(subject: str) -> InputError:
    return InputError(f"{subject} more than the limit of {MAX_BYTES / 1e9:g} GB.")


def _decode(data: bytes, encoding: str | None, name: str) -> bytes:
    if not encoding and data.isascii():
        return data
    encoding = encoding or guess_encoding(data, name)
    try:
        return data.decode(encoding).encode()
    except UnicodeError:
        raise InputError(f"{name} is not text in the encoding {encoding}.") from None


def guess_encoding(data: bytes, name: str) -> str:
    if data.isascii():
        return "utf_8"
    from charset_normalizer import from_bytes

    # Tables do not look like prose, so the library is given next to nothing to judge by looks.
    # It still checks that every byte is valid.
    encodings = ["utf_8", "utf_16", "cp1252"]
    match = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=10,
        cp_isolation=encodings,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise InputError(
            f"{name} is a binary file, or text that is not UTF-8, UTF-16 or Windows-1252. "
            "If it is text, name its encoding with --encoding."
        )
    return match.encoding
