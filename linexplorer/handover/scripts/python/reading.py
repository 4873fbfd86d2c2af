"""Reading the file with pandas."""

from linexplorer.handover.scripts.python.syntax import Python
from linexplorer.handover.scripts.reading import Reading, Wanted
from linexplorer.handover.scripts.recipes import Dates, Labels, Numbers, Recipe
from linexplorer.handover.scripts.splitting import SPACES

DAYS = "({} - pd.Timestamp(0)) / pd.Timedelta(days=1)"


def read(syntax: Python, reading: Reading) -> list[str]:
    if reading.missing is not None:
        return _by_header(syntax, reading)
    if not reading.recipes:
        return _typed(syntax, reading)
    options = ["header=None", "dtype=str", "na_filter=False"]
    if reading.placement.form == "workbook":
        sheet = f"sheet_name={syntax.string(reading.placement.sheet)}"
        extent = [f"skiprows={reading.rows_above}", f"nrows={reading.length}"]
        arguments = [syntax.string(reading.path), sheet, 'engine="calamine"', *extent, *options]
        lines = [syntax.call("cells = pd.read_excel(", arguments)]
    else:
        options += [f"names=range({reading.width})"]
        options += ["skip_blank_lines=False"] * bool(len(reading.skipped))
        arguments = _arguments(syntax, reading, reading.rows_above) + options
        lines = [syntax.call("cells = pd.read_csv(", arguments)]
    if len(reading.skipped):
        skipped = syntax.row_numbers(reading.skipped - 1)
        lines.append(f"cells = cells.drop(index={skipped})  # not data: blanks, headings, totals")
    columns = {
        c.name: _converted(syntax, f"cells[{reading.position(c)}]", reading.recipes[c.name])
        for c in reading.columns
    }
    return [*lines, f"data = {syntax.frame(columns)}"]


def _arguments(syntax: Python, reading: Reading, above: int) -> list[str]:
    path = syntax.string(reading.path)
    options = {
        "encoding": reading.encoding != "utf-8" and syntax.string(reading.encoding),
        "compression": reading.is_packed and '"gzip"',
    }
    if reading.has_nul:
        text = f"Path({path}).read_text({syntax.string(reading.encoding)})"
        path, options = f'io.StringIO({text}.replace("\\0", ""))', {}
    separator = r'r"\s+"' if reading.separator == SPACES else syntax.string(reading.separator)
    options |= {
        "sep": reading.separator != "," and separator,
        "skiprows": bool(above) and str(above),
        "nrows": reading.has_footer and str(reading.length),
    }
    return [path, *(f"{key}={value}" for key, value in options.items() if value)]


def _by_header(syntax: Python, reading: Reading) -> list[str]:
    arguments = _arguments(syntax, reading, reading.rows_above - 1)
    arguments += ['decimal=","'] * reading.has_decimal_comma
    others = {k: r for k, r in reading.recipes.items() if not isinstance(r, Numbers)}
    # As floats, since whole numbers would overflow without a word.
    kinds = (f"{syntax.string(k)}: {'str' if k in others else 'float'}" for k in reading.recipes)
    arguments.append(syntax.call("dtype={", kinds, "}"))
    if others or set(reading.missing or ()) - {"", "NA"}:
        arguments.append("keep_default_na=False")
        arguments += [f"na_values={syntax.values(reading.missing)}"] if reading.missing else []
    dates = [
        f"{syntax.column(name)} = {_converted(syntax, syntax.column(name), recipe)}"
        for name, recipe in others.items()
        if isinstance(recipe, Dates)
    ]
    return [syntax.call("data = pd.read_csv(", arguments), *dates]


def _converted(syntax: Python, code: str, recipe: Recipe) -> str:
    match recipe:
        case Numbers():
            if recipe.removed:
                code += f'.str.replace({syntax.string(f"[{recipe.removed}]")}, "", regex=True)'
            for old, new in recipe.replaced.items():
                code += f".str.replace({syntax.string(old)}, {syntax.string(new)})"
            code = f'pd.to_numeric({code}, errors="coerce").astype(float)'
            code += f".mul({recipe.factor})" * (recipe.factor != 1)
            return code + f".replace({syntax.values(recipe.codes)}, np.nan)" * bool(recipe.codes)
        case Dates():
            options = f'format={syntax.string(recipe.format)}, errors="coerce"'
            return DAYS.format(f"pd.to_datetime({code}.str.strip(), {options})")
        case Labels():
            changes = dict.fromkeys(recipe.missing) | dict(recipe.respelled)
            pairs = (f"{syntax.string(k)}: {syntax.literal(v)}" for k, v in changes.items())
            code += ".str.strip()" * recipe.is_padded
            return code + syntax.call(".replace({", pairs, "})") * bool(changes)


def _typed(syntax: Python, reading: Reading) -> list[str]:
    path = syntax.string(reading.path)
    stored = {
        "stata": f"pd.read_stata({path})",
        "spss": f"pd.read_spss({path})",
        "parquet": f"pd.DataFrame(pl.read_parquet({path}).to_dict(as_series=False))",
    }

    def column(wanted: Wanted) -> str:
        code, kind = f"stored[{syntax.string(wanted.origin)}]", wanted.column.kind
        if kind == "date":
            return DAYS.format(f"pd.to_datetime({code})")
        return f"{code}.astype({'float' if kind == 'number' else 'object'})"

    columns = {wanted.name: column(wanted) for wanted in reading.columns}
    return [f"stored = {stored[reading.placement.form]}", f"data = {syntax.frame(columns)}"]
