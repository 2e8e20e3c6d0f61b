"""Run a real Galaxy with the solvplug suite: `python scripts/galaxy serve|lint|test|time`.

Galaxy's pins conflict with TensorFlow's, so it gets an environment of its own. This file makes that
environment, once for each set of pins, and hands over to `commands.py` inside it.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "solvplug"


def galaxy_environment() -> Path:
    pins = HERE / "requirements.txt"
    folder = CACHE / f"galaxy-{hashlib.sha256(pins.read_bytes()).hexdigest()[:12]}"
    finished = folder / "ready"
    if not finished.exists():
        print(f"Installing Galaxy into {folder} (1.3 GB)", file=sys.stderr)
        subprocess.run(["uv", "venv", "--quiet", "--clear", "--python", sys.executable, folder], check=True)
        # Inside the checkout, uv would apply solvplug's own pins.
        install = ["uv", "pip", "install", "--quiet", "--python", folder, "-r", pins]
        subprocess.run(install, cwd=folder, check=True)
        finished.touch()
    return folder


def main() -> None:
    solvplug = shutil.which("solvplug")
    if not solvplug or not shutil.which("uv"):
        sys.exit("uv and solvplug must be on the PATH. Use: uv run --extra train python scripts/galaxy ...")
    folder = galaxy_environment()
    # Without bytecode, every job would compile Galaxy again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.update(
        SOLVPLUG_BIN=str(Path(solvplug).absolute().parent),
        # Upload and metadata jobs run a bare `python`, which has to be Galaxy's own.
        PATH=f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}",
        VIRTUAL_ENV=str(folder),
        GALAXY_VIRTUAL_ENV=str(folder),
        no_proxy="127.0.0.1",
    )
    python = folder / "bin" / "python"
    os.execv(python, [str(python), str(HERE / "commands.py"), *sys.argv[1:]])


if __name__ == "__main__":
    main()
