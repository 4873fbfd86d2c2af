"""What a single cell can look like. The patterns suit both Python and polars."""

import re
from enum import IntEnum, auto
from functools import cache

Row = list[str]

CURRENCY = (
    r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺]|USD|EUR|GBP|CHF|[SN][EO]K|DKK|PLN|(?:Fr|kr)\. |kr\.$|kr|zł|Kč)"
)
_SPACE = "[ \u00a0\u2009\u202f]"
_EXPONENT = r"(?:[eE][-+−]?\d+|[dD][-+]\d+)?"
_THOUSANDS = rf"[1-9]\d{{0,2}}(?:(?:{_SPACE}|['’MARK])\d{{3}})+"
_LAKHS = r"[1-9]\d?(?:,\d\d)+,\d{3}"
DIGITS = {
    ".": rf"(?:(?:{_LAKHS}|{_THOUSANDS.replace('MARK', ',')}|\d+)(?:\.\d*)?|\.\d+){_EXPONENT}",
    ",": rf"(?:(?:{_THOUSANDS.replace('MARK', '.')}|\d+)(?:,\d+)?|,\d+){_EXPONENT}",
}
"""A number without its sign, by decimal mark."""


FOOTNOTE = r"(?:[*#†]+| ?\[\w\w?\]| ?\([epr]\)| (?:b?[ep][ep]?|[ru]))"
"""After a number. The letters are how statistics offices flag an estimate and the like."""


def _dressed(digits: str) -> str:
    """With a sign in any usual place, a currency or percent sign, and footnote marks."""
    sign, money = rf"(?:[-+−–]{_SPACE}?)?", rf"(?:{CURRENCY}{_SPACE}*)?"
    suffix = rf"(?:[.,][-–]+)?(?:{_SPACE}?(?:%|{CURRENCY}))?"
    signed = rf"(?:{sign}{money}|{money}{sign}){digits}{suffix}"
    return rf"(?:{signed}|{money}{digits}-|{money}\({money}{digits}{suffix}\){suffix}){FOOTNOTE}?"


NUMBER = {
    mark: rf"^(?:{_dressed(digits)}|[-+−]?(?i:inf|infinity|∞))$" for mark, digits in DIGITS.items()
}
_AMOUNT = rf"[-+−<>]? ?(?:{'|'.join(DIGITS.values())})"
_UNIT = rf"{_SPACE}+(?:[^\W\d_]|°)[^\s,;|]{{0,11}}|°[CF]?|[kmµ]?[gms]|cm|m[lL]|min|h|lbs?|kW"
MEASURED = rf"^(?P<amount>{_AMOUNT})(?P<unit>{_UNIT})$"
"""A number with its unit, as in 3.87 km. Only the commonest may touch it, since 3b is a label."""

_MONTH_NAMES = (  # English, German, French, Spanish, Italian, Portuguese and Dutch
    "jan january januar jän jänner janv janvier ene enero gen gennaio janeiro januari",
    "feb february februar fév févr février febrero febbraio fev fevereiro februari",
    "mar march mär mrz märz mars marzo março mrt maart marts",
    "apr april avr avril abr abril aprile",
    "may maj mai mayo mag maggio maio mei",
    "jun june juni juin junio giu giugno junho",
    "jul july juli juil juill juillet julio lug luglio julho",
    "aug august aoû août ago agosto augustus",
    "sep sept september septembre septiembre set settembre setembro",
    "oct october okt oktober octobre octubre ott ottobre out outubro",
    "nov november novembre noviembre novembro",
    "dec december dez dezember déc décembre dic diciembre dicembre dezembro",
)
MONTHS = {name: str(n) for n, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
MONTH = rf"(?:de )?(?P<m>{'|'.join(MONTHS)})\.?(?: de)?"
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th|er|\.)?"
_YEAR = r"(?P<y>\d{4}|\d\d)"
_WEEKDAY = (
    r"(?:(?:(?:mon|tue|wed|thu|fri|sat|sun|s[aá]b|dom)[a-z]*|mo|di|mi|do|fr|sa|so"
    r"|[a-zçéåö]+(?:[td]ag|woch|d[iì]|manche|-feira)|lunes|martes|miércoles|jueves|viernes)\.?,? )?"
)
HALF = r"(?:\s?(?P<half>[ap])\.? ?m\.?)?"
ZONE = r"(?: ?(?P<zone>z|utc|[a-z]{1,4}t|mes?z|msk|wib|[a-z]{4,}/[a-z_]+))?"
TIME = (
    rf"(?P<hour>\d\d?):(?P<minute>[0-5]\d)(?::(?P<second>[0-6]\d(?:[.,]\d+|:\d{{3}})?))?"
    rf"{HALF}(?: uhr)?{ZONE}(?: ?(?P<zone_hour>[-+]\d\d?):?(?P<zone_minute>\d\d)?)?"
    r"(?: ?[(\[][a-z][^)\]]*[)\]]| [a-z]+[tc])?"
)
BEFORE_TIME = r"(?:t|_|,? +(?:at |- )?)"
DAYS = [
    f"{_WEEKDAY}{day}"
    for day in (
        r"(?P<y>\d{4})(?:[-/]|\. ?)(?P<m>\d\d?)(?:[-/]|\. ?)(?P<d>\d\d?)\.?",
        r"(?P<first>\d\d?)[-/](?P<middle>\d\d?)[-/](?P<last>\d{4}|\d\d)",
        r"(?P<first>\d\d?)\. ?(?P<middle>\d\d?)\. ?(?P<last>\d{4})\.?",
        r"(?P<first>\d\d?)\.(?P<middle>\d\d?)\.(?P<last>\d\d)",
        rf"{_DAY}[-/ ]?{MONTH}[-/, ]*{_YEAR}",
        rf"{MONTH}[-/ ]{_DAY}[-/, ]+{_YEAR}",
        rf"(?P<y>\d{{4}})[-/ ]{MONTH}(?:[-/ ]{_DAY})?",
        rf"{MONTH}[-/, ]+(?P<y>\d{{4}})",
        r"(?P<y>\d{4})年(?P<m>\d\d?)月(?:(?P<d>\d\d?)日)?",
        r"(?P<y>[12]\d{3})[-/m](?P<m>0[1-9]|1[0-2])",
        r"(?P<m>0?[1-9]|1[0-2])[-/](?P<y>(?:19|20)\d\d)",
    )
]
RESPELLINGS = {
    r"^(\w{3} \w{3}) +(\d\d?) (\d\d:\d\d:\d\d(?: [A-Z]+)?) (\d{4})$": "$1 $2 $4 $3",  # Unix, Java
    r"^(\d\d/?[A-Za-z]{3}/?\d{2,4}):(\d\d:[-+.:\d ]+)$": "$1 $2",  # SAS, web servers
    r"^([12]\d{3})([01]\d)([0-3]\d)[T_ ](\d\d):?(\d\d):?(\d\d)(Z?)$": "$1-$2-$3 $4:$5:$6$7",
    r"^([12]\d{3})([01]\d)([0-3]\d)[T_ ](\d\d):?(\d\d)$": "$1-$2-$3 $4:$5",
    r"^(\d\d?[-./]\d\d?[-./]\d{4} \d\d?)\.(\d\d)\.(\d\d)$": "$1:$2:$3",
    r"^(\d\d?[-./]\d\d?[-./]\d{4} \d\d?)[.h](\d\d)$": "$1:$2",
    r"^(\d{4}-\d\d-\d\d[T ][0-2]\d)$": "$1:00",
}
"""Moments that are not a day and then a time, and how to make them so."""


