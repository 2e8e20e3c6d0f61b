import random

import pytest
from rdkit import Chem
from rdkit.Chem import AllChem

from solvplug.chem.parsing import MAX_HEAVY_ATOMS, MAX_RINGS, MAX_RINGS_ON_MACROCYCLE, MAX_TEXT_LENGTH
from solvplug.chem.structure import standardise
from solvplug.errors import RowError

PARACETAMOL_INCHI = "InChI=1S/C8H9NO2/c1-6(10)9-7-2-4-8(11)5-3-7/h2-5,11H,1H3,(H,9,10)"
DRUGS = [
    "CC(=O)Nc1ccc(O)cc1",
    "CC(C)Cc1ccc(cc1)[C@H](C)C(=O)O",
    "Cn1cnc2c1c(=O)n(C)c(=O)n2C",
    "COc1ccc2[nH]c(nc2c1)S(=O)Cc1ncc(C)c(OC)c1C",
    "Cc1ncc(n1CCO)[N+](=O)[O-]",
    "Cc1cn([C@H]2C[C@H](N=[N+]=[N-])[C@@H](CO)O2)c(=O)[nH]c1=O",
    "CC/C(=C(\\c1ccccc1)/c1ccc(OCCN(C)C)cc1)/c1ccccc1",
    "C[C@]12CC[C@H]3[C@@H](CCC4=CC(=O)CC[C@]34C)[C@@H]1CC[C@@H]2O",
    "[NH3+][C@@H](Cc1ccccc1)C(=O)[O-]",
    "C[N+](C)(C)CC(CC(=O)[O-])C(=O)[O-]",
]


def smiles_of(structure, salts="refuse"):
    return Chem.MolToSmiles(standardise(structure, salts).mol)


def necklace(rings):
    return "c1cc2ccc1" + "c1ccc(cc1)" * (rings - 1) + "2"


@pytest.mark.parametrize(
    "spellings",
    [
        ["CCO", "OCC", "[CH3:1][CH2:2]O", "[H]OC([H])([H])C", "\u00a0CCO\t", "\u200bCCO\u3000"],
        ["CS(C)=O", "C[S+](C)[O-]"],
        ["CS(C)(=O)=O", "C[S+2](C)([O-])[O-]"],
        ["CP(C)(C)=O", "C[P+](C)(C)[O-]"],
        ["C[N+](=O)[O-]", "CN(=O)=O"],
        ["[O-][n+]1ccccc1", "O=N1=CC=CC=C1"],
        ["CN=[N+]=[N-]", "C[N-][N+]#N", "CN=N#N"],
        ["CN(C)C=O", "C[N+](C)=C[O-]"],
        ["Cn1ccc(=O)cc1", "C[n+]1ccc([O-])cc1"],
        ["C[C@H](N)CO", "C[C@H](N)CO |&1:1|"],
        ["CC#N"],
    ],
)
def test_drawings_of_one_compound_are_one_molecule_without_a_note(spellings):
    for spelling in spellings:
        compound = standardise(spelling)
        assert Chem.MolToSmiles(compound.mol) == Chem.CanonSmiles(spellings[0])
        assert compound.notes == compound.doubts == ()


@pytest.mark.parametrize("smiles", DRUGS)
def test_random_spellings_give_one_molecule(smiles):
    mol, expected, shuffler = Chem.MolFromSmiles(smiles), smiles_of(smiles), random.Random(1)
    for _ in range(15):
        drawn = Chem.AddHs(mol) if shuffler.random() < 0.3 else Chem.Mol(mol)
        drawn = Chem.RenumberAtoms(drawn, shuffler.sample(range(drawn.GetNumAtoms()), drawn.GetNumAtoms()))
        style = {
            name: shuffler.random() < 0.4 for name in ("kekuleSmiles", "allBondsExplicit", "allHsExplicit")
        }
        spelling = Chem.MolToSmiles(drawn, canonical=False, **style)
        assert smiles_of(spelling) == smiles_of(drawn) == smiles_of(Chem.MolToMolBlock(drawn)) == expected


def test_a_3d_molfile_loses_its_hydrogens_and_coordinates_but_not_its_atom_order():
    mol = Chem.AddHs(Chem.MolFromSmiles("OCC"))
    AllChem.EmbedMolecule(mol, randomSeed=1)
    result = standardise(Chem.MolToMolBlock(mol)).mol
    assert [(atom.GetSymbol(), atom.GetTotalNumHs()) for atom in result.GetAtoms()] == [
        ("O", 1),
        ("C", 2),
        ("C", 3),
    ]
    assert result.GetNumConformers() == 0


def test_atom_order_survives_every_repair():
    mol = standardise("[Na+].[O-]C(=O)C[S+]([O-])[13CH3]", "parent").mol
    assert "".join(atom.GetSymbol() for atom in mol.GetAtoms()) == "OCOCSOC"


def test_the_callers_molecule_is_left_alone():
    mol = Chem.MolFromSmiles("[13CH3:1][S+](C)[O-]")
    before = Chem.MolToSmiles(mol)
    standardise(mol)
    assert Chem.MolToSmiles(mol) == before


