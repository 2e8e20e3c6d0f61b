"""The `joint` model: teachers trained on the measured tables, distilled into one network."""
