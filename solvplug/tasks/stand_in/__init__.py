"""`solvplug predict`, which stands in for `chemprop predict`."""
