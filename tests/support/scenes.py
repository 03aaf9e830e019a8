"""Records as DeepMind's multi-object datasets store them, and records that name their pictures by a path."""

import numpy as np

from support.data import image_file, photo


def byte_list(array):
    return np.array([bytes([each]) for each in range(256)], object)[np.ravel(array)].tolist()


def scene(seed, height, width, channels, objects):
    """Flat ovals on a flat ground, and a mask for each of `objects`: the ground's first, and the last one empty."""
    random = np.random.default_rng(seed)
    rows, columns = np.mgrid[:height, :width]
    owner = np.zeros((height, width), int)
    for number in range(1, objects - 1):
        y, x, a, b = random.uniform((0.2, 0.2, 0.1, 0.1), (0.8, 0.8, 0.25, 0.25)) * (height, width, height, width)
        owner[((rows - y) / a) ** 2 + ((columns - x) / b) ** 2 < 1] = number
    colours = random.integers(0, 256, (objects, 3)) if channels == 3 else 255 * (np.arange(objects)[:, None] > 0)
    return colours[owner].astype(np.uint8), np.uint8(255) * (owner == np.arange(objects)[:, None, None])


def scene_record(image, masks, last=False):
    return {"image": byte_list(image), "mask": byte_list(np.moveaxis(masks, 0, -1) if last else masks)}


def put_picture(path, width=32, height=24, seed=0):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(image_file(photo(width, height, seed), "PNG" if path.suffix.lower() == ".png" else "JPEG"))
    return path


def put_mask(path, width=32, height=24):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(image_file(np.tile(np.arange(width) // 11, (height, 1)).astype(np.uint8), "PNG"))
    return path
