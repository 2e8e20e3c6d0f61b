"""Columns by name or number, and numbers in cells."""

import pytest

from solvplug.errors import RowError, SolvplugError
from solvplug.formats import columns as roles
from solvplug.formats.numbers import parse_midpoint, parse_number


@pytest.mark.parametrize(
    ("role", "columns", "expected"),
    [
        (roles.STRUCTURE, ["id", " SMILES "], 1),
        (roles.STRUCTURE, ["solvent_smiles", "Solute", "SMILES_Solute"], 2),
        (roles.STRUCTURE, ["InChI", "Canonical SMILES"], 1),
        (roles.STRUCTURE, ["solvent_smiles", "InChIKey"], None),
        (roles.SOLVENT, ["solvent_name", "solvent_smiles", "Solvent"], 2),
        (roles.TEMPERATURE_C, ["Temperature (K)", "Temp. (℃)"], 1),
        (roles.TEMPERATURE_C, ["TOC", "Tc"], None),
        (roles.TEMPERATURE_K, ["temperature_c", "T, K"], 1),
        (roles.TEMPERATURE_WITHOUT_UNIT, ["temperature_c", "Temperature"], 1),
        (roles.MELTING_POINT, ["mp_k", "pred_mp_c", "Melting point (°C)"], 2),
    ],
)
def test_columns_are_found_by_their_usual_names(role, columns, expected):
    assert roles.find_column(columns, role) == expected


@pytest.mark.parametrize(("choice", "expected"), [("my mol", 1), ("MY_MOL", 1), ("2", 1), (1, 0), ("1", 2)])
def test_a_choice_is_a_name_or_a_number_and_a_name_wins(choice, expected):
    assert roles.find_column(["smiles", "my mol", "1"], roles.STRUCTURE, choice) == expected


@pytest.mark.parametrize(
    ("columns", "choice", "message"),
    [
        (["smiles", "SMILES"], None, r"1 \(smiles\) and 2 \(SMILES\).*--smiles-column"),
        (["a", "b"], None, "no column of structures among 1 'a', 2 'b'.*--smiles-column"),
        (["a", "b"], "0", "no column '0'"),
        (["a", "b"], "3", "no column '3'"),
        (["a", "a"], "a", "give the number"),
    ],
)
def test_an_unclear_column_is_never_guessed(columns, choice, message):
    with pytest.raises(SolvplugError, match=message):
        roles.require_column(columns, roles.STRUCTURE, choice, "--smiles-column")


NUMBERS = {" 25 ": 25, "25,5": 25.5, "0,125": 0.125, "1.234": 1.234, "−5": -5, "２５": 25, "2.5E+01": 25}
NUMBERS |= {"25 °C": 25, "25℃": 25, "'-20 °C": -20, "": None, "n/a": None, "NaN": None, "#N/A": None}


@pytest.mark.parametrize(("text", "expected"), NUMBERS.items())
def test_numbers(text, expected):
    assert parse_number(text, "temperature", unit="°C") == expected


@pytest.mark.parametrize(
    "text", ["298 K", ">100", "ca. 25", "(5)", "5-", "inf", "1e999", "1_0", "10²", "1,2,3", "C"]
)
def test_anything_else_fails_the_row_and_is_quoted(text):
    with pytest.raises(RowError, match="the temperature") as error:
        parse_number(text, "temperature", unit="°C")
    assert repr(text) in str(error.value)


def test_a_comma_that_could_group_thousands_is_ambiguous_unless_the_range_settles_it():
    with pytest.raises(RowError, match=r"write 1\.234 or 1234"):
        parse_number("1,234", "solubility")
    assert parse_number("298,150", "temperature", largest=999) == 298.15


@pytest.mark.parametrize(
    ("text", "expected"), [("168–170 °C", 169), ("-10 to -8", -9), ("-5", -5), ("1e-1", 0.1)]
)
def test_a_melting_range_is_its_midpoint(text, expected):
    assert parse_midpoint(text, "melting point", unit="°C") == expected


def test_a_shortened_range_is_not_misread():
    with pytest.raises(RowError, match="low to high"):
        parse_midpoint("168-9", "melting point")
