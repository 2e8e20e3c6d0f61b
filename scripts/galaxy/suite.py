"""Where the suite's files are."""

from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[2]
TOOLS = ROOT / "tools"
DATA_MANAGER = TOOLS / "data_manager"
TEST_DATA = TOOLS / "test-data"
WORKFLOWS = TOOLS / "workflows"


def wrappers() -> list[Path]:
    return sorted(TOOLS.glob("solvplug_*.xml"))


def data_managers() -> list[Path]:
    return sorted(DATA_MANAGER.glob("solvplug_*.xml"))


def workflows() -> list[Path]:
    return sorted(WORKFLOWS.glob("*.gxwf.yml"))


def package_version() -> str:
    return ElementTree.parse(TOOLS / "macros.xml").findtext("token[@name='@TOOL_VERSION@']", "")
