"""Screens: for each solute, solvents ranked for a purpose."""
