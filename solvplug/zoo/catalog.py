"""Find a model by name or path, and load it."""

import os
from difflib import get_close_matches
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from solvplug.errors import SolvplugError
from solvplug.zoo.checksums import verify_files
from solvplug.zoo.manifest import MANIFEST_FILE, VERSION, Manifest, read_manifest

if TYPE_CHECKING:
    from solvplug.models.base import Model

Reference = str | os.PathLike[str]  # NAME, NAME@VERSION, a model's folder or a packed model


def built_in_zoo() -> Path:
    """The zoo inside an installed package, or the one beside the package in a checkout."""
    package = Path(__file__).parents[1]
    return package / "model_zoo" if (package / "model_zoo").is_dir() else package.parent / "model_zoo"


def user_zoo() -> Path:
    return Path(click.get_app_dir("solvplug")) / "model_zoo"


def zoo_folders() -> list[Path]:
    added = os.environ.get("SOLVPLUG_ZOO", "").split(os.pathsep)
    return [built_in_zoo(), user_zoo(), *(Path(folder).expanduser() for folder in added if folder)]


def installed_models(zoos: list[Path] | None = None) -> list[Path]:
    """The folder of every `<name>/<version>` in the zoos, by name and then version."""
    found = [path.parent for zoo in zoos or zoo_folders() for path in _manifests(zoo)]
    versions = (folder for folder in dict.fromkeys(found) if VERSION.fullmatch(folder.name))
    return sorted(versions, key=lambda folder: (folder.parent.name, int(folder.name)))


def _manifests(zoo: Path) -> list[Path]:
    try:
        return list(zoo.glob(f"*/*/{MANIFEST_FILE}"))
    except PermissionError:  # a job on a cluster may not be let into its user's home
        return []


def label_of(folder: Path) -> str:
    return f"{folder.parent.name}@{folder.name}"


def find_model(reference: Reference) -> Path:
    """The model's folder. A packed model is unpacked into one that lasts until this process ends."""
    text, path = os.fspath(reference), Path(reference)
    installed = _find_installed(text) if isinstance(reference, str) else None
    if installed:
        if (path / MANIFEST_FILE).is_file() and not _same_model(path, installed):
            raise SolvplugError(
                f"{text} is both a folder here and an installed model: write ./{text} for the folder,"
                f" or {label_of(installed)} for the installed one"
            )
        return installed
    if os.path.isfile(text):  # noqa: PTH113 (unlike pathlib's, these take any text)
        from solvplug.zoo.packing import unpacked

        return unpacked(path)
    if os.path.isdir(text):  # noqa: PTH112
        return path
    raise SolvplugError(_not_found(text))


def find_again(folder: Path, manifest: Manifest) -> Path:
    """The very same model on a worker, whose machine may have it installed in another place."""
    installed = (other for other in installed_models() if label_of(other) == manifest.label)
    for candidate in (folder, *installed):
        if (candidate / MANIFEST_FILE).is_file() and read_manifest(candidate) == manifest:
            return candidate
    raise SolvplugError(
        f"a worker does not have the model {manifest.label} of {folder}: give a model's folder on a shared"
        " disk, or run `solvplug models install` on every machine"
    )


def _find_installed(text: str) -> Path | None:
    matches = [folder for folder in installed_models() if text in (folder.parent.name, label_of(folder))]
    newest = [folder for folder in matches if folder.name == matches[-1].name]
    for twin in newest[1:]:
        if not _same_model(newest[0], twin):
            raise SolvplugError(
                f"two different models are called {label_of(twin)}, in {newest[0]} and {twin}:"
                " give the folder of the one that you mean"
            )
    if newest and (label := read_manifest(newest[0]).label) != label_of(newest[0]):
        raise SolvplugError(
            f"{newest[0]} holds the model {label}, so it belongs in {label.replace('@', '/')}"
        )
    return newest[0] if newest else None


def _same_model(first: Path, second: Path) -> bool:
    return read_manifest(first) == read_manifest(second)


def _not_found(text: str) -> str:
    name = text.partition("@")[0]
    folders = installed_models()
    if versions := [label_of(folder) for folder in folders if folder.parent.name == name]:
        return f"there is no model {text}; the installed versions are {', '.join(versions)}"
    near = get_close_matches(name.lower(), {folder.parent.name for folder in folders})
    hint = f"did you mean {' or '.join(near)}? " if near else ""
    return f"there is no model, folder or file called {text!r}: {hint}`solvplug models list` names the models"


def load_model(reference: Reference, threads: int = 1) -> "Model":
    """Load a model after checking its files against their checksums."""
    folder = find_model(reference)
    manifest = read_manifest(folder)
    verify_files(folder, manifest)
    return load_family(folder, manifest, threads)


def load_family(folder: Path, manifest: Manifest, threads: int = 1) -> "Model":
    module = f"solvplug.models.{manifest.family}"
    known = manifest.family.isidentifier() and find_spec(module)
    load = getattr(import_module(module), "load", None) if known else None
    if load is None:
        raise SolvplugError(
            f"model {manifest.label} is of the family {manifest.family!r}, which this solvplug cannot run:"
            " upgrade solvplug to use it"
        )
    try:
        return load(folder, manifest, threads)
    except (LookupError, TypeError, ValueError, OSError) as error:  # only the family knows its settings
        raise SolvplugError(
            f"model {manifest.label} is damaged: {folder / MANIFEST_FILE} lacks or misstates a setting"
            f" or file of its family ({error!r})"
        ) from error
