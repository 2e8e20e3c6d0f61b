import numpy as np
import pytest
from rdkit import Chem

from solvplug.chem import units
from solvplug.chem.groups import ionisable_kind, is_gas
from solvplug.chem.solvents import resolve_solvent, solvent_table
from solvplug.chem.structure import standardise
from solvplug.errors import RowError


def test_every_spelling_in_the_table_finds_its_own_solvent():
    assert len(solvent_table()) == 96
    for solvent in solvent_table():
        assert Chem.MolToSmiles(solvent.mol) == solvent.smiles
        assert not is_gas(solvent.mol)
        for text in (solvent.name, solvent.name.upper(), solvent.cas, solvent.smiles, *solvent.aliases):
            assert resolve_solvent(text) == solvent


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("PC", "propylene carbonate"),
        ("CO", "methanol"),
        ("CCl₄", "carbon tetrachloride"),
        ("\u00a0etoh ", "ethanol"),
        ("OCC", "ethanol"),
        ("C[S+](C)[O-]", "dimethyl sulfoxide"),
        ("CC[C@H](C)O", "2-butanol"),
        ("γ‐Butyrolactone", "gamma-butyrolactone"),
        ("ethylacetate", "ethyl acetate"),
        ("C(/Cl)=C/Cl", "Cl/C=C\\Cl"),
    ],
)
def test_look_up(text, name):
    assert (resolve_solvent(text).name, resolve_solvent(text).notes) == (name, ())


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("DME", "1,2-dimethoxyethane"),
        ("DMA", "N,N-dimethylacetamide"),
        ("hexanes", "hexane"),
        ("xylenes", "m-xylene"),
    ],
)
def test_an_ambiguous_name_gets_its_usual_meaning_and_a_note(text, name):
    assert resolve_solvent(text).notes == (f"{text} read as {name}",)


@pytest.mark.parametrize(
    "text",
    [
        "EtOH/water",
        "CCO.O",
        "CCO/O",
        "brine",
        "PBS",
        "ethanol-water",
        "70% ethanol",
        "THF:H2O 1:1",
        "pet ether",
    ],
)
def test_mixtures_are_refused(text):
    with pytest.raises(RowError, match="only pure solvents"):
        resolve_solvent(text)


@pytest.mark.parametrize(
    ("text", "reason"),
    [("etanol", "did you mean ethanol"), ("", "no solvent"), ("79-01-6", "CAS number"), ("[CH3]", "radical")],
)
def test_other_refusals(text, reason):
    with pytest.raises(RowError, match=reason):
        resolve_solvent(text)


def test_mcgowan_volumes_match_abrahams():
    volumes = [units.mcgowan_volume(standardise(smiles).mol) for smiles in ("O", "c1ccccc1", "ClC(Cl)Cl")]
    assert volumes == pytest.approx([16.73, 71.64, 61.67], abs=0.01)


def test_conversions_worked_by_hand():
    # 1 mol/L at 150 g/mol and 200 mL/mol: a litre holds 150 g in 800 mL of solvent.
    assert units.mg_per_ml(0, 150) == pytest.approx(150)
    assert units.mg_per_ml_solvent(0, 150, 200) == pytest.approx(187.5)
    assert units.log_s_from_mg_per_ml(15, 150) == pytest.approx(-1)
    assert units.log_s_from_mg_per_ml_solvent(187.5, 150, 200) == pytest.approx(0)


def test_amount_per_solvent_stays_finite_past_the_pure_compound():
    amounts = units.mg_per_ml_solvent(np.linspace(-10, 3, 200), 150, 200)
    assert (amounts > 0).all()
    assert (np.diff(amounts) >= 0).all()
    assert amounts[-1] == pytest.approx(9 * 750)


@pytest.mark.parametrize(
    ("kind", "examples"),
    [
        ("an acid", "CC(=O)O Oc1ccccc1 CS(=O)(=O)O CS(=O)(=O)NC O=C1CC(=O)NC(=O)N1 Cc1nnn[nH]1 CCS CC(=O)NO"),
        ("a base", "N CCN CN1CCCCC1 c1ccncc1 Nc1ccccc1 Cn1ccnc1 CC(=N)N Nc1ncccn1"),
        ("an acid and a base", "NCC(=O)O OC(=O)c1cccnc1"),
        ("", "CCO O CC(N)=O CC#N c1ccccc1[N+](=O)[O-] c1cc[nH]c1 CC(=O)OC CS(=O)(=O)N(C)C NC(N)=O"),
    ],
)
def test_acids_and_bases(kind, examples):
    found = {smiles: ionisable_kind(standardise(smiles).mol) for smiles in examples.split()}
    assert found == dict.fromkeys(examples.split(), kind)


def test_gases():
    assert all(
        is_gas(standardise(smiles).mol) for smiles in ["C", "CCCC", "N", "O=C=O", "ClC", "FC(F)(F)CF", "COC"]
    )
    assert not any(
        is_gas(standardise(smiles).mol) for smiles in ["CCCCC", "O", "CI", "CCBr", "NC(N)=O", "c1ccccc1"]
    )
