"""Model folders: manifests, look-up, checksums and onnxruntime sessions."""
