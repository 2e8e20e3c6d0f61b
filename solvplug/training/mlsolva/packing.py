"""Molecules laid end to end in lines of one length, so that training has fixed shapes and little padding."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rdkit.Chem import Mol

from solvplug.models.base import Indices
from solvplug.models.mlsolva_atoms import bonds_of, sentence_of
from solvplug.models.mlsolva_embedding import Embedding

SLOTS = 6  # the most molecules in a line
PADDING = -1
_ROUNDING = 4  # sizes are rounded up, so that the folds of a table share one compiled step


class Lines(NamedTuple):
    tokens: NDArray[np.int32]  # [lines, atoms]: rows of the embedding
    slots: NDArray[np.int32]  # [lines, atoms]: which of the line's molecules the atom is in, or PADDING
    bonds: NDArray[np.int8]  # [lines, atoms, atoms]; zeros for the LSTMs, which read none

    def take(self, lines: Indices) -> "Lines":
        return Lines(self.tokens[lines], self.slots[lines], self.bonds[lines])


def pack(molecules: Sequence[Mol], embedding: Embedding, encoder: str) -> tuple[Lines, Indices]:
    """The lines, and each molecule's place: its line × SLOTS + its slot."""
    sizes = [mol.GetNumAtoms() for mol in molecules]
    length = _round_up(max(sizes))
    members = _fill_lines(sizes, length)
    shape = (_round_up(len(members)), length)
    lines = Lines(
        np.zeros(shape, np.int32), np.full(shape, PADDING, np.int32), np.zeros((*shape, length), np.int8)
    )
    row_of = {token: row for row, token in enumerate(embedding.tokens)}
    places = np.empty(len(molecules), dtype=np.intp)
    for line, positions in enumerate(members):
        atoms = slice(0, 0)
        for slot, position in enumerate(positions):
            mol, atoms = molecules[position], slice(atoms.stop, atoms.stop + sizes[position])
            lines.tokens[line, atoms] = [row_of[token] for token in sentence_of(mol, encoder).tokens]
            lines.slots[line, atoms] = slot
            if encoder == "gcn":
                lines.bonds[line, atoms, atoms] = bonds_of(mol)
            places[position] = line * SLOTS + slot
    return lines, places


def _fill_lines(sizes: Sequence[int], length: int) -> list[list[int]]:
    """Largest first, each into the fullest line that has room."""
    lines: list[list[int]] = []
    with_room: dict[int, list[list[int]]] = defaultdict(list)
    for position in sorted(range(len(sizes)), key=lambda position: -sizes[position]):
        room = next((room for room in range(sizes[position], length) if with_room[room]), length)
        if room == length:
            lines.append([])
        line = lines[-1] if room == length else with_room[room].pop()
        line.append(position)
        if len(line) < SLOTS:
            with_room[room - sizes[position]].append(line)
    return lines


def _round_up(count: int) -> int:
    return count + -count % _ROUNDING
