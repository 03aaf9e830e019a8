"""Hugging Face `datasets` and `webdataset`, as referees on local files."""

import os

os.environ["HF_HUB_OFFLINE"] = os.environ["HF_DATASETS_OFFLINE"] = "1"


def hub():
    import datasets

    datasets.disable_progress_bars()
    return datasets


def load(folder, *kind, **options):
    return hub().load_dataset(*kind or [str(folder)], cache_dir=str(folder.parent / f"{folder.name}-cache"), **options)


def samples(folder):
    """As `webdataset` groups them, with each file's bytes."""
    import webdataset

    tars = [str(path) for path in sorted(folder.glob("data/*.tar"))]
    found = webdataset.WebDataset(tars, shardshuffle=False)
    return [{name: data for name, data in each.items() if name[0] != "_" or name == "__key__"} for each in found]


def write_parquet(path, **columns):
    import pyarrow as pa
    import pyarrow.parquet as pq

    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), path)
    return path
