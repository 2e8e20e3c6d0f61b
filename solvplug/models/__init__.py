"""One runtime module per model family, behind the protocol in `base`."""
