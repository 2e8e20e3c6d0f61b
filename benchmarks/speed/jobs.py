"""What the sweep runs. In a command, IN stands for the input and OUT for a path with no ending."""

from typing import NamedTuple

from solvplug.tasks.map import MOST_ROWS as MOST_ROWS_MAPPED


class Job(NamedTuple):
    label: str
    command: str
    table: str = "compounds.csv"
    most_rows: int = 100_000
    least_rows: int = 1
    api: str = ""  # the same through `solvplug.`
    tool: str = ""  # the same in Galaxy


def _command(words: str, api: str, flags: str = "-o OUT.csv", **fields: str | int) -> Job:
    return Job(f"`{words}`", f"{words} IN {flags}", api=api, tool=words.replace(" ", "_"), **fields)


def _solubility(label: str, table: str = "compounds.csv", ending: str = "csv", **fields: int) -> Job:
    return Job(label, f"solubility IN -o OUT.{ending}", table, **fields)


def _model(words: str, name: str, **fields: str | int) -> Job:
    return Job(f"`{words} --model {name}`", f"{words} IN --model {name} -o OUT.csv", **fields)


# In the order in which their largest sizes are run.
JOBS = [
    _command("solubility", "solubility(IN)"),
    _command("solvation", "solvation(IN)"),
    _command("partition", "partition(IN)"),
    _command("screen dissolve", "screen_dissolve(IN)"),
    _command("screen crystallise", "screen_crystallise(IN)"),
    _command("screen extract", "screen_extract(IN)"),
    _command("explain", "explain(IN)"),
    _command("evaluate", "evaluate(IN)", table="made_up_values.csv"),
    _command("split", "", "--parts 10 -o OUT"),
    _command("merge", "", table="compounds.tsv"),
    Job(
        "`predict` with `chemprop-dmpnn`",
        "predict -i IN -s smiles solvent --model-paths chemprop-dmpnn -o OUT.csv",
        "in_ethanol.csv",
        tool="predict",
    ),
    _solubility("from SDF", "compounds.sdf"),
    _solubility("from a MOL file", "compounds.mol", most_rows=1),
    _solubility("from XLSX", "compounds.xlsx"),
    _solubility("from InChI", "compounds.inchi"),
    _solubility("to XLSX", ending="xlsx"),
    _solubility("to SDF", ending="sdf"),
    _solubility("from and to gzipped CSV", "compounds.csv.gz", "csv.gz"),
    _solubility("from a SMILES file to TSV", "compounds.smi", "tsv"),
    Job("DataFrame in and out", "", api="solubility(pandas.read_csv(IN)).to_dataframe()"),
    _solubility("another solvent in every row", "own_solvents.csv"),
    _solubility("molecules of 5 atoms", "five_atoms.csv"),
    _solubility("molecules of 100 atoms", "hundred_atoms.csv"),
    Job("`--measured`, 100 compounds", "solubility IN --measured MEASURED -o OUT.csv"),
    _model("solvation", "mlsolva-gcn"),
    _model("solvation", "mlsolva-bilm"),
    _model("solvation", "chemprop-dmpnn"),
    _model("solubility", "cspr-dft", table="dft_columns.csv"),
    _command("map", "map_compounds(IN)", most_rows=MOST_ROWS_MAPPED, least_rows=3),
    # These would take hours on 100,000 rows.
    _model("solubility", "cspr-xtb", most_rows=1000),
    _command("descriptors", "descriptors(IN)", most_rows=1000),
    _command(
        "train",
        "train(IN, 'joint', OUT)",
        "--family joint -o OUT",
        table="made_up_values.csv",
        most_rows=10_000,
        least_rows=100,
    ),
]
WITHOUT_INPUT = [
    "--help",
    "solvents",
    "models list",
    "models show joint",
    "models verify joint",
    "models pack joint -o OUT.solvplug",
    "models install PACKED --zoo OUT",
    "models import-chemprop CHEMPROP -o OUT",
]
WITH_XTB = ["solubility --model cspr-xtb", "descriptors"]
