"""Repeatable force-field conformers for the xTB single points."""

from rdkit import Chem, rdBase
from rdkit.Chem import rdDistGeom, rdForceFieldHelpers

from solvplug.errors import RowError

SEED = 2020
EMBEDDING_ATTEMPTS = 30  # a count, because a time limit would make the result depend on the machine
MINIMISER_STEPS = 2000
SAME_ENERGY_KCAL_MOL = 0.001


def build_conformers(smiles: str, count: int) -> list[Chem.Mol]:
    """Up to `count` distinct minima, with hydrogens, one conformer to a molecule.

    The geometry depends on the atom order, so `smiles` must be canonical.
    """
    molecule = Chem.AddHs(Chem.MolFromSmiles(smiles))
    for atom in molecule.GetAtoms():
        if atom.GetDegree() > 4:
            raise RowError(
                f"no 3D structure: the force fields misshape {atom.GetSymbol()} with over four bonds"
            )
        # A cage fixes its bridgehead nitrogen, and databases often draw that one inside out (quinine).
        if atom.GetAtomicNum() == 7:
            atom.SetChiralTag(Chem.ChiralType.CHI_UNSPECIFIED)
    with rdBase.BlockLogs():
        _embed(molecule, count)
        energies = _minimise(molecule)
    # A minimum found twice would count twice in a Boltzmann average.
    distinct: dict[int, float] = {}
    for conformer, energy in zip(molecule.GetConformers(), energies, strict=True):
        if all(abs(energy - other) > SAME_ENERGY_KCAL_MOL for other in distinct.values()):
            distinct[conformer.GetId()] = energy
    return [Chem.Mol(molecule, confId=identifier) for identifier in distinct]


def _embed(molecule: Chem.Mol, count: int) -> None:
    settings = rdDistGeom.ETKDGv3()
    settings.randomSeed = SEED
    settings.maxIterations = EMBEDDING_ATTEMPTS
    # Long chains and large rings embed only from random coordinates, and crowded aromatics only if
    # their rings need not be flat.
    for random_start, flat_rings in ((False, True), (True, True), (True, False)):
        settings.useRandomCoords = random_start
        settings.useBasicKnowledge = settings.useExpTorsionAnglePrefs = flat_rings
        if len(rdDistGeom.EmbedMultipleConfs(molecule, count, settings)):
            return
    raise RowError("no 3D structure could be built; check that the rings and stereocentres are possible")


def _minimise(molecule: Chem.Mol) -> list[float]:
    """Relax the conformers in place with MMFF94, or UFF where that lacks parameters; give the energies."""
    if rdForceFieldHelpers.MMFFHasAllMoleculeParams(molecule):
        results = rdForceFieldHelpers.MMFFOptimizeMoleculeConfs(molecule, maxIters=MINIMISER_STEPS)
    elif rdForceFieldHelpers.UFFHasAllMoleculeParams(molecule):
        results = rdForceFieldHelpers.UFFOptimizeMoleculeConfs(molecule, maxIters=MINIMISER_STEPS)
    else:
        raise RowError("no 3D structure could be built: neither MMFF94 nor UFF covers all of its atoms")
    return [energy for _, energy in results]
