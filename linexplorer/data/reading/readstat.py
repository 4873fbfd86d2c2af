"""A script for `isolated` that reads SPSS or Stata. ReadStat, in C, crashes on some damaged files.

It imports nothing of linexplorer's, since that takes longer than most files do to read.
"""

import io
import pickle
import sys
from typing import Any


def read(reader: str, data: bytes, encoding: str | None, most_cells: int) -> tuple[Any, ...]:
    """The numbers of rows and columns; the columns, unless they are too many; the value labels."""
    import pyreadstat

    def call(**settings: bool) -> Any:
        function = getattr(pyreadstat, reader)
        return function(io.BytesIO(data), output_format="dict", encoding=encoding, **settings)

    columns, about = call(metadataonly=True)
    size = about.number_rows or 0, about.number_columns
    if size[0] * size[1] <= most_cells:
        columns, about = call()
    return size, columns, about.variable_value_labels


if __name__ == "__main__":
    sys.path[:], answers, sys.stdout = sys.argv[1:], sys.stdout.buffer, sys.stderr
    try:
        pickle.dump(read(*pickle.load(sys.stdin.buffer)), answers)
    except MemoryError as error:
        pickle.dump(error, answers)
    except Exception as error:  # a library's own may not survive the journey
        pickle.dump(RuntimeError(str(error)), answers)
    answers.flush()
