import pyarrow as pa
import pytest

from tfrecord_studio.core.storage.cell_arrays import values_in
from tfrecord_studio.core.storage.cells import value_in

CELLS = [
    *(
        "",
        "NA",
        "#DIV/0!",
        "-",
        "x",
        "-x",
        "0",
        "007",
        "-0",
        "+7",
        "+ 7",
        "3.0",
        "3.00",
        "3.01",
        "3,0",
        "1.",
        ".5",
        ",5",
    ),
    *(
        "1,234",
        "1.234",
        "0,123",
        "1,234.5",
        "1.234,5",
        "1 000",
        "1'000",
        "1,23,4",
        "１２",
        "－３．５",
        "−2",
        "1e3",
        "1E-50",
    ),
    *("1e39", "1e999", "inf", "-Infinity", str(2**63 - 1), str(2**63), str(-(2**63)), "9" * 30, "2020-01-01"),
]


@pytest.mark.parametrize("kind", ["int64", "float", "text"])
@pytest.mark.parametrize("mark", ["point", "comma"])
def test_an_array_means_what_each_of_its_cells_does(kind, mark):
    values, faults = values_in(pa.array(["10", *CELLS])[1:], kind, mark)
    for place, (cell, found) in enumerate(zip(CELLS, values.to_pylist(), strict=True)):
        try:
            expected = value_in(cell, kind, mark), None
        except ValueError as error:
            expected = None, str(error)
        assert (found, faults.get(place)) == expected, cell
