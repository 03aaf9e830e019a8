"""Made pictures, objects, words and sounds for one record."""

import numpy as np

from support.data import image_file

from ..data import photo

NAMES = ("bicycle", "bird", "car", "dog", "person")
WORDS = """a the man woman dog child small red green old rides holds watches crosses near under beside street river
    table garden window ball horse train market morning yellow bridge quiet""".split()  # noqa: SIM905


class Scene:
    def __init__(self, seed, number, folder):
        self.random = np.random.default_rng((seed, number))
        self.number, self.folder = number, folder
        self.file_name = f"{self.integer(10**6):09d}.jpg"

    def integer(self, *limits):
        return int(self.random.integers(*limits))

    def photo(self, width=0, height=0, channels=3):
        """Without a size, each has its own."""
        size = width or self.integer(280, 400), height or self.integer(200, 280)
        return photo(*size, self.integer(1 << 30))[:, :, :channels]

    def place(self, points, size, share=(0.55, 0.9)):
        """Scales and moves the points to somewhere inside `size`. A depth is scaled, and centred on 0."""
        low, high = np.nanmin(points[:, :2], axis=0), np.nanmax(points[:, :2], axis=0)
        scale = self.random.uniform(*share) * (size / (high - low)).min()
        corner = self.random.uniform(0.15, 0.85, 2) * (size - scale * (high - low))
        depth = points[:, 2:] - points[:, 2:].mean(axis=0)
        return np.hstack([(points[:, :2] - low) * scale + corner, depth * scale])

    def fractions(self, points, share=(0.4, 0.8)):
        """As a detector gives them for a 4:3 picture that is not kept."""
        return self.place(points, np.array((640, 480)), share) / (640, 480, 640)[: points.shape[1]]

    def moving(self, points, frames):
        """Frames x points x axes, drifting by a little of the figure's size."""
        steps = self.random.normal(0, 0.004, (frames, *points.shape)) + self.random.normal(0, 0.004, points.shape[1])
        return points + np.ptp(points[:, :2]) * steps.cumsum(axis=0)

    def drop(self, points, share):
        return np.where(self.random.random((len(points), 1)) < share, np.nan, points)

    def objects(self, pixels, count=0):
        """Whole-pixel corners, class numbers from 1, and their names."""
        count, size = count or self.integer(1, 5), size_of(pixels)
        sides = self.random.uniform(0.15, 0.6, (count, 2)) * size
        corners = self.random.uniform(0.02, 0.98, (count, 2)) * (size - sides)
        ids = self.random.integers(1, len(NAMES) + 1, count)
        return np.hstack([corners, corners + sides]).round(), ids, [NAMES[each - 1] for each in ids]

    def class_mask(self, pixels):
        boxes, ids, _ = self.objects(pixels)
        return (ovals(pixels, boxes) * ids[:, None, None]).max(axis=0).astype(np.uint8)

    def depth(self, pixels):
        """In metres."""
        rows = np.linspace(6, 2, len(pixels))[:, None]
        return rows - 0.25 * self.class_mask(pixels) + self.photo(*size_of(pixels))[:, :, 0] / 900

    def words(self, count=0):
        return self.random.choice(WORDS, count or self.integer(6, 12)).tolist()

    def sound(self, samples):
        """A fading tone at 16 kHz, from -1 to 1."""
        times, pitch = np.arange(samples) / 16000, self.random.uniform(110, 440)
        tone = sum(np.sin(2 * np.pi * pitch * n * times) / n for n in range(1, 6))
        return 0.3 * tone * np.exp(-times) + self.random.normal(0, 0.003, samples)

    def save(self, name, content):
        """A file beside the records."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def size_of(pixels):
    return np.array(pixels.shape[1::-1])


def sizes(pixels, prefix="image/"):
    return {f"{prefix}height": pixels.shape[0], f"{prefix}width": pixels.shape[1]}


def encoded(pixels):
    """The three features that most writers take from TensorFlow's own examples."""
    return {"image/encoded": image_file(pixels), **sizes(pixels)}


def corners(boxes, size, prefix="image/object/bbox/"):
    columns = (boxes / np.tile(size, 2)).T
    return {prefix + name: each for name, each in zip(("xmin", "ymin", "xmax", "ymax"), columns, strict=True)}


def around(points):
    return np.concatenate([np.nanmin(points, axis=0) - 3, np.nanmax(points, axis=0) + 3])


def ovals(pixels, boxes):
    y, x = np.indices(pixels.shape[:2])
    return np.array(
        [((2 * x - x0 - x1) / (x1 - x0)) ** 2 + ((2 * y - y0 - y1) / (y1 - y0)) ** 2 < 1 for x0, y0, x1, y1 in boxes]
    ).astype(np.uint8)


def labelled(points):
    return ~np.isnan(points[..., 0])


def padded(points, filler):
    return np.nan_to_num(points, nan=filler)
