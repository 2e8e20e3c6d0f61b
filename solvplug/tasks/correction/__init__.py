"""Solubilities corrected by the user's own measurements."""
