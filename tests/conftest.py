import csv
import io
from dataclasses import dataclass

import pytest
from click.testing import CliRunner

from solvplug.cli.main import cli


@dataclass
class Outcome:
    exit_code: int
    stdout: str
    stderr: str

    @property
    def rows(self):
        return list(csv.DictReader(io.StringIO(self.stdout), delimiter="\t"))


@pytest.fixture
def solvplug_cli():
    """Run a command in this process. An exception that would show as a traceback fails the test."""

    def run(*arguments, stdin=None):
        result = CliRunner().invoke(cli, list(map(str, arguments)), input=stdin, catch_exceptions=False)
        return Outcome(result.exit_code, result.stdout, result.stderr)

    return run
