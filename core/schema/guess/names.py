"""What a key's name hints at. Content comes first; these settle what it leaves open."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from ..spec import Part


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


PICTURE = _set(
    "image images img imgs im picture pic photo pixels pixel frame frames rgb bgr rgba gray grey thumbnail patch"
    " crop face depth camera cam video tile"
)
MASK = _set(
    "mask masks msk seg segs segm segmentation segmentations semantic label labels lbl annotation anno gt truth"
    " target instance instances panoptic parsing trimap class classes y"
)
SURE_MASK = _set("mask masks msk seg segs segm segmentation segmentations semantic panoptic trimap")
VECTOR = _set(
    "embedding embeddings embed emb embs vector vectors vec logits probs probabilities scores latent descriptor"
    " descriptors ids tokens token weights mean action actions state states attention hist histogram"
    " ecg ekg eeg emg imu"
)
BOXES = _set("box boxes bbox bboxes bb bbs bndbox rect rects rectangle rectangles roi rois")
JOINTS = _set(
    "keypoint keypoints kpt kpts kp kps joint joints landmark landmarks lmk lmks ldmk pose poses skeleton point"
    " points pts pt coords coordinates"
)
SURE_JOINTS = _set("keypoint keypoints kpt kpts kp kps landmark landmarks lmk lmks ldmk skeleton")
OUTLINES = _set("polygon polygons poly polyline polylines contour contours segmentation lane lanes centers centres")
OCCLUSION = _set("occ occl occluded occlusion occlusions hidden invisible")
VISIBILITY = _set("v vis visible visibility visibilities valid flags conf confidence score scores")
AUDIO = _set("audio wave waveform wav pcm sound speech voice")
SPECTRA = _set("mel mels mfcc spec spectrogram fbank")
NOT_WAVEFORM = VECTOR | SPECTRA | _set("feature features feat feats codes length len")
CLASS = _set("label labels class classes cls cl category categories lbl digit identity classid labelid categoryid")
LABEL = CLASS | _set("target targets")
NO_CLASS = _set(
    "time times timestamp timestamps date created updated modified approved committed reviewed verified"
    " user username author annotator labeler labeller reviewer worker owner creator email uuid guid uid hash url"
    " x y z xs ys xmin xmax ymin ymax cx cy left top right bottom position positions pos coords coordinates area angle"
    " score scores confidence prob probs probability weight weights padding paddings segmentation"
    " occluded occlusion truncated truncation difficult crowd iscrowd visible visibility ignore valid depiction"
    " attribute attributes view pose comment comments source token tokens piece pieces subwords chars characters"
)
PIECES = _set("token tokens word words piece pieces wordpieces subword subwords char chars characters")
TOKENS = PIECES | _set(
    "input inputs source src target targets tgt trg text texts sentence sentences question answer query context passage"
    " document article summary title caption transcript prompt response lm"
)
NOT_TOKENS = _set(
    "mask masks segment segments segmentation type types position positions pos weight weights padding paddings length"
    " lengths len lens count counts offset offsets start starts end ends span spans map unique shape size tag tags ner"
    " is image images audio box boxes bbox"
)
NOT_LABEL = _set(
    "num n count weight weights mask length len shape size height width score scores confidence offset"
    " timestamp time format path file filename start end"
)
HEIGHT = _set("height h rows row nrows ysize ny")
WIDTH = _set("width w cols col columns ncols xsize nx")
CHANNELS = _set("channels channel depth c ch chans nchannels bands nbands d")
FRAMES = _set("frames nframes length len")
SHAPE = _set("shape dims dim dimensions size sizes resolution")
OF_OBJECTS = LABEL | BOXES | _set("object objects difficult truncated area areas")
OF_PICTURE = SHAPE | _set("center centre scale factors crop cam camera intrinsics mean std")
_STATING_WORDS = {
    Part.HEIGHT: {"height", "h", "rows"},
    Part.WIDTH: {"width", "w", "cols"},
    Part.FORMAT: {"format", "fmt", "ext", "extension", "encoding"},
}


@lru_cache(maxsize=16384)
def words(key: str) -> tuple[str, ...]:
    """`image/boxXMin_2` is image, box, x, min and 2."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", key)
    return tuple(re.findall(r"[^\W\d_]+|\d+", spaced.lower()))


def says(key: str, hints: Collection[str]) -> bool:
    return any(word in hints for word in words(key))


def by_nearness(key: str, others: Iterable[str]) -> list[str]:
    """Those that share the most words with `key`, and have the fewest of their own, first."""
    own = set(words(key))
    return sorted(others, key=lambda other: (-len(own & set(words(other))), len(set(words(other)) - own), other))


def says_3d(key: str) -> bool:
    return "3d" in key.lower() or says(key, {"xyz", "world"})


def says_label(key: str) -> bool:
    return says(key, LABEL) and not says(key, NOT_LABEL)


@lru_cache(256)
def stating_keys(image: str, keys: tuple[str, ...], is_alone: bool) -> dict[Part, str]:
    """A file needs no size or format to be shown, so under unknown keys none is looked for until now.

    `height` and `image_height` speak of `image`. `original_height` does not, nor does `height` beside several images.
    """
    own, general = set(words(image)), {"image", "img", "encoded", "raw", "data", "bytes"}
    parts = {}
    for part, hints in _STATING_WORDS.items():
        for key in by_nearness(image, (each for each in keys if says(each, hints))):
            rest = set(words(key)) - hints - general
            if rest <= own and (is_alone or rest == own - general):
                parts[part] = key
                break
    # A height alone may be a person's.
    return parts if Part.HEIGHT in parts and Part.WIDTH in parts else {p: parts[p] for p in parts if p is Part.FORMAT}
