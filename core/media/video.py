"""A video as a stream of numbered frames. A lost frame keeps its number, so that labels never slip against pixels."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from ..errors import MediaError, naming
from ..sample import MAX_PIXELS, Array, per_record

if TYPE_CHECKING:
    from av import Packet, VideoFrame, VideoStream
    from av.container import InputContainer

VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".wmv", ".flv", ".3gp", ".ogv")
UNDECODABLE = "the frame cannot be decoded"
AFTER_DAMAGE = "the frame is built on a damaged one"
_READ_FAILURES = 1000
_HELD_BACK = 16  # The most frames that H.264 and H.265 show ahead of one that was stored before them.
_MATROSKA_HEADERS = 100  # More bytes than these between two packets were jumped over.
_RARE = 2
_THREADED_PYAV = 18


@per_record
class Frame:
    number: int
    bgr: Array | None
    problem: str = ""
    """Why there are no pixels."""


@dataclass(frozen=True)
class VideoHeader:
    width: int
    height: int
    frames: int
    """An estimate in some containers."""


class _Timeline(NamedTuple):
    stamps: list[float]
    """When each packet that can be numbered is shown, in frames' times."""
    ranks: dict[float, int]
    """Of the stamps that are shown, among all frames, lost ones too."""
    frames: int
    holes: set[int]
    """The packets before which others are gone."""
    stamped: bool
    """False where frames are stored out of order and only the decoder knows the right one."""


def is_video_name(name: str) -> bool:
    return name.lower().endswith(VIDEO_SUFFIXES) and not name.startswith(".")


def read_video_header(path: Path) -> VideoHeader:
    with _opened(path) as (stream, rate, seconds):
        return VideoHeader(stream.width, stream.height, max(stream.frames or round(seconds * rate), 0))


def read_frames(path: Path, wanted: Callable[[int], bool] = lambda number: True) -> Iterator[Frame]:
    """The wanted frames in order, one in memory at a time. Raises when not one frame can be decoded."""
    from av import FFmpegError, __version__
    from av.video.reformatter import VideoReformatter

    reformatter = VideoReformatter()
    # The workers already fill the cores. The PyAV that macOS 13 can have starts no threads, and has no such argument.
    single: dict[str, Any] = {"threads": 1} if int(__version__.partition(".")[0]) >= _THREADED_PYAV else {}
    for number, frame in enumerate(_frames_or_problems(path, _read_timeline(path))):
        if not wanted(number):
            continue
        if isinstance(frame, str):
            yield Frame(number, None, frame)
            continue
        try:
            pixels = reformatter.reformat(frame, format="bgr24", interpolation="BICUBIC", **single).to_ndarray()
        except FFmpegError:
            yield Frame(number, None, UNDECODABLE)
        else:
            # A phone stores an upright clip on its side, with the angle to turn it by.
            turns = round(frame.rotation / 90)
            yield Frame(number, np.ascontiguousarray(np.rot90(pixels, turns) if turns else pixels))


@contextmanager
def _opened(path: Path) -> Iterator[tuple[VideoStream, float, float]]:
    """The stream, its frames a second, and the seconds that the file claims to last."""
    import av

    with naming(path), path.open("rb") as file:
        if not file.read(1):
            raise MediaError("the video is empty (0 bytes)", path)
    with suppress(av.FFmpegError), av.open(str(path.absolute()), metadata_errors="replace") as container:
        # Stamps that FFmpeg makes up are in the wrong order for H.264.
        container.flags &= ~cast(int, av.container.Flags.gen_pts.value)
        stream = next(iter(container.streams.video), None)
        if stream is not None and stream.codec_context is not None:
            if stream.width * stream.height > MAX_PIXELS:
                raise MediaError("the video's frames are past the limit of 256 megapixels", path)
            yield stream, float(stream.guessed_rate or 25), (container.duration or 0) / av.time_base
            return
    raise MediaError("the video is damaged or of a format that cannot be decoded", path)


def _packets(stream: VideoStream) -> Iterator[Packet[Any]]:
    """Those of all the streams in its file, read on past damage."""
    from av import FFmpegError

    for _ in range(_READ_FAILURES):
        with suppress(FFmpegError, IndexError):  # The second when damage looks like a new stream.
            yield from (packet for packet in cast("InputContainer", stream.container).demux() if packet.size)
            return


