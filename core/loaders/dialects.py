"""How each framework spells the same step. The helpers that the steps call are in resources/loaders."""

from __future__ import annotations

from collections.abc import Sequence, Set
from enum import StrEnum

from ..schema.spec import Wrapping

Shape = tuple[int | None, ...]


class Framework(StrEnum):
    TENSORFLOW = "tensorflow"
    TORCH = "torch"


def quoted(text: str) -> str:
    """Any text as one line of Python."""
    literal = repr(text)
    return literal if '"' in text or "'" in text else f'"{literal[1:-1]}"'


def entry(key: str) -> str:
    return f"record[{quoted(key)}]"


def listed(items: Sequence[object]) -> str:
    return f"[{', '.join(map(str, items))}]"


class Numpy:
    """PyTorch's records are NumPy arrays while they are decoded."""

    def dtype(self, name: str) -> str:
        return {"object": "object", "bool": "bool"}.get(name, f"np.{name}")

    def zeros(self, shape: Sequence[int], dtype: str) -> str:
        return f"np.zeros({listed(shape)}, {self.dtype(dtype)})"

    def cast(self, value: str, dtype: str) -> str:
        return f"{value}.astype({self.dtype(dtype)})"

    def as_float(self, value: str, is_list: bool) -> str:
        return f"flatwise(np.float32, {value})" if is_list else self.cast(value, "float32")

    def reversed_colours(self, value: str) -> str:
        return f"{value}[..., ::-1]"

    def reshape(self, value: str, shape: str) -> str:
        return f"{value}.reshape({shape})"

    def with_shape(self, value: str, shape: Shape) -> str:
        return value

    def channels_last(self, value: str, rank: int) -> str:
        return f"np.moveaxis({value}, -3, -1)"

    def last_axis_first(self, value: str) -> str:
        return f"np.moveaxis({value}, -1, 0)"

    def join(self, value: str) -> str:
        return f'b"".join({value})'

    def unwrap(self, value: str, wrapping: Wrapping) -> str:
        return f"decode_base64({value})" if wrapping is Wrapping.BASE64 else f"zlib.decompress({value}, 47)"

    def raw(self, value: str, dtype: str) -> str:
        return f"np.frombuffer({value}, {self.dtype(dtype)})"

    def tensor(self, value: str, dtype: str) -> str:
        return f"parse_tensor({value}, {self.dtype(dtype)})"

    def call(self, function: str, value: str, arguments: str, dtype: str, shape: Shape) -> str:
        """One of the helpers that both frameworks share."""
        return f"{function}({value}{arguments})"

    def image(self, value: str, channels: int, dtype: str, formats: Set[str]) -> str:
        function = "read_image" if dtype == "uint8" else "read_deep_image"
        return self.call(function, value, f", {channels}", dtype, (None, None, channels))

    def float_png(self, value: str) -> str:
        return f"read_image({value}, 4).view(np.float32)"

    def wav(self, value: str) -> str:
        return f"read_wav({value})"


class TensorFlow(Numpy):
    def dtype(self, name: str) -> str:
        return "tf.string" if name == "object" else f"tf.{name}"

    def zeros(self, shape: Sequence[int], dtype: str) -> str:
        return f"tf.zeros({listed(shape)}, {self.dtype(dtype)})"

    def cast(self, value: str, dtype: str) -> str:
        return f"tf.cast({value}, {self.dtype(dtype)})"

    def as_float(self, value: str, is_list: bool) -> str:
        return self.cast(value, "float32")

    def reversed_colours(self, value: str) -> str:
        return f"tf.reverse({value}, [-1])"

    def reshape(self, value: str, shape: str) -> str:
        return f"tf.reshape({value}, {shape})"

    def with_shape(self, value: str, shape: Shape) -> str:
        return f"tf.ensure_shape({value}, {listed(shape)})"

    def channels_last(self, value: str, rank: int) -> str:
        return f"tf.transpose({value}, {[1, 2, 0] if rank == 3 else [0, 2, 3, 1]})"

    def last_axis_first(self, value: str) -> str:
        return f"tf.transpose({value}, [2, 0, 1])"

    def join(self, value: str) -> str:
        return f"tf.strings.reduce_join({value})"

    def unwrap(self, value: str, wrapping: Wrapping) -> str:
        if wrapping is Wrapping.BASE64:
            return f"decode_base64({value})"
        return f'tf.io.decode_compressed({value}, "{wrapping.upper()}")'

    def raw(self, value: str, dtype: str) -> str:
        if dtype in ("uint32", "uint64"):
            return f"tf.bitcast(tf.io.decode_raw({value}, tf.{dtype[1:]}), tf.{dtype})"
        return f"tf.io.decode_raw({value}, {self.dtype(dtype)})"

    def tensor(self, value: str, dtype: str) -> str:
        return f"tf.io.parse_tensor({value}, {self.dtype(dtype)})"

    def call(self, function: str, value: str, arguments: str, dtype: str, shape: Shape) -> str:
        callee = f"lambda data: {function}(data{arguments})" if arguments else function
        return f"in_python({callee}, {value}, {self.dtype(dtype)}, {listed(shape)})"

    def image(self, value: str, channels: int, dtype: str, formats: Set[str]) -> str:
        if formats == {"png"}:
            return f"tf.io.decode_png({value}, {channels}{'' if dtype == 'uint8' else f', tf.{dtype}'})"
        if formats <= {"jpeg", "png"}:
            # It reads PNG too. The default method is a few levels off the pixels that other libraries give.
            return f'tf.io.decode_jpeg({value}, {channels}, dct_method="INTEGER_ACCURATE")'
        return super().image(value, channels, dtype, formats)

    def float_png(self, value: str) -> str:
        return f"tf.bitcast(tf.io.decode_png({value}, 4), tf.float32)[..., None]"

    def wav(self, value: str) -> str:
        return f"tf.audio.decode_wav({value}).audio"


DIALECTS = {Framework.TENSORFLOW: TensorFlow(), Framework.TORCH: Numpy()}
