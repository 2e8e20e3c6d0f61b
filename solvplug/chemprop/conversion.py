"""From chemprop's files to graphs, with the settings that run them."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from solvplug.chemprop.checkpoint import read_network
from solvplug.chemprop.config import Config, find_config
from solvplug.chemprop.graphs import encoder_graph, predictor_graph
from solvplug.chemprop.network import Network
from solvplug.errors import SolvplugError
from solvplug.models.chemprop import PREDICTOR_FILE, Settings
from solvplug.models.chemprop_features import Reading
from solvplug.zoo.manifest import Manifest


@dataclass(frozen=True)
class Ensemble:
    files: list[Path]
    networks: list[Network]
    config: Config | None


def model_files(path: Path) -> list[Path]:
    """The file itself, or every `.pt` under a folder, in the order in which chemprop takes them."""
    if not path.is_dir():
        return [path]
    if files := [file for file in path.rglob("*.pt") if file.is_file()]:
        return files
    raise SolvplugError(f"{path} has no .pt file in it; to use a .ckpt, name the file")


def read_ensemble(files: list[Path], config: Config | None = None) -> Ensemble:
    """`config` takes the place of any that is found beside the files."""
    configs = [config] if config else [found for file in files if (found := find_config(file))]
    networks = [read_network(file) for file in files]
    for file, network in zip(files, networks, strict=True):
        require_alike(files[0], _outline(networks[0]), file, _outline(network))
    for other in configs:
        require_alike(configs[0].path, _inputs(configs[0]), other.path, _inputs(other))
    return Ensemble(files, networks, configs[0] if configs else None)


def require_alike(
    first: object, traits: dict[str, object], second: object, others: dict[str, object]
) -> None:
    """A trait that either leaves empty is unknown, and agrees with any."""
    for trait, value in traits.items():
        if [] not in (value, others[trait]) and value != others[trait]:
            raise SolvplugError(
                f"{first} and {second} cannot be in one ensemble: they differ in {trait}"
                f" ({value} and {others[trait]})"
            )


def _outline(network: Network) -> dict[str, object]:
    return {
        "molecules per row": len(network.encoders),
        "featuriser mode": network.encoders[0].mode,
        "number of descriptors": network.descriptors,
        "task type": network.task,
        "number of targets": network.tasks,
        "targets": network.output_columns,
    }


def _inputs(config: Config) -> dict[str, object]:
    return {
        "hydrogens and stereochemistry": config.reading,
        "SMILES columns": config.smiles_columns if len(config.smiles_columns) > 1 else [],
        "descriptor columns": config.descriptor_columns,
    }


def write_graphs(folder: Path, ensemble: Ensemble, reading: Reading) -> Settings:
    """`reading` holds the user's flags, which add to those of the training run."""
    first, config = ensemble.networks[0], ensemble.config
    reading = combined_reading(config.reading, reading, config.path) if config else reading
    names: dict[bytes, str] = {}  # a shared encoder is stored once
    encoders = [
        names.setdefault(encoder_graph(ensemble.networks, position), f"encoder-{position}.onnx")
        for position in range(len(first.encoders))
    ]
    for graph, name in [*names.items(), (predictor_graph(ensemble.networks), PREDICTOR_FILE)]:
        (folder / name).write_bytes(graph)
    descriptors = config.descriptor_columns if config else []
    # With no --target-columns, chemprop counts the descriptor columns among the names of its outputs.
    outputs = [name for name in first.output_columns if name not in descriptors]
    scaling = first.descriptor_scaling
    return Settings(
        mode=first.encoders[0].mode,
        reading=reading,
        encoders=encoders,
        smiles_columns=names_if_complete(config.smiles_columns if config else [], len(encoders)),
        descriptor_columns=names_if_complete(descriptors, first.descriptors),
        typical_descriptors=scaling.mean.tolist() if scaling else [1.0] * first.descriptors,
        output_columns=names_if_complete(outputs, first.tasks) or [f"pred_{i}" for i in range(first.tasks)],
        task=first.task,
        networks=len(ensemble.networks),
        uses={},
    )


def bare_manifest(settings: Settings) -> Manifest:
    """The manifest of a model that has no name and none of the zoo's targets."""
    kind = f"ensemble of {settings.networks}" if settings.networks > 1 else "model"
    description = f"A chemprop {kind} for {', '.join(settings.output_columns)}"[:200]
    return Manifest("chemprop", "1", "chemprop", description, {}, {}, asdict(settings))


def names_if_complete(names: Sequence[str], count: int) -> list[str]:
    return list(names) if len(names) == count else []


def combined_reading(trained: Reading, asked: Reading, source: object) -> Reading:
    if asked.add_h and not trained.add_h:
        raise SolvplugError(f"{source} says that the model was trained without --add-h: leave that flag out")
    return Reading(
        trained.add_h, trained.keep_h or asked.keep_h, trained.ignore_stereo or asked.ignore_stereo
    )
