"""NumPy, IDX and CIFAR files."""