@pytest.mark.parametrize(
    "smiles",
    [
        "CC(=O)Nc1ccc(O)cc1",
        "NC(N)=O",
        "O=c1cc[nH]c(=O)[nH]1",
        "Nc1ccccn1",
        "CC(N)=S",
        "NCC(=O)" * 12 + "O",
        "CC(C)=O",
    ],
)
def test_an_inchi_gives_the_usual_tautomer(smiles):
    assert smiles_of(Chem.MolToInchi(Chem.MolFromSmiles(smiles))) == Chem.CanonSmiles(smiles)


def test_other_tautomers_stay_as_drawn():
    assert smiles_of("CC(O)=Nc1ccc(O)cc1") != smiles_of(PARACETAMOL_INCHI)


@pytest.mark.parametrize(
    ("text", "expected", "note"),
    [
        ("[2H]C([2H])([2H])O[2H]", "CO", "isotope"),
        ("[13CH4]", "C", "isotope"),
        ("CC(=O)[O-]", "CC(=O)O", "an ion"),
        ("CC[NH3+]", "CCN", "an ion"),
        ("[NH3+]CC(=O)[O-]", "NCC(=O)O", "a zwitterion"),
        ("[O-]c1ccccc1[N+](=O)[O-]", "Oc1ccccc1[N+](=O)[O-]", "an ion"),
    ],
)
def test_repairs_are_noted(text, expected, note):
    compound = standardise(text)
    assert Chem.MolToSmiles(compound.mol) == Chem.CanonSmiles(expected)
    assert note in compound.notes[0]
    assert not compound.doubts


def test_a_betaine_is_doubted():
    assert "betaine" in standardise("C[N+](C)(C)CC(=O)[O-]").doubts[0]


@pytest.mark.parametrize(
    ("salt", "parent"),
    [
        ("CC(=O)[O-].[Na+]", "CC(=O)O"),
        ("CC(=O)O[Na]", "CC(=O)O"),
        ("CC(=O)[O-].CC(=O)[O-].[Ca+2].O", "CC(=O)O"),
        ("CC[NH3+].[O-]C(=O)C(F)(F)F", "CCN"),
        ("CCN(CC)CC.Cc1ccc(cc1)S(=O)(=O)O", "CCN(CC)CC"),
        ("c1ccncc1.Cl", "c1ccncc1"),
        ("CN.OC(=O)/C=C\\C(=O)O", "CN"),
        ("Oc1ccccc1.O.O", "Oc1ccccc1"),
    ],
)
def test_salts_fail_unless_the_parent_is_asked_for(salt, parent):
    with pytest.raises(RowError, match="--salts parent"):
        standardise(salt)
    assert smiles_of(salt, "parent") == Chem.CanonSmiles(parent)
    assert "parent" in standardise(salt, "parent").notes[0]


@pytest.mark.parametrize("solvent", ["O", "CC(=O)O", "CS(C)=O"])
def test_a_lone_solvent_is_not_stripped(solvent):
    assert smiles_of(solvent, "parent") == solvent


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "no structure"),
        (" \u00a0", "no structure"),
        ("\n\n\n  0  0  0  0  0  0  0  0  0  0999 V2000\nM  END\n", "no structure"),
        ("nonsense\nM  END\n", "MOL block"),
        ("C1CC", "ring is not closed"),
        ("CC(C", "brackets"),
        ("CCC O", "space"),
        ("CCC\u00a0O", "space"),
        ("CCl₄", "₄"),
        ("CC\u200bO", "zero width space"),
        ("aspirin", "names"),
        ("RZVAJINKPMORJF-UHFFFAOYSA-N", "InChIKey"),
        ("InChI=1S/nonsense", "InChI"),
        ("c1ccnc1", "aromatic"),
        ("CC(C)(C)(C)C", "valence"),
        ("*CC*", r"\* atoms"),
        ("CCOCC |Sg:n:1,2,3:n:ht|", "polymer"),
        ("CN->O", "dative"),
        ("CC:CC", "undefined bond"),
        ("C[CH]C", "radical"),
        ("C[C@H]C", "radical"),
        ("CC1(C)CCCC(C)(C)N1[O]", "radical"),
        ("C[N+](C)(C)C", "permanent ion"),
        ("C[N+](C)(C)C.[Cl-]", "permanent ion"),
        ("C[CH+]C", "permanent ion"),
        ("[Na+].[Cl-]", "inorganic"),
        ("Oc1ccccc1.Nc1ccccc1", "mixture"),
        ("[H][H]", "hydrogen"),
    ],
)
def test_refusals_name_their_cause(text, reason):
    with pytest.raises(RowError, match=reason):
        standardise(text, "parent")


def test_a_query_molecule_is_refused():
    with pytest.raises(RowError):
        standardise(Chem.MolFromSmarts("[C,N]CO"))


@pytest.mark.parametrize(
    ("build", "limit"),
    [
        (lambda n: "C" * n, MAX_HEAVY_ATOMS),
        (lambda n: "C1CC1" * n, MAX_RINGS),
        (necklace, MAX_RINGS_ON_MACROCYCLE),
        (lambda n: "CCO |$" + "a" * (n - 10) + ";;$|", MAX_TEXT_LENGTH),
    ],
)
def test_each_limit_holds_exactly(build, limit):
    assert standardise(build(limit)).mol.GetNumAtoms() > 0
    with pytest.raises(RowError, match=f"the limit is {limit:,}"):
        standardise(build(limit + 1))


@pytest.mark.parametrize("text", ["C" * 30_000, necklace(55)])
def test_inputs_that_would_hang_are_refused(text):
    with pytest.raises(RowError):
        standardise(text)
