"""What the library that reads a sheet's values does not tell, or only by reading it twice.

That is which cells are displayed as percentages (they hold 0.421 and show 42.1%), which formulas
of an xlsx sheet were never worked out, and which cells are merged.
"""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from xml.etree import ElementTree

from linexplorer.data.reading.options import cell_position

Cells = Mapping[int, Sequence[int]]
"""Columns by row, from 0."""
Merge = tuple[tuple[int, int], tuple[int, int]]
"""The row and column of its first and last cells."""

BUILT_IN = {"9": "0%", "10": "0.00%"}
MOST_REPEATS = 1_100_000
MERGE = re.compile(rb"""mergeCell ref=["']([A-Z]+\d+):([A-Z]+\d+)""")
FORMULA = re.compile(rb'<c r="([A-Z]+\d+)"([^<>]*)><f\b[^<>]*>(?:[^<]*</f>)?(?:<v>([^<]*))?')


def percent_cells(data: bytes, sheet: str) -> Cells:
    if not data.startswith(b"PK"):
        return _in_xls(data, sheet)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "content.xml" in archive.namelist():
            return _in_ods(archive.read("content.xml"), sheet)
        return _in_xlsx(archive, sheet) if "xl/styles.xml" in archive.namelist() else {}


def scan_xlsx(data: bytes, sheet: str) -> tuple[list[Merge], list[str]]:
    """The merged cells, and those whose formulas were never worked out."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        content = archive.read(_member_of(archive, sheet))
        is_stale = b"fullCalcOnLoad" in archive.read("xl/workbook.xml")
    ranges = MERGE.findall(content, max(content.rfind(b"sheetData>"), 0))
    merges = [(cell_position(a.decode()), cell_position(b.decode())) for a, b in ranges]
    return merges, _unworked_formulas(content, is_stale)


def _unworked_formulas(content: bytes, is_stale: bool) -> list[str]:
    """Libraries store no value with a formula, or 0 with every one."""
    found = FORMULA.findall(content) if b"</f>" in content else []
    are_placeholders = is_stale and all(value in (b"", b"0") for *_, value in found)
    return [
        cell.decode()
        for cell, attributes, value in found
        if are_placeholders or not (value or b'"str"' in attributes)
    ]


def merges_in_ods(data: bytes, sheet: str) -> list[Merge]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        content = archive.read("content.xml")
    merges = []
    for rows, columns, cell in _ods_cells(content, sheet) if b"rows-spanned" in content else ():
        down, across = (int(cell.get(f"number-{k}-spanned", 1)) - 1 for k in ("rows", "columns"))
        if down:
            merges.append(
                ((rows.start, columns.start), (rows.start + down, columns.start + across))
            )
    return merges


def _is_percentage(number_format: str) -> bool:
    """A quoted or escaped % is only a label, and multiplies nothing."""
    return "%" in re.sub(r'"[^"]*"|\\.|\[[^\]]*\]|_.', "", number_format)


def _attributes(element: ElementTree.Element) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.attrib.items()}


def _member_of(archive: zipfile.ZipFile, sheet: str) -> str:
    book, links = (
        ElementTree.fromstring(archive.read(f"xl/{name}"))
        for name in ("workbook.xml", "_rels/workbook.xml.rels")
    )
    entries = map(_attributes, book.iterfind("{*}sheets/*"))
    link = next(entry["id"] for entry in entries if entry["name"] == sheet)
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _in_xlsx(archive: zipfile.ZipFile, sheet: str) -> Cells:
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    custom = {f.get("numFmtId"): f.get("formatCode", "") for f in styles.iterfind("{*}numFmts/*")}
    formats = [
        (BUILT_IN | custom).get(xf.get("numFmtId"), "") for xf in styles.iterfind("{*}cellXfs/*")
    ]
    wanted = {str(index) for index, each in enumerate(formats) if _is_percentage(each)}
    if not wanted:
        return {}
    found: dict[int, list[int]] = defaultdict(list)
    with archive.open(_member_of(archive, sheet)) as stream:
        row = -1
        for _, element in ElementTree.iterparse(stream):
            if element.tag.endswith("}row"):
                row, column = int(element.get("r", row + 2)) - 1, -1
                for cell in element:
                    column = (
                        cell_position(cell.attrib["r"])[1] if "r" in cell.attrib else column + 1
                    )
                    if cell.get("s", "0") in wanted:
                        found[row].append(column)
                element.clear()
    return found


def _in_ods(content: bytes, sheet: str) -> Cells:
    found: dict[int, list[int]] = defaultdict(list)
    for rows, columns, cell in _ods_cells(content, sheet) if b'"percentage"' in content else ():
        for row in rows if cell.get("value-type") == "percentage" else ():
            found[row] += columns
    return found


def _ods_cells(content: bytes, sheet: str) -> Iterator[tuple[range, range, dict[str, str]]]:
    """The rows and columns that each cell is repeated over, and its attributes."""
    tables = ElementTree.fromstring(content).iterfind(".//{*}spreadsheet/{*}table")
    table = next(each for each in tables if _attributes(each)["name"] == sheet)
    rows = range(0)
    for element in table.iterfind(".//{*}table-row"):
        repeats = min(int(_attributes(element).get("number-rows-repeated", 1)), MOST_REPEATS)
        rows, columns = range(rows.stop, rows.stop + repeats), range(0)
        for cell in map(_attributes, element):
            repeats = min(int(cell.get("number-columns-repeated", 1)), 16_384)
            yield rows, (columns := range(columns.stop, columns.stop + repeats)), cell


def _in_xls(data: bytes, sheet: str) -> Cells:
    import xlrd

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=io.StringIO())
    formats = (book.format_map.get(xf.format_key) for xf in book.xf_list)
    wanted = {i for i, each in enumerate(formats) if each and _is_percentage(each.format_str or "")}
    cells = book.sheet_by_name(sheet)
    return {
        row: [at for at, cell in enumerate(cells.row(row)) if cell.xf_index in wanted]
        for row in range(cells.nrows if wanted else 0)
    }
