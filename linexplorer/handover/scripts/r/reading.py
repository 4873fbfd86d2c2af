"""Reading the file with R."""

from linexplorer.handover.scripts.r.syntax import R
from linexplorer.handover.scripts.reading import Reading, Wanted
from linexplorer.handover.scripts.recipes import STORED_DATES, Dates, Labels, Numbers, Recipe
from linexplorer.handover.scripts.splitting import SPACES, Irregular

ENCODINGS = {
    "utf-8-sig": "UTF-8-BOM",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16LE",
    "utf-16-be": "UTF-16BE",
    "iso8859-1": "latin1",
}
"""Where R's name is not Python's."""
EXCEL_EPOCH = 25_569


def read(syntax: R, reading: Reading) -> list[str]:
    if reading.missing is not None:
        return _by_header(syntax, reading)
    if not reading.recipes:
        return _typed(syntax, reading)
    if reading.placement.form == "workbook":
        lines = [_sheet(syntax, reading)]
    else:
        options = [
            "header = FALSE",
            f"col.names = 1:{reading.width}",
            'colClasses = "character"',
            "na.strings = character()",
            *["blank.lines.skip = FALSE"] * bool(len(reading.skipped)),
        ]
        arguments = _arguments(syntax, reading, reading.placement.start) + options
        lines = [syntax.call("cells <- read.csv(", arguments)]
    if len(reading.skipped):
        rows = syntax.row_numbers(reading.skipped)
        rows = f"({rows})" if ":" in rows and not rows.startswith("c(") else rows
        lines.append(
            f"cells <- cells[-{rows}, , drop = FALSE]  # not data: blanks, headings, totals"
        )
    columns = {
        c.name: _converted(syntax, f"cells[[{reading.position(c) + 1}]]", reading.recipes[c.name])
        for c in reading.columns
    }
    lines.append(f"data <- {syntax.frame(columns)}")
    for name, recipe in reading.recipes.items():
        lines += _corrections(syntax, syntax.column(name), recipe)
    return lines


def _arguments(syntax: R, reading: Reading, above: int) -> list[str]:
    encoding = ENCODINGS.get(reading.encoding, reading.encoding)
    options = {
        "fileEncoding": encoding != "utf-8" and syntax.string(encoding),
        "sep": reading.separator != "," and syntax.string(reading.separator.strip(SPACES)),
        "skip": bool(above) and str(above),
        "nrows": reading.has_footer and str(reading.length),
        "skipNul": reading.has_nul and "TRUE",
    }
    return [syntax.string(reading.path), *(f"{k} = {v}" for k, v in options.items() if v)]


def _by_header(syntax: R, reading: Reading) -> list[str]:
    arguments = _arguments(syntax, reading, reading.placement.start - 1)
    arguments += ['dec = ","'] * reading.has_decimal_comma
    # As doubles, since products of whole numbers would overflow.
    kinds = {
        name: '"numeric"' if isinstance(recipe, Numbers) else '"character"'
        for name, recipe in reading.recipes.items()
    }
    arguments += ["check.names = FALSE", syntax.named("colClasses = c(", kinds)]
    has_labels = any(isinstance(recipe, Labels) for recipe in reading.recipes.values())
    missing = list(reading.missing or ())
    if missing != ["NA"] and (has_labels or set(missing) - {"", "NA"}):
        arguments.append(f"na.strings = {syntax.values(missing) if missing else 'character()'}")
    dates = [
        f"{syntax.column(name)} <- {_converted(syntax, syntax.column(name), recipe)}"
        for name, recipe in reading.recipes.items()
        if isinstance(recipe, Dates)
    ]
    return [syntax.call("data <- read.csv(", arguments), *dates]


def _sheet(syntax: R, reading: Reading) -> str:
    if not reading.path.lower().endswith((".xls", ".xlsx", ".xlsm")):
        raise Irregular
    top = reading.placement.start
    arguments = [
        syntax.string(reading.path),
        f"sheet = {syntax.string(reading.placement.sheet)}",
        f'range = "R{top + 1}C1:R{top + reading.length}C{reading.width}"',
        f"col_names = paste(1:{reading.width})",
        'col_types = "text"',
    ]
    return syntax.call("cells <- readxl::read_excel(", arguments)


def _converted(syntax: R, code: str, recipe: Recipe) -> str:
    match recipe:
        case Numbers():
            if recipe.removed:
                code = f'gsub({syntax.string(f"[{recipe.removed}]")}, "", {code})'
            for old, new in recipe.replaced.items():
                fixed = ", fixed = TRUE" * (old == "(")
                code = f"gsub({syntax.string(old)}, {syntax.string(new)}, {code}{fixed})"
            factor = f" * {recipe.factor}" * (recipe.factor != 1)
            return f"suppressWarnings(as.numeric({code})){factor}"
        case Dates() if recipe.format == STORED_DATES:
            return f"suppressWarnings(as.numeric({code})) - {EXCEL_EPOCH}"
        case Dates():
            options = f'format = {syntax.string(recipe.format)}, tz = "UTC"'
            return f"as.numeric(as.POSIXct(trimws({code}), {options})) / 86400"
        case Labels():
            return f"trimws({code})" if recipe.is_padded else code


def _corrections(syntax: R, column: str, recipe: Recipe) -> list[str]:
    if isinstance(recipe, Dates):
        return []
    missing = recipe.codes if isinstance(recipe, Numbers) else recipe.missing
    changes = [(syntax.values(missing), "NA")] * bool(missing)
    if isinstance(recipe, Labels):
        changes += [(syntax.string(k), syntax.string(v)) for k, v in recipe.respelled.items()]
    return [f"{column}[{column} %in% {old}] <- {new}" for old, new in changes]


def _typed(syntax: R, reading: Reading) -> list[str]:
    readers = {"stata": "haven::read_dta", "spss": "haven::read_sav"}
    if reading.placement.form not in readers:
        raise Irregular

    def column(wanted: Wanted) -> str:
        code, kind = f"stored[[{syntax.string(wanted.origin)}]]", wanted.column.kind
        if kind == "date":
            return f"as.numeric(as.POSIXct({code})) / 86400"
        return f"as.{'numeric' if kind == 'number' else 'character'}({code})"

    stored = f"haven::as_factor({readers[reading.placement.form]}({syntax.string(reading.path)}))"
    columns = {wanted.name: column(wanted) for wanted in reading.columns}
    return [f"stored <- {stored}", f"data <- {syntax.frame(columns)}"]
