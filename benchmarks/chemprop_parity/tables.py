"""Small tables to train and predict on. The labels are computed, and mean nothing."""

import csv
from itertools import cycle
from pathlib import Path

import numpy as np
from rdkit import Chem
from rdkit.Chem import Crippen

from solvplug.zoo.reference import SOLUTES

TRAINING = [
    *SOLUTES,
    *(f"{chain}{end}" for chain in ("C", "CCC", "c1ccccc1") for end in ["O", "N", "Cl", "C#N", "S", "Br"]),
]
SOLVENTS = ["O", "CCO", "c1ccccc1"]
QUERIES = [
    *("O", "C", "[H][H]", "[2H]O[2H]", "[13CH4]", "[H]OC([H])([H])C", "[CH3:2][CH2:1]O", "[CH3]", "*CC(*)C"),
    *("[Na+].[Cl-]", "CC(=O)[O-].[Na+]", "C[NH3+].[Cl-]", "[Ca+2].[O-]C([O-])=O", "[Al+3]", "[Pb]"),
    *("C[C@H](N)C(=O)O", "C[C@@H](N)C(=O)O", "N[C@@H](C)C(=O)O", "C[S@](=O)CC", "C[C@H]1CC[C@@H](O)CC1"),
    *(
        "C/C=C/C",
        "C/C=C\\C",
        "F/C(Cl)=C(/Br)I",
        "C/C=N/O",
        "Cl[Pt@SP1](Cl)(N)N",
        "N->[Cu]",
        "FS(F)(F)(F)(F)F",
    ),
    *("CS(C)=O", "C[S+](C)[O-]", "O=[N+]([O-])c1ccccc1", "CN(=O)=O", "C1=CC=CC=C1", "c1cc[nH]c1", "C=C=C"),
    *("OB(O)c1ccccc1", "C[Si](C)(C)I", "COP(=O)(OC)OC", "C12C3C4C1C5C2C3C45", "C1CCCCCCCCCCC1"),
    "CC(C)c1c(C(=O)Nc2ccccc2)c(-c2ccccc2)c(-c2ccc(F)cc2)n1CC[C@@H](O)C[C@@H](O)CC(=O)O",
    "CN1CC[C@]23c4c5ccc(O)c4O[C@H]2[C@@H](O)C=C[C@H]3[C@H]1C5",
]


def write_tables(folder: Path) -> None:
    training = [row | _labels(row) for row in _conditions(TRAINING * 2, SOLVENTS)]
    _write(folder / "train.csv", training)
    _write(folder / "queries.csv", _conditions(QUERIES, [*SOLVENTS, "CS(C)=O", "C[C@H](O)CC"]))
    (folder / "headless.csv").write_text("".join(f"{smiles},x\n" for smiles in QUERIES))
    sizes = [Chem.MolFromSmiles(row["solute"]).GetNumAtoms() for row in training]
    np.savez(folder / "atoms.npz", *(np.arange(size, dtype=float)[:, None] for size in sizes))


def _conditions(solutes: list[str], solvents: list[str]) -> list[dict]:
    rows = zip(solutes, cycle(solvents), cycle(["O", "CO"]), cycle([283.15, 298.15, 310.5, 333.15]))
    names = ("solute", "solvent", "cosolvent", "temperature_k")
    return [dict(zip(names, row, strict=True), pressure=1 + i % 7) for i, row in enumerate(rows)]


def _labels(row: dict) -> dict:
    solute, solvent = (Chem.MolFromSmiles(row[role]) for role in ("solute", "solvent"))
    log_p, atoms = Crippen.MolLogP(solute), solute.GetNumAtoms()
    return {
        "y": round(log_p, 2),
        "dg_solv": round(-0.5 * atoms - log_p * Crippen.MolLogP(solvent), 2),
        "log_s": round(-log_p + 0.03 * (row["temperature_k"] - 298) + 0.1 * row["pressure"], 2),
        "greasy": int(log_p > 1),
        "large": int(atoms > 5),
        "reaction": f"{row['solute']}>>{row['solute']}",
        "by_atom": list(range(atoms)),
    }


def _write(path: Path, rows: list[dict]) -> None:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
