"""Generated loaders keep their functions, arguments and batches. See expectations.py for how to record a case."""

import ast
import re
import runpy

import numpy as np
import pytest
from promises.expectations import expect

LOADERS = {
    "classification": "data/classification",
    "training": "data/splits --split train --size 16x12 --normalize imagenet --bgr --batch 2 --read-all",
    "detection": "data/detection --size 16x16 --batch 2",
    "deeplab": "data/deeplab --size 16x12 --normalize unit",
    "hmr": "data/hmr --size 32x32 --normalize signed",
    "raw": "data/raw --batch 2",
    "sequence": "data/sequence",
    "table": "data/table --batch 3",
    "arrays": "data/arrays",
    "other": "data/other",
    "gzip": "data/gzip --batch 2",
    "flipped-hmr": "data/hmr --flip",
    "flipped-detection": "data/detection --flip",
    "shuffled": "data/classification --shuffle --batch 5",
}


def signatures(body):
    """Of the public functions, classes and methods. Each argument has its place, so more may be added at the end."""
    found = {}
    for node in body:
        if isinstance(node, ast.ClassDef) and node.name[0] != "_":
            found[node.name] = {"bases": [ast.unparse(base) for base in node.bases]} | signatures(node.body)
        elif isinstance(node, ast.FunctionDef) and (node.name[0] != "_" or node.name.endswith("__")):
            words = filter(None, re.split(r", (?![^(]*\))", ast.unparse(node.args)))
            found[node.name] = {word: None if word[0] == "*" else place for place, word in enumerate(words)}
    return found


def described(guard, value):
    if isinstance(value, dict):
        return [[key, described(guard, value[key])] for key in sorted(value)]
    if isinstance(value, guard.tf.RaggedTensor):
        return {"ragged": [described(guard, row) for row in value]}
    if isinstance(value, list | tuple):
        return [described(guard, each) for each in value]
    if not hasattr(value, "dtype"):
        return guard.plain(value)
    array = np.asarray(value.numpy() if hasattr(value, "numpy") else value)
    summary = {"is": f"{getattr(value.dtype, 'name', value.dtype)} {list(array.shape)}"}
    if array.size < 100:
        return summary | {"values": guard.plain(array.ravel().tolist())}
    # The mean along each axis shows a change of order in any of them.
    array = array * 100.0 if np.abs(array).max() < 16 else array
    axes = [np.moveaxis(array, axis, 0) for axis in range(array.ndim)]
    return summary | {"near": [[round(float(p.mean())) for p in np.array_split(a, min(len(a), 3))] for a in axes]}


@pytest.mark.parametrize("name", LOADERS)
@pytest.mark.parametrize("framework", ["tensorflow", "torch"])
def test_signatures(guard, framework, name):
    outcome = guard.call(f"loader {LOADERS[name]} --for {framework}")
    assert outcome.status == 0, outcome.err
    expect(f"signatures-{framework}/{name}", signatures(ast.parse(outcome.out).body))


@pytest.mark.parametrize("name", LOADERS)
@pytest.mark.parametrize("framework", ["tensorflow", "torch"])
def test_first_batch(guard, framework, name):
    pytest.importorskip(framework)
    path = guard.scratch / "loader.py"
    path.write_text(guard.call(f"loader {LOADERS[name]} --for {framework}").out, "utf-8")
    module = runpy.run_path(str(path))

    def first(**options):
        if framework == "torch" and "--batch" in LOADERS[name]:
            return described(guard, next(iter(module["make_loader"](workers=0, **options))))
        return described(guard, next(iter(module["make_dataset"](**options))))

    if "--flip" in LOADERS[name]:
        as_stored = first(flip=False)
        batch = next(each for each in (first() for _ in range(40)) if each != as_stored)
    elif "--shuffle" in LOADERS[name]:
        batch = first(shuffle=False)
        assert any(first() != batch for _ in range(10))
    else:
        batch = first()
    expect(f"batches-{framework}/{name}", batch)


@pytest.mark.parametrize("name", ["detection", "table", "sequence"])
def test_description(guard, name):
    module = ast.parse(guard.call(f"loader data/{name} --for torch --description").out)
    found = {each.targets[0].id: ast.literal_eval(each.value) for each in module.body if isinstance(each, ast.Assign)}
    expect(f"loader/description-{name}", {key: sorted(value.items()) for key, value in found.items()})


def test_index_files(guard):
    assert guard.call("loader data/splits --for torch --index OUT").status == 0
    expect("loader/index", guard.folder(guard.out))