def one_of(patterns: list[str]) -> str:
    return re.sub(r"\?P<\w+>", "?:", rf"^(?i:{'|'.join(patterns)})$")


DATE = one_of([rf"(?:{'|'.join(DAYS)})(?:{BEFORE_TIME}{TIME})?", *RESPELLINGS])
VALUE = "|".join([*NUMBER.values(), DATE])

MISSING_LABELS = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "\\N", "?", ".")
"""What is missing even among words, where “None”, “Na” and “-” are levels."""
MISSING = (
    r"^(?i:[-–—−.*?_:/]+|n\.?/?a\.?|#n/a|#nv|<na>|[-+]?nan|nat|null|none|nil|missing|\\n"
    rf"|: [a-z]+|k\.a\.|{CURRENCY} *-+|- *{CURRENCY})$"
)
"""What is missing among numbers and dates."""
ACCOUNTING_ZERO = rf"^(?:{CURRENCY}\s*-\s*|-\s*{CURRENCY})$"
"""How a spreadsheet's accounting format shows 0."""
CENSORED = r"^[<>≤≥]"
COMMENT = r"^(?:#+(?:$|[^A-Z#]|[A-Z][^A-Z/]|[A-Z]+(?:$|[ :=_,]))|%(?:$|[ %])|//|_{5,}$)"
"""The start of a comment, but not of a spreadsheet's #N/A or #DIV/0!."""


class Kind(IntEnum):  # quicker to count than an Enum
    EMPTY = auto()
    MISSING = auto()
    VALUE = auto()
    WORD = auto()


# The full patterns take longer to compile than a small file to read, so quick tests come first.
_is_plain = re.compile(r"[-+]?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?|\d{4}-\d\d-\d\d").fullmatch
_starts_like_number = re.compile(rf"\W*(?:{CURRENCY}\W*)?\d|.?(?i:inf|infinity|∞)$").match
_has_several = re.compile(r"[;\t|]|\..*,.*\.|,.*\..*,|,-.*\d|,[^\W\d]").search
_has_numeric_date = re.compile(r"\d[-/mM年]\d|\d\. ?\d\d?\. ?\d|\d{8}[T_ ]").search
_words = re.compile(r"[^\W\d_]+").findall
_compiled = cache(re.compile)
is_missing = re.compile(MISSING).match
is_comment = re.compile(COMMENT).match


def _may_be_number(cell: str) -> bool:
    return bool(_starts_like_number(cell)) and not _has_several(cell)


def _may_be_date(cell: str) -> bool:
    return bool(_has_numeric_date(cell)) or any(word in MONTHS for word in _words(cell.lower()))


def is_number(cell: str, mark: str) -> bool:
    return bool(_may_be_number(cell) and _compiled(NUMBER[mark]).match(cell))


def is_measured(cell: str) -> bool:
    return bool(_may_be_number(cell) and _compiled(MEASURED).match(cell))


def is_date(cell: str) -> bool:
    return bool(_may_be_date(cell) and _compiled(DATE).match(cell))


def _is_value(cell: str) -> bool:
    return bool(_is_plain(cell)) or is_number(cell, ".") or is_number(cell, ",") or is_date(cell)


def kind_of(cell: str) -> Kind:
    if not cell:
        return Kind.EMPTY
    if _is_value(cell):
        return Kind.VALUE
    return Kind.MISSING if is_missing(cell) else Kind.WORD


def count_values(row: Row) -> int:
    return sum(kind_of(cell) is Kind.VALUE for cell in row)
