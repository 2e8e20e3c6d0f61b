"""Molecules as chemprop reads and featurises them: as written, with no standardising."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem, rdBase
from rdkit.Chem import Atom, Bond, Mol

from solvplug.chem import parsing
from solvplug.errors import RowError

_ATOMS_PER_RUN = 256  # a run's hidden states then stay in the processor's cache
# With no odd character, and too short and with too few ring digits to be past a limit.
_SMALL_AND_PLAIN = re.compile(r"(?=[!-~]{1,200}\Z)(\D*+\d){0,20}\D*")
# RDKit's later steps, which take a third of its time, concern only hydrogen atoms and stereochemistry.
_NEEDS_LATER_STEPS = re.compile(r"[@/\\\s]|\[(?!nH\])")


@dataclass(frozen=True)
class Feature:
    """A number of an atom or bond: scaled, or one column for each of `choices` and one for any other."""

    read: Callable[[Any], float]
    choices: Sequence[int] = ()
    scale: float = 1.0
    other: bool = True

    @property
    def width(self) -> int:
        return len(self.choices) + self.other if self.choices else 1

    def columns(self, value: float) -> list[float]:
        if not self.choices:
            return [value * self.scale]
        hot = [float(value == choice) for choice in self.choices]
        return [*hot, 1 - sum(hot)] if self.other else hot


class Featuriser:
    """Atoms or bonds as rows of numbers. Few kinds of either occur, so each kind's row is made once."""

    def __init__(self, *features: Feature, leading_zeros: int = 0) -> None:
        self._features, self._start = features, [0.0] * leading_zeros
        self._row = lru_cache(maxsize=4096)(self._make_row)
        self.width = leading_zeros + sum(feature.width for feature in features)

    def __call__(self, items: Sequence[Any]) -> NDArray[np.float32]:
        rows = map(self._row, *(map(feature.read, items) for feature in self._features))
        return np.frombuffer(b"".join(rows), np.float32).reshape(len(items), self.width)

    def _make_row(self, *values: float) -> bytes:
        columns = chain(self._start, *map(Feature.columns, self._features, values))
        return np.fromiter(columns, np.float32).tobytes()


class Mode:
    def __init__(self, atoms: Sequence[Feature], bonds: Sequence[Feature]) -> None:
        self.atoms = Featuriser(*atoms)
        self.bonds = Featuriser(*bonds, leading_zeros=1)  # the column for "no bond"
        self.atom_width, self.bond_width = self.atoms.width, self.bonds.width


_DEGREE = Feature(Atom.GetTotalDegree, range(6))
_HYDROGENS = Feature(Atom.GetTotalNumHs, range(5))
_MASS = Feature(Atom.GetMass, scale=0.01)
_IN_RING = Feature(Bond.IsInRing)
_FOUR_PERIODS_AND_IODINE = (*range(1, 37), 53)


def _multi_hot(elements: Sequence[int], hybridisations: str) -> Mode:
    bond_types = [Chem.BondType.names[name] for name in ("SINGLE", "DOUBLE", "TRIPLE", "AROMATIC")]
    atoms = (
        Feature(Atom.GetAtomicNum, elements),
        _DEGREE,
        Feature(Atom.GetFormalCharge, (-1, -2, 1, 2, 0)),
        Feature(Atom.GetChiralTag, range(4)),
        _HYDROGENS,
        Feature(
            Atom.GetHybridization, [Chem.HybridizationType.names[name] for name in hybridisations.split()]
        ),
        Feature(Atom.GetIsAromatic),
        _MASS,
    )
    bond_type = Feature(Bond.GetBondType, bond_types, other=False)
    return Mode(
        atoms, (bond_type, Feature(Bond.GetIsConjugated), _IN_RING, Feature(Bond.GetStereo, range(6)))
    )


