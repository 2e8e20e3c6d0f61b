"""What the sweep runs. In a command, IN stands for the input and OUT for a path with no ending."""

from typing import NamedTuple


class Job(NamedTuple):
    label: str
    command: str
    table: str = "compounds.csv"
    most_rows: int = 100_000
    least_rows: int = 1
    api: str = ""  # the same through `solvplug.`


def _command(
    words: str, api: str, most_rows: int = 100_000, table: str = "compounds.csv", least: int = 1
) -> Job:
    return Job(f"`{words}`", f"{words} IN -o OUT.csv", table, most_rows, least, api)


def _solubility(
    label: str, table: str = "compounds.csv", ending: str = "csv", most_rows: int = 100_000
) -> Job:
    return Job(label, f"solubility IN -o OUT.{ending}", table, most_rows)


def _model(name: str) -> Job:
    return Job(f"`solvation --model {name}`", f"solvation IN --model {name} -o OUT.csv")


# In the order in which their largest sizes are run.
JOBS = [
    _command("solubility", "solubility(IN)"),
    _solubility("from SDF", "compounds.sdf"),
    _solubility("from XLSX", "compounds.xlsx"),
    _solubility("to XLSX", ending="xlsx"),
    _solubility("to SDF", ending="sdf"),
    _solubility("another solvent in every row", "own_solvents.csv"),
    _solubility("molecules of 5 atoms", "five_atoms.csv"),
    Job("`split`", "split IN --parts 10 -o OUT"),
    Job("`merge`", "merge IN -o OUT.csv"),
    _command("solvation", "solvation(IN)"),
    _command("partition", "partition(IN)"),
    Job("Python, DataFrame in and out", "-c solvplug.solubility(pandas.read_csv(IN)).to_dataframe()"),
    _solubility("from and to gzipped CSV", "compounds.csv.gz", "csv.gz"),
    _solubility("from a SMILES file to TSV", "compounds.smi", "tsv"),
    _command("screen dissolve", "screen_dissolve(IN)"),
    _command("screen crystallise", "screen_crystallise(IN)"),
    _command("screen extract", "screen_extract(IN)"),
    _command("explain", "explain(IN)"),
    _command("evaluate", "evaluate(IN)", table="made_up_values.csv", least=1000),
    Job(
        "`predict` with `joint`",
        "predict -i IN -s smiles solvent --model-paths joint -o OUT.csv",
        "in_ethanol.csv",
    ),
    _model("mlsolva-gcn"),
    _model("mlsolva-bilm"),
    _model("chemprop-dmpnn"),
    _solubility("from InChI", "compounds.inchi"),
    _solubility("molecules of 100 atoms", "hundred_atoms.csv"),
    _command("map", "map_compounds(IN)", 10_000, least=1000),
    Job("`train --family joint`", "train IN --family joint -o OUT", "made_up_values.csv", 1000, 1000),
]
WITHOUT_INPUT = ["--help", "solvents", "models list", "models verify joint"]
WITH_XTB = ["solubility --model cspr-xtb", "descriptors"]
