"""Solubility from `joint` with RDKit and onnxruntime alone (NumPy comes with both).

python solubility.py MODEL_FOLDER SOLUTE_SMILES SOLVENT_SMILES KELVIN [MELTING_POINT_C]
"""

import sys

import numpy as np
from onnxruntime import InferenceSession
from rdkit import Chem


def encode(graph: str, smiles: str) -> np.ndarray:
    mol = Chem.MolFromSmiles(smiles)
    atoms = [[a.GetAtomicNum(), a.GetTotalNumHs(), a.GetFormalCharge()] for a in mol.GetAtoms()]
    orders = Chem.GetAdjacencyMatrix(mol, useBO=True)
    bonds = np.where(orders == 1.5, 4, orders)
    rings = [[atom in ring for atom in range(len(atoms))] for ring in mol.GetRingInfo().AtomRings() or [()]]
    inputs = {"atoms": atoms, "bonds": bonds, "rings": rings}
    tensors = {name: np.array([value], np.int32) for name, value in inputs.items()}
    return InferenceSession(graph).run(["vector"], tensors)[0]


def log_s(folder: str, solute: str, solvent: str, kelvin: str, mp_c: str = "nan") -> list[float]:
    """The prediction, then the low and high ends of its 90% interval."""
    inputs = {
        "solute": encode(f"{folder}/solute.onnx", solute),
        "solvent": encode(f"{folder}/solvent.onnx", solvent),
        "temperature_k": np.array([kelvin], np.float32),
        "mp_c": np.array([mp_c], np.float32),
    }
    return InferenceSession(f"{folder}/log_s.onnx").run(["estimate"], inputs)[0][0].tolist()


if __name__ == "__main__":
    print(log_s(*sys.argv[1:]))
