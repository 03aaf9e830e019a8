"""Parquet and WebDataset, written so that Hugging Face `datasets` loads them."""
