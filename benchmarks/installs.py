"""Install solvplug as users do, and use it outside the checkout, with a read-only home and no network.

Needs Linux, git and uv. The files are those of the working tree that git does not ignore.
"""

import argparse
import csv
import io
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# In namespaces of its own: no network, the checkout hidden, and the home and the installation read-only.
CONFINE = """
set -e
mount -t tmpfs none "$CHECKOUT"
for folder in "$HOME" "$VIRTUAL_ENV"; do
    mount --bind "$folder" "$folder"
    mount -o remount,bind,ro "$folder"
    test ! -w "$folder"
done
exec "$@"
"""
# Each command, and words that it must print.
USES = {
    "solvplug models verify joint": "joint: ok",
    "solvplug solubility compounds.csv --solvent THF -o out.xlsx": " ok",
    "solvplug partition out.xlsx --solvent toluene -o out.sdf": " ok",
    "solvplug solvation out.sdf --solvent water --model mlsolva-gcn": "mlsolva-gcn@",
    "solvplug screen crystallise paracetamol.csv --top 3": "yield_percent",
    "solvplug solubility many.csv --solvent all --jobs 2 -o many.tsv": "96,000 rows",
    "solvplug predict -i queries.csv --model-paths pair -o out.csv": "rows predicted",
    """python -c 'import solvplug; print(solvplug.partition("CCCCCCO")["status"])'""": "['ok']",
}
COMPARED = "solvplug solvation compounds.csv --solvent ethanol --solvent water"


def run(*command: object, cwd: Path, env: dict[str, str] | None = None, status: int = 0) -> tuple[str, str]:
    words = list(map(str, command))
    finished = subprocess.run(words, cwd=cwd, env=env, capture_output=True, text=True)
    if finished.returncode != status:
        sys.exit(f"{shlex.join(words)} gave status {finished.returncode}:\n{finished.stderr[-3000:]}")
    return finished.stdout, finished.stderr


def build(scratch: Path) -> dict[str, str]:
    """What to give to pip, by kind. The wheel is built from the source archive."""
    source = scratch / "source"
    for name in run("git", "ls-files", "-zco", "--exclude-standard", cwd=ROOT)[0].split("\0"):
        if (ROOT / name).is_file():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, source / name)
    git = partial(run, "git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", cwd=source)
    for words in ("init", "-c core.compression=0 add .", "commit --no-gpg-sign -m copy"):
        git(*words.split())
    run("uv", "build", "--python", sys.executable, "--out-dir", scratch / "dist", source, cwd=scratch)
    [wheel], [archive] = (scratch.glob(f"dist/*.{ending}") for ending in ("whl", "tar.gz"))
    print(f"wheel {wheel.stat().st_size / 1e6:.1f} MB, source archive {archive.stat().st_size / 1e6:.1f} MB")
    return {"wheel": str(wheel), "source archive": str(archive), "git URL": f"git+{source.as_uri()}"}


def check(scratch: Path, python: str, *requirement: str) -> None:
    with tempfile.TemporaryDirectory(dir=scratch) as name:
        venv, home, work = (Path(name, part) for part in ("venv", "home", "work"))
        home.mkdir()
        lay_out(work)
        run("uv", "venv", "--python", python, venv, cwd=scratch)
        run("uv", "pip", "install", "--python", venv, *requirement, cwd=scratch)
        environment = {"PATH": f"{venv / 'bin'}:{os.environ['PATH']}", "HOME": str(home)}
        environment |= {"VIRTUAL_ENV": str(venv), "CHECKOUT": str(ROOT)}
        environment["PYTHONPYCACHEPREFIX"] = str(Path(name, "bytecode"))  # which pip would have written
        unshare = ["unshare", "--map-root-user", "--net", "--mount", "sh", "-c", CONFINE, "sh"]
        confined = partial(run, *unshare, cwd=work, env=environment)
        for command, expected in USES.items():
            printed = "".join(confined(*shlex.split(command)))
            if expected not in printed or "Warning" in printed or "[W:" in printed:
                sys.exit(f"{command} should print {expected!r} and no warning:\n{printed[-3000:]}")
        if "pip install '.[xtb]'" not in confined("solvplug", "descriptors", "--smiles", "O", status=1)[1]:
            sys.exit("a missing extra is not named")
        compare(confined, work)


def lay_out(work: Path) -> None:
    shutil.copytree(ROOT / "examples", work, ignore=shutil.ignore_patterns("embedding"))
    shutil.copytree(ROOT / "tests/chemprop/data/pair", work / "pair")
    shutil.copy(ROOT / "tests/chemprop/data/queries.csv", work)
    (work / "many.csv").write_text("smiles\n" + "CC(=O)Nc1ccc(O)cc1\n" * 1000)


def compare(confined: Callable[..., tuple[str, str]], work: Path) -> None:
    """The installed copy must give the checkout's numbers."""
    outputs = confined(*COMPARED.split()), run(sys.executable, "-m", *COMPARED.split(), cwd=work)
    tables = (csv.DictReader(io.StringIO(table), delimiter="\t") for table, _ in outputs)
    for found, expected in zip(*tables, strict=True):
        gap = float(found["pred_dg_kcal_mol"]) - float(expected["pred_dg_kcal_mol"])
        if not abs(gap) <= 0.0011 or found["status"] != expected["status"]:
            sys.exit(f"the installed copy gives {found}, and the checkout {expected}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pythons", nargs="*", help="paths or versions, oldest first; by default this one")
    parser.add_argument("--quick", action="store_true", help="only the wheel")
    options = parser.parse_args()
    pythons = options.pythons or [sys.executable]
    with tempfile.TemporaryDirectory(prefix="solvplug-installs-") as name:
        sources = build(scratch := Path(name))
        kinds = ["wheel"] if options.quick else sources
        cases = [(python, kind, [sources[kind]]) for python in pythons for kind in kinds]
        if not options.quick:
            oldest = [sources["wheel"], "--resolution", "lowest-direct", *requirements()]
            cases.append((pythons[0], "wheel, with the oldest libraries that it allows", oldest))
        for python, kind, requirement in cases:
            check(scratch, python, *requirement)
            print(f"ok: {python}, {kind}", flush=True)


def requirements() -> list[str]:
    return tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]


if __name__ == "__main__":
    main()
