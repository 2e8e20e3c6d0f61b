"""The two examples for other programs give the stored reference values, with no solvplug."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from solvplug.zoo.catalog import find_model
from solvplug.zoo.reference import read_cases

EXAMPLES = Path(__file__).parents[2] / "examples" / "embedding"
FOLDER = find_model("joint@1")
CASES = [case for case in read_cases(FOLDER) if case.target == "log_s"]
ARGUMENTS = [
    [
        str(FOLDER),
        case.solute,
        case.solvent,
        str(case.temperature_k),
        *[str(case.mp_c)] * (case.mp_c is not None),
    ]
    for case in CASES
]
PYTHON = """
import json, sys
sys.modules["solvplug"] = None
from solubility import log_s
print([log_s(*arguments) for arguments in json.load(sys.stdin)])
"""
JAVASCRIPT = """
import { readFileSync } from "node:fs";
import { logS } from "./solubility.mjs";
const results = [];
for (const values of JSON.parse(readFileSync(0, "utf8"))) results.push(await logS(...values));
console.log(JSON.stringify(results));
"""


def output_of(command, folder):
    done = subprocess.run(command, cwd=folder, input=json.dumps(ARGUMENTS), text=True, capture_output=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def check_example(program, script, driver, folder):
    stored = [[case.value, case.low, case.high] for case in CASES]
    assert len(stored) >= 8
    np.testing.assert_allclose(output_of([program, *driver], folder), stored, atol=0.001)
    np.testing.assert_allclose(output_of([program, script, *ARGUMENTS[0]], folder), stored[0], atol=0.001)


def test_python():
    check_example(sys.executable, "solubility.py", ["-c", PYTHON], EXAMPLES)


@pytest.mark.skipif(not shutil.which("npm"), reason="needs Node.js")
def test_javascript(tmp_path):
    for name in ("package.json", "solubility.mjs"):
        shutil.copy(EXAMPLES / name, tmp_path)
    install = [shutil.which("npm"), "install", "--ignore-scripts", "--no-audit", "--prefer-offline"]
    subprocess.run(install, cwd=tmp_path, check=True)
    check_example("node", "solubility.mjs", ["--input-type=module", "-e", JAVASCRIPT], tmp_path)
