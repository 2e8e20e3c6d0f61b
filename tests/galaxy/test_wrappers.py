"""What can be checked without a server. `python scripts/galaxy test` does the rest."""

import re
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import click
import pytest

from solvplug.cli.main import COMMANDS, cli
from solvplug.zoo.catalog import built_in_zoo, installed_models
from solvplug.zoo.manifest import read_manifest

ROOT = Path(__file__).parents[2]
TOOLS = ROOT / "tools"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
MACROS = {m.get("name"): m for file in TOOLS.glob("macros*.xml") for m in ElementTree.parse(file).getroot()}
WRAPPERS = {file.stem: ElementTree.parse(file).getroot() for file in sorted(TOOLS.glob("solvplug_*.xml"))}


def with_tokens(text):
    return re.sub(r"@[A-Z_]+@", lambda token: with_tokens(MACROS[token[0]].text), text)


def with_macros(element):
    for inner in element.iter():
        yield inner
        if inner.tag == "expand":
            yield from with_macros(MACROS[inner.get("macro")])


def options_of(tool_id):
    command = cli
    for word in tool_id.split("_")[1:]:
        command = command.get_command(click.Context(command), word)
    return {name: option for option in command.params for name in option.opts}


@pytest.mark.parametrize("tool_id", WRAPPERS)
def test_a_wrapper_uses_only_options_and_choices_that_its_command_has(tool_id):
    tool, options = WRAPPERS[tool_id], options_of(tool_id)
    command = with_tokens(tool.findtext("command"))
    assert f"solvplug {' '.join(tool_id.split('_')[1:])}" in command
    fields = [field for field in with_macros(tool.find("inputs")) if field.get("argument", "")[:1] == "-"]
    used = {*re.findall(r"(?<!\S)--[\w-]+", command), *(field.get("argument") for field in fields)}
    assert used
    assert used <= set(options)
    for field in fields:
        if choices := getattr(options[field.get("argument")].type, "choices", None):
            assert {option.get("value") for option in field.iter("option")} <= set(choices)


@pytest.mark.parametrize("tool_id", WRAPPERS)
def test_typed_text_reaches_a_command_only_quoted(tool_id):
    tool = WRAPPERS[tool_id]
    lines = [line for line in with_tokens(tool.findtext("command")).splitlines() if line.strip()[:1] != "#"]
    unquoted = re.sub(r"\$\{quote\(.*?\)\}", "", " ".join(lines))
    for field in with_macros(tool.find("inputs")):
        if field.get("type") == "text" or field.get("macro") in ("column", "one_solvent"):
            name = field.get("name") or field.get("argument").lstrip("-").replace("-", "_")
            assert not re.search(rf"\$\{{?([\w.]+\.)?{name}\b", unquoted)


def test_every_command_that_computes_has_a_wrapper():
    assert {tool_id.split("_")[1] for tool_id in WRAPPERS} == set(COMMANDS) - {"models", "solvents"}


def test_versions_agree():
    version = PROJECT["version"]
    assert with_tokens("@TOOL_VERSION@") == version
    assert f'set version = "{version}"' in (TOOLS / "conda/meta.yaml").read_text()
    workflows = "".join(file.read_text(encoding="utf-8") for file in TOOLS.glob("workflows/*.gxwf.yml"))
    pinned = re.findall(r"tool_id: solvplug_\w+\n *tool_version: (\S+)", workflows)
    assert set(pinned) == {with_tokens(WRAPPERS["solvplug_solubility"].get("version"))}


def test_the_conda_recipe_has_every_dependency():
    recipe = re.sub(r"(-base|-python)? >=", ">=", (TOOLS / "conda/meta.yaml").read_text())
    extras = [line for name in ("plot", "xtb", "train") for line in PROJECT["optional-dependencies"][name]]
    needed = [line for line in PROJECT["dependencies"] + extras if ";" not in line and "[" not in line]
    assert [line for line in needed if f"- {line}\n" not in recipe] == []


def test_the_model_table_lists_the_zoo():
    lines = (ROOT / "tool_data/solvplug_models.loc.sample").read_text(encoding="utf-8").splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    listed = {(value, family, frozenset(targets.split()), path) for value, _, family, targets, path in rows}
    manifests = map(read_manifest, installed_models([built_in_zoo()]))
    assert listed == {(m.label, m.family, frozenset(m.targets), m.label) for m in manifests}
