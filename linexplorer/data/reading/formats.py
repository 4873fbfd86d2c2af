"""Tells what kind of file some bytes are by how they start, whatever the file is called."""

import re

from linexplorer.data.reading import typed_files
from linexplorer.data.reading.options import ReadOptions
from linexplorer.data.reading.pipeline import table_from_grid
from linexplorer.data.reading.source import as_text, unpacked
from linexplorer.data.reading.text_grid import grid_from_text
from linexplorer.data.table import Table
from linexplorer.errors import InputError
from linexplorer.progress import Progress

WORKBOOK = rb"PK\x03\x04|\xd0\xcf\x11\xe0"
TYPED = {
    rb"PAR1\x15": typed_files.read_parquet,
    rb"\$FL[23]@": typed_files.read_spss,
    rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\x00": typed_files.read_stata,
}
UNREADABLE = {
    rb"%PDF-": "a PDF document",
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf": "an archive other than gzip",
    rb"(?i)\s*<(!doctype|html|\?xml|table)": "a web page or XML",
    rb'\s*(\[\s*)?\{\s*"': "JSON",
}


def table_from_bytes(data: bytes, name: str, options: ReadOptions, progress: Progress) -> Table:
    data = unpacked(data, name, progress)
    start = data[:1000]
    progress(0.1)
    for signature, what in UNREADABLE.items():
        if re.match(signature, start):
            raise InputError(f"{name} is {what}, which cannot be read. Save the table as CSV.")
    for signature, read in TYPED.items():
        if re.match(signature, start):
            return read(data, name, options, progress)
    if re.match(WORKBOOK, start):
        from linexplorer.data.reading.workbook import grid_from_workbook

        grid = grid_from_workbook(data, name, options, progress)
    else:
        data = as_text(data, options.encoding, name)
        grid = grid_from_text(data, options, progress)
    del data
    return table_from_grid(grid, options, progress)