MODES = {
    "v1": _multi_hot(range(1, 101), "SP SP2 SP3 SP3D SP3D2"),
    "v2": _multi_hot(_FOUR_PERIODS_AND_IODINE, "S SP SP2 SP2D SP3 SP3D SP3D2"),
    "organic": _multi_hot((1, 5, 6, 7, 8, 9, 14, 15, 16, 17, 35, 53), "S SP SP2 SP3"),
    "rigr": Mode(
        (Feature(Atom.GetAtomicNum, _FOUR_PERIODS_AND_IODINE), _DEGREE, _HYDROGENS, _MASS), [_IN_RING]
    ),
}


@dataclass(frozen=True)
class Reading:
    """chemprop's flags of the same names. Its --reorder-atoms changes no molecule's prediction."""

    add_h: bool = False
    keep_h: bool = False
    ignore_stereo: bool = False

    @property
    def flags(self) -> list[str]:
        return [f"--{name.replace('_', '-')}" for name, is_set in vars(self).items() if is_set]


def read_smiles(text: str, reading: Reading) -> Mol:
    text = parsing.trim(text)
    with rdBase.BlockLogs():
        mol = _read_in_full(text, reading) if _NEEDS_LATER_STEPS.search(text) else parsing.parse(text)[0]
    if reading.add_h:
        mol = Chem.AddHs(mol)
    if reading.ignore_stereo:
        for atom in mol.GetAtoms():
            atom.SetChiralTag(Chem.ChiralType.CHI_UNSPECIFIED)
        for bond in mol.GetBonds():
            bond.SetStereo(Chem.BondStereo.STEREONONE)
    return mol


def _read_in_full(text: str, reading: Reading) -> Mol:
    options = Chem.SmilesParserParams()
    options.removeHs = not reading.keep_h
    mol = Chem.MolFromSmiles(text, options) if _SMALL_AND_PLAIN.fullmatch(text) else None
    if mol is None:
        parsing.parse(text)  # which applies the limits, and names a fault
        mol = Chem.MolFromSmiles(text, options)
    if mol is None:
        raise RowError("not a SMILES, which is all that chemprop reads")
    return mol


def graph_runs(molecules: Sequence[Mol], mode: Mode) -> Iterator[tuple[NDArray[np.intp], dict[str, Any]]]:
    """Give (positions in `molecules`, an encoder's inputs) for a few molecules of like size at a time."""
    sizes = np.array([mol.GetNumAtoms() for mol in molecules])
    order = np.argsort(sizes, kind="stable")
    run_of = np.cumsum(sizes[order]) // _ATOMS_PER_RUN
    for run in np.split(order, np.flatnonzero(np.diff(run_of)) + 1):
        yield run, _tensors([molecules[position] for position in run], sizes[run], mode)


def _tensors(molecules: Sequence[Mol], sizes: NDArray[np.intp], mode: Mode) -> dict[str, Any]:
    bond_counts = [mol.GetNumBonds() for mol in molecules]
    # By index, because RDKit's GetAtoms() and GetBonds() are several times slower.
    atoms = list(chain.from_iterable(map(mol.GetAtomWithIdx, range(mol.GetNumAtoms())) for mol in molecules))
    bonds = list(chain.from_iterable(map(mol.GetBondWithIdx, range(mol.GetNumBonds())) for mol in molecules))
    ends = np.array([list(map(end, bonds)) for end in (Bond.GetBeginAtomIdx, Bond.GetEndAtomIdx)], np.int64)
    source = (ends + np.repeat(np.cumsum(sizes) - sizes, bond_counts)).T.ravel()
    reverse = np.arange(len(source), dtype=np.int64) ^ 1
    return {
        "atoms": mode.atoms(atoms),
        "edges": mode.bonds(bonds).repeat(2, axis=0),
        "source": source,
        "reverse": reverse,
        "incoming": _padded(
            np.argsort(source[reverse], kind="stable"), np.bincount(source, minlength=len(atoms))
        ),
        "members": _padded(np.arange(len(atoms)), sizes),
    }


def _padded(items: NDArray[np.intp], counts: NDArray[np.intp]) -> NDArray[np.int64]:
    """`items` dealt into lines of `counts` each, with -1 after them."""
    table = np.full((len(counts), max(1, counts.max())), -1, np.int64)
    table[np.arange(table.shape[1]) < counts[:, None]] = items
    return table
