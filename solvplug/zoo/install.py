"""Adding a model to a zoo."""

import shutil
from pathlib import Path

from solvplug.errors import SolvplugError
from solvplug.zoo.catalog import installed_models, label_of, user_zoo, zoo_folders
from solvplug.zoo.checksums import verify_files
from solvplug.zoo.manifest import MANIFEST_FILE, Manifest, read_manifest
from solvplug.zoo.packing import new_folder, unpacked
from solvplug.zoo.release import verify


def install(source: Path, zoo: Path | None = None) -> Path:
    """Verify a packed model or a model's folder, and add it to `zoo` whole or not at all."""
    zoo = zoo or user_zoo()
    if not source.exists():
        raise SolvplugError(f"there is no file or folder {source}")
    folder = source if source.is_dir() else unpacked(source)
    manifest = read_manifest(folder)
    _refuse_namesakes(manifest, [*zoo_folders(), zoo])
    target = zoo / manifest.name / manifest.version
    if (target / MANIFEST_FILE).exists():
        _require_intact(target, manifest)
        return target
    verify(folder)
    with new_folder(target) as draft:
        for name in (MANIFEST_FILE, *manifest.files):
            shutil.copyfile(folder / name, draft / name)
        verify_files(draft, manifest)
    return target


def _refuse_namesakes(manifest: Manifest, zoos: list[Path]) -> None:
    for folder in installed_models(zoos):
        # Letter case does not tell folders apart on macOS or Windows.
        if label_of(folder).lower() == manifest.label.lower() and read_manifest(folder) != manifest:
            raise SolvplugError(
                f"a different {label_of(folder)} is already in {folder}, and a version never changes:"
                " make this model again with another version or name"
            )


def _require_intact(folder: Path, manifest: Manifest) -> None:
    try:
        verify_files(folder, manifest)
    except SolvplugError as error:
        raise SolvplugError(f"{error}. Remove that folder, then install the model again") from None
