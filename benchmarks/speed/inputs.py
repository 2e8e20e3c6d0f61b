"""The input files, each made once."""

import gzip
import random
from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import cycle, islice, product
from pathlib import Path

from rdkit import Chem, rdBase
from rdkit.Chem.Crippen import MolLogP

from solvplug.chem.solvents import solvent_table
from solvplug.formats.write import open_writer
from solvplug.tasks.workers import in_chunks
from solvplug.zoo.catalog import find_model
from solvplug.zoo.manifest import read_manifest

MOST_ROWS = 1_000_000
BAD_EVERY = 100
_BAD = ["C1CC", "", "CCC O", "CC(=O)[O-].[Na+]", "*CC*"]
_SIDE_CHAINS = ["C", "CO", "C(C)C", "CC(C)C", "CC(N)=O", "CCSC", "Cc1ccccc1", "Cc1ccc(O)cc1"]

Rows = Iterator[Sequence[str]]


class Inputs:
    """A method for each kind of table gives its header and then its rows."""

    def __init__(self, library: Path) -> None:
        self._library = library

    @cached_property
    def molecules(self) -> list[str]:
        """From the library's end, shuffled. solvplug was tuned on the start of the same file."""
        with (gzip.open if self._library.suffix == ".gz" else open)(self._library, "rt") as lines:
            distinct = list(dict.fromkeys(line.split()[0] for line in deque(lines, MOST_ROWS + 1000)))
        random.Random(0).shuffle(distinct)
        return distinct

    def file(self, name: str, count: int) -> Path:
        """`name` is a kind and an ending, as in `compounds.sdf`."""
        kind, ending = name.split(".", 1)
        path = Path(f"{kind}-{count}.{ending}")
        if not path.exists():
            header, *rows = islice(getattr(self, kind)(), count + 1)
            if len(rows) < count:
                raise SystemExit(f"{self._library} has too few distinct molecules for {count:,} rows")
            _write(path, header, rows)
        return path

    def compounds(self) -> Rows:
        yield "smiles", "id"
        yield from ((smiles, str(number)) for number, smiles in enumerate(self.molecules))

    def spoiled(self) -> Rows:
        yield "smiles", "id"
        bad = cycle(_BAD)
        for number, smiles in enumerate(self.molecules):
            yield smiles if number % BAD_EVERY else next(bad), str(number)

    def in_ethanol(self) -> Rows:
        yield "smiles", "solvent"
        yield from product(self.molecules, ["CCO"])

    def in_every_solvent(self) -> Rows:
        yield "smiles", "solvent"
        yield from product(self.molecules, [solvent.smiles for solvent in solvent_table()])

    def own_solvents(self) -> Rows:
        yield "smiles", "solvent"
        yield from zip(self.molecules, reversed(self.molecules), strict=True)

    def made_up_values(self) -> Rows:
        yield "smiles", "solvent", "log_s"
        yield from ((s, "CCO", f"{-1 - MolLogP(Chem.MolFromSmiles(s)) / 2:.2f}") for s in self.molecules)

    def dft_columns(self) -> Rows:
        """Made-up descriptors, with an energy that is low enough to be accepted for any molecule."""
        columns, chance = read_manifest(find_model("cspr-dft")).input_columns, random.Random(0)
        yield "smiles", *columns
        for smiles in self.molecules:
            yield smiles, *("-9999" if name == "G_solv" else f"{chance.random():.3f}" for name in columns)

    def five_atoms(self) -> Rows:
        """There are few such molecules, but more than a chunk holds, so none is spared its work."""
        yield ["smiles"]
        ends = ["C", "N", "O", "S", "F", "Cl", "Br"]
        yield from cycle(["".join(atoms)] for atoms in product(ends, "CNOS", "CNOS", "CNOS", ends))

    def hundred_atoms(self) -> Rows:
        """Peptides, filled up with an ester's chain."""
        yield ["smiles"]
        chance, sizes = random.Random(0), {s: Chem.MolFromSmiles(s).GetNumAtoms() + 4 for s in _SIDE_CHAINS}
        while True:
            smiles, atoms = "", 1
            while atoms + sizes[side := chance.choice(_SIDE_CHAINS)] <= 100:
                smiles, atoms = f"{smiles}N[C@@H]({side})C(=O)", atoms + sizes[side]
            yield [f"{smiles}O{'C' * (100 - atoms)}"]


def _write(path: Path, header: Sequence[str], rows: list[Sequence[str]]) -> None:
    if path.suffix == ".smi":
        path.write_text("".join(f"{' '.join(row)}\n" for row in rows))
    elif path.suffix == ".mol":
        path.write_text(_molfile(rows[0][0]))
    elif path.suffix == ".inchi":
        with rdBase.BlockLogs():
            path.write_text("".join(f"{Chem.MolToInchi(Chem.MolFromSmiles(row[0]))}\n" for row in rows))
    else:
        with open_writer(path, header) as writer:
            for chunk in in_chunks(rows, 1000):
                writer.write_rows(chunk, [_molfile(row[0]) for row in chunk if path.suffix == ".sdf"])


def _molfile(smiles: str) -> str:
    mol = Chem.MolFromSmiles(smiles)
    mol.AddConformer(flat := Chem.Conformer(mol.GetNumAtoms()))  # a layout would take minutes
    flat.Set3D(False)
    return Chem.MolToMolBlock(mol, includeStereo=False)
