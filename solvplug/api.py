"""The Python API. It runs the code that the commands run, and gives the same numbers.

`compounds` is a SMILES or InChI, an RDKit molecule, an iterable of those, a DataFrame or a file's path.
A solvent is a name, CAS number, SMILES or molecule; `"all"` is every built-in one that the model covers.
`options` are the fields of `tasks.runner.Options`, such as salts, strict, jobs, scheduler and smiles_column.
"""

from collections.abc import Iterable
from functools import partial
from typing import Any, TypeAlias

from rdkit.Chem import Mol

from solvplug.chem.solvents import Solvent, solvent_table
from solvplug.tasks.collected import Result, collect
from solvplug.tasks.inputs import Column, Source
from solvplug.tasks.predict import DEFAULT_MODEL, ModelChoice
from solvplug.tasks.properties import Partition, Solubility, Solvation
from solvplug.tasks.runner import Options

Solvents: TypeAlias = str | Mol | Iterable[str | Mol] | None


def solvation(
    compounds: Source,
    solvent: Solvents = None,
    *,
    model: ModelChoice = DEFAULT_MODEL,
    solvent_column: Column = None,
    **options: Any,
) -> Result:
    """Solvation free energy in kcal/mol at 25 °C (1 M gas to 1 M solution), by default in water."""
    plan = partial(Solvation, solvent=solvent, model=model, solvent_column=solvent_column)
    return collect(compounds, plan, Options(**options))


def solubility(
    compounds: Source,
    solvent: Solvents = None,
    temperature_c: float | Iterable[float] | None = None,
    *,
    model: ModelChoice = DEFAULT_MODEL,
    solvent_column: Column = None,
    temperature_c_column: Column = None,
    temperature_k_column: Column = None,
    mp_column: Column = None,
    measured: Source = None,
    **options: Any,
) -> Result:
    """Solubility as log10(mol/L) and in mg/mL, by default in water at 25 °C.

    `measured` is a path or a DataFrame of your own solubilities, which correct the predictions.
    """
    plan = partial(
        Solubility,
        solvent=solvent,
        temperature_c=temperature_c,
        model=model,
        solvent_column=solvent_column,
        temperature_c_column=temperature_c_column,
        temperature_k_column=temperature_k_column,
        mp_column=mp_column,
        measured=measured,
    )
    return collect(compounds, plan, Options(**options))


def partition(
    compounds: Source,
    solvent: Solvents = None,
    against: str | Mol = "water",
    *,
    model: ModelChoice = DEFAULT_MODEL,
    solvent_column: Column = None,
    **options: Any,
) -> Result:
    """log10 of the concentration in `solvent` (by default octanol) over that in `against`, at 25 °C."""
    plan = partial(Partition, solvent=solvent, against=against, model=model, solvent_column=solvent_column)
    return collect(compounds, plan, Options(**options))


def descriptors(
    compounds: Source,
    solvent: Solvents = None,
    conformers: int = 1,
    *,
    solvent_column: Column = None,
    mp_column: Column = None,
    **options: Any,
) -> Result:
    """The CSPR paper's 14 descriptors from GFN2-xTB, by default in water. Energies are in hartree."""
    from solvplug.tasks.descriptors import Descriptors

    plan = partial(
        Descriptors,
        solvent=solvent,
        conformers=conformers,
        solvent_column=solvent_column,
        mp_column=mp_column,
    )
    return collect(compounds, plan, Options(**options))


def solvents() -> tuple[Solvent, ...]:
    """The built-in solvents, with their constants."""
    return solvent_table()
