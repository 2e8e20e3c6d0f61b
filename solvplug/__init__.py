"""Solvation free energy, solubility and partition in any solvent."""
