"""Who made the public data, and under which licence. Cards and docs/data.md take their tables from here."""

from collections.abc import Iterable
from pathlib import PurePath

from solvplug.training.cards import markdown_table

FREESOLV = ("FreeSolv (Mobley and Guthrie)", "not checked")
SOLV_TUM = ("Solv@TUM (Hille et al.)", "CC BY-SA 4.0")
MLSOLVA = ("the MLSolvA paper's set (Lim and Jung 2021)", "BSD-3")
CSPR = ("the CSPR paper's sets (Boobier, Hose, Blacker and Nguyen 2020)", "not stated")

SOURCES: dict[str, list[tuple[str, str]]] = {
    "mlsolva_paper.csv": [MLSOLVA, FREESOLV, SOLV_TUM],
    "solvation.csv": [
        MLSOLVA,
        FREESOLV,
        SOLV_TUM,
        ("CombiSolv-Exp (Vermeire and Green 2021)", "CC BY 4.0, reported"),
        ("part of dGsolvDB1 (Chung et al. 2022)", "CC BY 4.0, reported"),
    ],
    "solvation_computed.csv.gz": [
        ("part of CombiSolv-QM (Vermeire and Green)", "CC BY 4.0, reported"),
        ("part of Frag20-Aqsol (Zhang et al. 2022)", "MIT"),
    ],
    "solubility.csv.gz": [
        ("BigSolDB 1 (Krasnov et al.)", "not stated"),
        ("part of BigSolDB 2.0 (Krasnov et al.)", "CC BY 4.0, reported"),
        ("Open Notebook Science (Bradley et al.)", "not stated"),
        CSPR,
        ("AqSolDB (Sorkun et al.)", "CC0"),
    ],
    "logp.csv": [("OPERA (Mansouri et al.)", "not stated")],
    "melting_point.csv": [("Bradley Open Melting Point Dataset", "CC0, reported")],
    "water_set_wide.csv": [CSPR],
    "water_set_narrow.csv": [CSPR],
    "ethanol_set.csv": [CSPR],
    "benzene_set.csv": [CSPR],
    "acetone_set.csv": [CSPR],
    "water_set_large.csv": [("Boobier's thesis archive", "not stated")],
    "zinc.smi.gz": [("ZINC, through MOSES (Polykovskiy et al.)", "MIT")],
}


def credits_table(files: Iterable[str]) -> str:
    """Markdown that credits the sources of these files of the data folder (a manifest's `training_data`)."""
    files_of: dict[tuple[str, str], list[str]] = {}
    for name in files:
        for source in SOURCES[PurePath(name).name]:
            files_of.setdefault(source, []).append(f"`{name}`")
    rows = [(source, licence, ", ".join(names)) for (source, licence), names in files_of.items()]
    note = '"Reported" means that the licence is known from a third party, not from the publisher\'s page.'
    table = markdown_table(["Source", "Licence", "In"], rows)
    return f"{table}\n\n{note}" if "reported" in table else table
