"""The CSPR family: solubility from a few physical descriptors (Boobier, Hose, Blacker and Nguyen 2020)."""
