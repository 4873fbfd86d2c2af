"""Writes Parquet straight into a file, so that a large table is never in memory twice."""

import io
from typing import IO, Any

import polars as pl

from linexplorer.progress import Progress


def write_parquet(frame: pl.DataFrame, file: IO[bytes], progress: Progress, **form: Any) -> None:
    relay = _Relay(file, progress, frame.estimated_size())
    try:
        frame.write_parquet(relay, **form)  # type: ignore[arg-type]
    except Exception as error:
        raise relay.fault or error from None


class _Relay(io.RawIOBase):
    """Keeps a full disk or a cancellation, which polars would turn into an error of its own."""

    def __init__(self, file: IO[bytes], progress: Progress, expected: float) -> None:
        self.fault: Exception | None = None
        self._file, self._progress, self._expected, self._written = file, progress, expected, 0

    def write(self, data: Any) -> int:
        try:
            self._progress(self._written / max(self._expected, self._written, 1))
            self._written += (count := self._file.write(data))
        except Exception as fault:
            self.fault = self.fault or fault
            raise
        return count
