"""Structures, solvents, descriptors and units."""
