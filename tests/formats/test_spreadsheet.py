import pytest

from nerkit.formats.spreadsheet import as_text


@pytest.mark.parametrize("cell", ["=1+1", "+1", "-1+2", "@SUM(A1)", " =1", "\n=1", "\tx", "＝1", "-1\n+2"])
def test_a_formula_becomes_text(cell):
    assert as_text(cell) == f"'{cell}"


@pytest.mark.parametrize("cell", ["", "a=b", "-12", "-0.5", "北京"])
def test_other_cells_are_unchanged(cell):
    assert as_text(cell) == cell
