"""Stand-alone TensorFlow and PyTorch modules that read a dataset."""