def _read_timeline(path: Path) -> _Timeline:
    with _opened(path) as (stream, rate, seconds):
        reordered, stated = stream.codec_context.has_b_frames, stream.frames
        matroska = "matroska" in stream.container.format.name
        times: list[tuple[int | None, int | None]] = []
        hidden, holes, read_to, latest = [], set(), 0, 0.0
        for packet in _packets(stream):
            latest = max(latest, ((packet.pts or 0) + (packet.duration or 0)) * float(packet.time_base))
            # Matroska's reader goes on behind damage without a word. A pause leaves out no bytes.
            if matroska and 0 < read_to < (packet.pos or 0) - _MATROSKA_HEADERS:
                holes.add(len(times))
            read_to = max(read_to, packet.pos or 0) + packet.size
            if packet.stream_index == stream.index:
                times.append((packet.pts, packet.dts))
                hidden.append(packet.is_discard)
        pts, dts = np.array(times, float).reshape(-1, 2).T * float(stream.time_base or 1) * rate
    most = path.stat().st_size  # A frame takes a byte at the least, whatever a damaged header claims.
    stamped = (np.diff(np.sort(pts)) > 0).all() and not (reordered and not holes and (np.diff(pts) > 0).all())
    stamps: list[float] = (
        pts if stamped else dts if (np.diff(dts) > 0).all() else np.arange(len(dts), dtype=float)
    ).tolist()
    shown = sorted(stamp for stamp, hide in zip(stamps, hidden, strict=True) if not hide)
    # A clip that was cut without encoding it again still counts the frames that it hides.
    counted = stated and not any(hidden)
    absent = stated - len(stamps) if counted else round((seconds - latest) * rate) if latest else 0
    absent = min(absent, most) if absent > (0 if counted else _RARE) else 0

    # A gap in the beat is a loss where packets are gone, and elsewhere a pause.
    gaps = {rank: late - early for rank, (early, late) in enumerate(pairwise(shown), 1) if abs(late - early - 1) > 0.25}
    ends, reach = [*holes, len(stamps)] if absent and stamped else holes, _HELD_BACK if reordered else 0
    losses = {rank: round(gap) - 1 for rank, gap in gaps.items() if any(abs(rank - end) <= reach for end in ends)}
    ranks, lost = {}, 0
    for rank, stamp in enumerate(shown):
        if rank in losses and (len(gaps) - len(losses) > _RARE or lost + losses[rank] > most):
            break  # Without a steady beat nothing tells how many are gone.
        lost += max(losses.get(rank, 0), 0)
        ranks[stamp] = rank + lost
    frames = len(shown) + lost
    if len(gaps) == len(losses):
        frames += max(absent - lost, 0) if counted else absent
    holes = {hole for hole in holes if any(abs(rank - hole) <= reach for rank in losses)}
    return _Timeline(stamps, ranks, frames, holes, bool(stamped) or not reordered)


def _decoded(path: Path, count: int, failed: set[int]) -> Iterator[tuple[int, VideoFrame]]:
    """Each frame with its packet's place. The places of packets that fail are added to `failed`."""
    from av import FFmpegError

    with _opened(path) as (stream, _, _):
        # The workers already fill the cores, and a threaded decoder reports damage against the wrong packet.
        stream.codec_context.thread_count = 1
        packets = (packet for packet in _packets(stream) if packet.stream_index == stream.index)
        for index, packet in enumerate(chain(islice(packets, count), [None])):
            if packet is not None:
                packet.pts = index
            try:
                frames = stream.codec_context.decode(packet)
            except FFmpegError:
                failed.add(index)
            else:
                yield from ((frame.pts, frame) for frame in frames if frame.pts is not None and 0 <= frame.pts < count)


def _frames_or_problems(path: Path, line: _Timeline) -> Iterator[VideoFrame | str]:
    """One for each frame number."""
    failed = {hole - 1 for hole in line.holes}
    key, rank, last = 0, -1, line.stamps[0] - 1 if line.stamps else 0
    for index, frame in _decoded(path, len(line.stamps), failed):
        stamp, damaged = line.stamps[index], any(each >= key for each in failed)
        lost = line.ranks.get(stamp, -1) - rank - 1
        if not line.stamped:
            lost = max(lost, 0) if damaged and frame.key_frame else 0
        elif lost < 0:
            continue  # It cannot be numbered, or damage made it come late and it is listed as lost already.
        rank += lost + 1
        # Some sound packets hold no frame and take no time: hidden references, second fields, what a cut leaves.
        if lost and not damaged and (lost := min(lost, max(round(stamp - last) - 1, 0))):
            failed.add(index - 1)
        key, last = index if frame.key_frame else key, stamp
        failed -= {each for each in failed if each < key}
        yield from [UNDECODABLE] * lost
        if frame.is_corrupt:
            failed.add(index)
            yield UNDECODABLE
        else:
            yield AFTER_DAMAGE if any(each < index or not line.stamped for each in failed) else frame
    if rank < 0:
        raise MediaError("no frame of the video can be decoded", path)
    # Without stamps, packets that hold no frame cannot be told from lost ones unless something failed.
    yield from [UNDECODABLE] * (line.frames - (rank + 1 if line.stamped or failed else len(line.ranks)))
