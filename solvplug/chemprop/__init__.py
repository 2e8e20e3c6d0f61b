"""Converting chemprop's model files into zoo models, without PyTorch."""
