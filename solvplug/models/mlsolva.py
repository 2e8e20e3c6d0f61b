"""MLSolvA (Lim and Jung 2021): the free energy as a sum of inner products of solute and solvent atoms."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from pathlib import Path

import numpy as np
from rdkit.Chem import Mol

from solvplug.models.base import Batch, Encoding, Estimate, Floats, Target
from solvplug.models.mlsolva_atoms import Sentence, bonds_of, describe_atom, sentence_of, spread_of
from solvplug.zoo.manifest import Manifest
from solvplug.zoo.sessions import open_session

ROLES = ("solute", "solvent")
_WATER = [864666390]
_ATOMS_PER_RUN = 1024  # a run's activations then stay in the processor's cache


class Encoder:
    """The graph for the solutes or for the solvents."""

    def __init__(self, folder: Path, manifest: Manifest, role: str, threads: int) -> None:
        featuriser = manifest.featuriser
        self.role, self.kind = role, featuriser["encoder"]
        self.session = open_session(folder / f"{role}.onnx", threads)
        self.width = self.session.get_outputs()[0].shape[-1]
        self.row_of = {token: row for row, token in enumerate(featuriser["tokens"])}
        self.molecules_with = dict(featuriser[f"{role}s_with_token"])

    def read(self, molecules: Sequence[Mol]) -> list[Sentence]:
        return [sentence_of(mol, self.kind) for mol in molecules]

    def atom_vectors(self, molecules: Sequence[Mol]) -> list[Encoding]:
        sentences = self.read(molecules)
        encodings = [Encoding(np.empty((len(sentence.atoms), self.width))) for sentence in sentences]
        for positions, vectors in self._runs(molecules, sentences):
            for position, atoms in zip(positions, vectors, strict=True):
                encodings[position].atoms[sentences[position].atoms] = atoms
        return encodings

    def molecule_vectors(self, molecules: Sequence[Mol], sentences: Sequence[Sentence]) -> Floats:
        sums = np.empty((len(molecules), self.width))
        for positions, vectors in self._runs(molecules, sentences):
            sums[positions] = vectors.sum(axis=1, dtype=np.float64)
        return sums

    def strangers(
        self, molecules: Sequence[Mol], sentences: Sequence[Sentence], known: Container[int]
    ) -> dict[int, str]:
        """Position -> the molecule's kinds of atom that are not `known`, for those that have any."""
        found = {}
        for position, (mol, (tokens, atoms)) in enumerate(zip(molecules, sentences, strict=True)):
            if new := {token: atom for token, atom in zip(tokens, atoms, strict=True) if token not in known}:
                found[position] = ", ".join(
                    sorted(describe_atom(mol.GetAtomWithIdx(a)) for a in new.values())
                )
        return found

    def _runs(
        self, molecules: Sequence[Mol], sentences: Sequence[Sentence]
    ) -> Iterator[tuple[list[int], Floats]]:
        """(positions, [molecules, atoms, width]) for molecules of one size at a time: none is padded."""
        by_size = defaultdict(list)
        for position, sentence in enumerate(sentences):
            by_size[len(sentence.tokens)].append(position)
        for size, group in by_size.items():
            step = max(1, _ATOMS_PER_RUN // size)
            for start in range(0, len(group), step):
                positions = group[start : start + step]
                # A token with no vector fails its row, so any row of the table will do for it here.
                rows = [[self.row_of.get(token, 0) for token in sentences[at].tokens] for at in positions]
                inputs = {"tokens": np.array(rows, dtype=np.int32)}
                if self.kind == "gcn":
                    inputs["bonds"] = np.array([bonds_of(molecules[at]) for at in positions], dtype=np.int32)
                yield positions, self.session.run(None, inputs)[0]


class MLSolvA:
    def __init__(self, folder: Path, manifest: Manifest, threads: int) -> None:
        self.manifest = manifest
        self.solute, self.solvent = (Encoder(folder, manifest, role, threads) for role in ROLES)

    def encode_solutes(self, molecules: Sequence[Mol]) -> list[Encoding]:
        return self.solute.atom_vectors(molecules)

    def encode_solvents(self, molecules: Sequence[Mol]) -> list[Encoding]:
        return self.solvent.atom_vectors(molecules)

    def predict(self, target: Target, batch: Batch) -> Estimate:
        solutes, solvents = self.solute.read(batch.solutes), self.solvent.read(batch.solvents)
        solute_vectors = self.solute.molecule_vectors(batch.solutes, solutes)[batch.solute_index]
        solvent_vectors = self.solvent.molecule_vectors(batch.solvents, solvents)[batch.solvent_index]
        value = -np.einsum("rw,rw->r", solute_vectors, solvent_vectors)
        failures: dict[int, str] = {}
        doubts: dict[int, str] = {}
        for encoder, molecules, sentences, index in (
            (self.solvent, batch.solvents, solvents, batch.solvent_index),
            (self.solute, batch.solutes, solutes, batch.solute_index),
        ):
            for notes, known, reason in (
                (failures, encoder.row_of, "the model has no vector for"),
                (doubts, encoder.molecules_with, f"no {encoder.role} in the training data has"),
            ):
                found = encoder.strangers(molecules, sentences, known)
                for row in np.flatnonzero(np.isin(index, list(found))).tolist():
                    notes[row] = f"the {encoder.role} has a kind of atom that {reason} ({found[index[row]]})"
        value[list(failures)] = np.nan
        spreads = np.array([spread_of(sentence.tokens, self.solute.molecules_with) for sentence in solutes])
        factors = np.array([self._factor(sentence) for sentence in solvents])
        half_width = factors[batch.solvent_index] * spreads[batch.solute_index]
        doubts = {row: doubt for row, doubt in doubts.items() if row not in failures}
        return Estimate(value, value - half_width, value + half_width, failures, doubts)

    def _factor(self, solvent: Sentence) -> float:
        calibration = self.manifest.calibration
        return calibration.get(
            "factor_in_water" if solvent.tokens == _WATER else "factor", calibration["factor"]
        )


def load(folder: Path, manifest: Manifest, threads: int) -> MLSolvA:
    return MLSolvA(folder, manifest, threads)
