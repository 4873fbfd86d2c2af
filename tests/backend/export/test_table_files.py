import csv
import zipfile

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import linexplorer as lx
from linexplorer.data.table import Column, Table
from linexplorer.document.study import Study
from linexplorer.export.table_files import with_diagnostics, write_table
from linexplorer.progress import Cancelled
from tests.backend.document.actions import trial


@pytest.fixture
def table():
    study = Study.of(trial("yield ~ conc"))
    return with_diagnostics(study.table, study.fit)


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet"])
def test_an_export_reads_back_with_each_fitted_value_in_its_row(table, tmp_path, ending):
    write_table(path := tmp_path / f"out.{ending}", table)
    back = lx.read_table(path)
    assert list(back.columns) == list(table.columns)
    assert_array_equal(back.column("day").values, table.column("day").values)
    used = ~np.isnan(back["conc"])
    line = np.polyfit(back["conc"][used], back["yield"][used], 1)
    assert_allclose(back["fitted"], np.polyval(line, table["conc"]), rtol=1e-13)


def test_text_never_becomes_a_formula(table, tmp_path):
    write_table(tmp_path / "out.xlsx", table)
    with zipfile.ZipFile(tmp_path / "out.xlsx") as archive:
        assert b"<f>" not in archive.read("xl/worksheets/sheet1.xml")
    assert "=süd" in lx.read_table(tmp_path / "out.xlsx").column("site").levels
    write_table(tmp_path / "out.csv", table)
    rows = list(csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert (rows[6][0], rows[2][3]) == ("'=süd", "<LOD")


def test_a_stray_cell_alone_can_need_the_byte_order_mark(tmp_path):
    column = Column(np.array([1.0, np.nan]), strays={1: "≤2"})
    write_table(path := tmp_path / "a.csv", Table({"x": column}))
    assert path.read_bytes().decode() == "\ufeffx\n1.0\n≤2\n"


def test_parquet_is_written_as_it_is_made_and_can_be_cancelled(tmp_path):
    def cancel(share):
        if 0 < share < 0.9:
            raise Cancelled

    table = Table({"x": Column(np.random.default_rng(0).normal(size=1_000_000))})
    with pytest.raises(Cancelled):
        write_table(tmp_path / "a.parquet", table, cancel)
    assert not list(tmp_path.iterdir())
