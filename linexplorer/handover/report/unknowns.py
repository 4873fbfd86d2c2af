"""The unknowns that were read off a calibration."""

from linexplorer.document.reading_off import read_off
from linexplorer.document.study import Study
from linexplorer.errors import InputError
from linexplorer.export.tables import DIGITS_TO_READ
from linexplorer.handover.report.blocks import Paragraph, Section, Tabled
from linexplorer.regression import Regression

TITLE = "Unknowns"


def unknowns(study: Study, fit: Regression) -> Section:
    if study.document.unknowns is None:
        return Section(TITLE, [])
    try:
        result = read_off(study)
    except InputError as error:
        return Section(TITLE, [Paragraph(f"They could not be read off. {error}")])
    if not result.samples:
        return Section(TITLE, [Paragraph("There are none in these data.")])
    remarks = (Paragraph(text, "remark") for text in (*result.notes, result.method))
    return Section(TITLE, [Tabled("", result.table(DIGITS_TO_READ)), *remarks])
