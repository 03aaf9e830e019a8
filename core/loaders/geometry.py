"""The lines that keep boxes and joints on their picture when it is resized or flipped."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..pose.skeletons import known_skeleton, mirrored_order
from ..schema.conventions import hmr
from ..schema.spec import PER_JOINT, FeatureSpec, Part, Role, Units
from .dialects import Numpy, entry, quoted
from .fields import Field, owner_of
from .layout import comment

_ACROSS = ("xmin", "xmax", "cx", "width", "x")
_DOWN = ("ymin", "ymax", "cy", "height", "y")
_SMPL_POSES = (hmr.POSE, "mosh/poses")
_SHORT = {"width": "w", "height": "h", "class": "label"}


@dataclass
class Geometry:
    constants: list[str] = field(default_factory=list)
    as_floats: list[str] = field(default_factory=list)
    resize: list[str] = field(default_factory=list)
    flip: list[str] = field(default_factory=list)
    no_flip: str = ""
    """Why a flip could not be made right."""


class _Unmovable(Exception):
    pass


def make_geometry(fields: Mapping[str, Field], dialect: Numpy) -> Geometry:
    found = Geometry()
    for each in fields.values():
        spec = each.facts.spec
        if spec and spec.role in (Role.BOXES, Role.JOINTS, Role.JOINTS_3D):
            owner = owner_of(spec, fields)
            if owner is not None and any(each.facts.counts):
                try:
                    _Mover(spec, owner, fields, dialect, found).write()
                except _Unmovable as reason:
                    found.no_flip = f"{quoted(each.key)} {reason}"
    for key in _SMPL_POSES:
        if key in fields and fields[key].dtype == "float32" and not any(n % 72 for n in fields[key].facts.counts):
            found.constants.append(f"SMPL_TWINS = {mirrored_order(known_skeleton('smpl-24'))}")
            found.flip += [
                f"{entry(key)} = by_column({entry(key)}, 3, lambda x, y, z: (x, -y, -z))",
                f"{entry(key)} = swap_sides({entry(key)}, SMPL_TWINS, 3)",
            ]
    for each in fields.values():
        if each.picture:
            function = "resize_mask" if each.role is Role.MASK else "resize_image"
            found.resize.append(f"{entry(each.key)} = {function}({entry(each.key)}, size)")
            found.flip.append(f"{entry(each.key)} = mirror({entry(each.key)})")
    return found


class _Mover:
    def __init__(
        self, spec: FeatureSpec, owner: Field, fields: Mapping[str, Field], dialect: Numpy, found: Geometry
    ) -> None:
        self.spec, self.fields, self.say, self.found = spec, fields, dialect, found
        self.pixels = spec.units is Units.PIXELS or spec.role is Role.JOINTS_3D
        self.width = "width" if self.pixels else "1"
        self.size = f"size_of({entry(owner.key)})"

    def write(self) -> None:
        if self.spec.role is Role.BOXES:
            self._boxes()
        elif self.spec.role is Role.JOINTS and self.spec.scalars:
            self._scalars()
        elif self.spec.role is Role.JOINTS:
            self._joints()
        else:
            self._joints_3d()

    def _numbers(self, key: str) -> str:
        """The entry of a feature with coordinates, which are made floats."""
        source = self.fields.get(key)
        if source is None or source.dtype == "object":
            raise _Unmovable(f"cannot be moved without the numbers of {quoted(key)}")
        if source.dtype != "float32":
            self.found.as_floats.append(f"{entry(key)} = {self.say.as_float(entry(key), source.is_list)}")
            source.dtype = "float32"
        return entry(key)

    def _add(self, lines: list[str], *added: str) -> None:
        measure = f"{'height' if lines is self.found.resize else '_'}, width = {self.size}"
        measured = [line for line in lines if line.startswith(("height, width =", "_, width ="))]
        if self.pixels and measured[-1:] != [measure]:
            lines.append(measure)
            if lines is self.found.resize:
                lines.append("across, down = size[1] / width, size[0] / height")
        lines += added

    def _mirrored(self, name: str, columns: Sequence[str]) -> str:
        if name == "xmin":
            return f"{self.width} - xmax" if "xmax" in columns else f"{self.width} - xmin - w"
        if name == "x":
            return f"mirror_x(x, y, {self.width})"
        return {"xmax": f"{self.width} - xmin", "cx": f"{self.width} - cx"}.get(name, _SHORT.get(name, name))

    def _table(self, key: str, columns: Sequence[str], run: int = 1) -> None:
        """All the columns are in one feature."""
        source, names = self._numbers(key), [_SHORT.get(name, name) for name in columns]

        def line(results: Sequence[str]) -> str:
            arguments = f"{source}, {len(names)}, lambda {', '.join(names)}: ({', '.join(results)})"
            arguments += f", run={run}" * (run > 1)
            return f"{source} = by_column({arguments})"

        if self.pixels:
            scaled = [_scaled(column) for column in columns]
            self._add(self.found.resize, line(scaled))
        self._add(self.found.flip, line([self._mirrored(name, columns) for name in columns]))

    def _apart(self, parts: Sequence[Part]) -> dict[str, str]:
        """Each column is a feature of its own."""
        names = [name for name in self.spec.columns if name not in ("class", "depth", "visible")]
        keys = [self.spec.key, *(self.spec.parts.get(part, "") for part in parts)]
        sources = {name: self._numbers(key) for name, key in zip(names, keys, strict=True)}
        if self.pixels and "x" in sources:
            self._add(self.found.resize, f"x, y = {sources['x']}, {sources['y']}")
            self.found.resize += [f"{sources[name]} = {self._each(_scaled(name), 'x, y', keys)}" for name in "xy"]
        elif self.pixels:
            for name, source in sources.items():
                scaled = f"flatwise(lambda values: values{_factor(name)}, {source})"
                self._add(self.found.resize, f"{source} = {source + _factor(name) if self._alike(keys) else scaled}")
        used = [name for name in names if name in _ACROSS or name == "y"]
        short = ", ".join(_SHORT.get(name, name) for name in used)
        self._add(self.found.flip, f"{short} = {', '.join(sources[name] for name in used)}")
        for name in used:
            if (moved := self._mirrored(name, names)) != _SHORT.get(name, name):
                is_list = self.fields[self.spec.key].is_list
                value = f"flatwise(lambda {short}: {moved}, {short})" if is_list else moved
                self.found.flip.append(f"{sources[name]} = {value}")
        return sources

    def _alike(self, keys: Sequence[str]) -> bool:
        """Whether plain arithmetic suits these features: they have one shape, and none is a feature list."""
        sources = [self.fields[key] for key in keys]
        return not any(each.is_list for each in sources) and len({each.shape for each in sources}) == 1

    def _each(self, formula: str, names: str, keys: Sequence[str]) -> str:
        return formula if self._alike(keys) else f"flatwise(lambda {names}: {formula}, {names})"

    def _boxes(self) -> None:
        if Part.YMIN in self.spec.parts:
            self._apart((Part.YMIN, Part.XMAX, Part.YMAX))
        else:
            self._table(self.spec.key, self.spec.columns)

    def _twins(self) -> list[int]:
        """Empty when no joint has a twin."""
        orders = {tuple(mirrored_order(each)) for each in self.fields[self.spec.key].facts.skeletons.values()}
        if all(order == tuple(range(len(order))) for order in orders):
            self.found.flip += comment(
                f"No left and right are known in {quoted(self.spec.key)}: no points change places."
            )
            return []
        if len(orders) > 1:
            raise _Unmovable("has different skeletons in different records")
        return list(orders.pop())

    def _swap(self, keys: Mapping[str, int], twins: Sequence[int]) -> None:
        """`keys` gives how many numbers in a row belong to one joint."""
        if list(twins) == sorted(twins):
            return
        if self.spec.axes and not self.spec.axes.endswith(("jc", "cj")):
            raise _Unmovable("does not hold each person's joints together")
        self.found.flip.append(f"twins = {list(twins)}")
        for key, count in keys.items():
            if key in self.fields and any(self.fields[key].facts.counts):
                self.found.flip.append(f"{entry(key)} = swap_sides({entry(key)}, twins{f', {count}' * (count > 1)})")

    def _joints(self) -> None:
        spec, facts = self.spec, self.fields[self.spec.key].facts
        total = min((len(each.joints) for each in facts.skeletons.values()), default=0)
        extras = {spec.parts[part]: count for part, count in _further_joints(spec, self.fields).items()}
        own = total - sum(extras.values())
        planar = spec.axes.endswith("cj") if spec.axes else spec.planar
        keys = {spec.key: 1 if planar or Part.Y in spec.parts else len(spec.columns)}
        if Part.Y in spec.parts:
            self._apart((Part.Y,))
        else:
            self._table(spec.key, spec.columns, self._run() if spec.axes else self._plane(own) if planar else 1)
        for key, count in extras.items():
            self._table(key, ("x", "y", "visible"), count)
        twins = self._twins() or list(range(total))
        keys |= {spec.parts[part]: 1 for part in PER_JOINT if part in spec.parts}
        start = 0
        for group, count in ((keys, own), *(({key: 1}, count) for key, count in extras.items())):
            order = [twin - start for twin in twins[start : start + count]]
            if sorted(order) != list(range(count)):
                raise _Unmovable("has joints whose twins are in another feature")
            self._swap(group, order)
            start += count
        if hmr.CENTRE in self.fields and self.pixels and self.fields[hmr.CENTRE].facts.counts == {2}:
            self._table(hmr.CENTRE, ("cx", "cy"))

    def _run(self) -> int:
        """How many numbers of one column lie together, by the spec's axes."""
        after = self.spec.axes.index("c") + 1
        shapes = [self.spec.shape] if self.spec.shape else self.fields[self.spec.key].facts.shapes
        runs = {math.prod(shape[after:]) for shape in shapes} if after < len(self.spec.axes) else {1}
        if len(runs) != 1 or min(runs) < 1:
            raise _Unmovable("has its x and y at distances that differ from record to record")
        return runs.pop()

    def _plane(self, joints: int) -> int:
        """How many x come before the first y. Those of several people lie together."""
        facts = self.fields[self.spec.key].facts
        sizes = {math.prod(shape) for shape in facts.shapes} or facts.counts - {0}
        return min(sizes) // len(self.spec.columns) if len(sizes) == 1 and not self.spec.per_frame else joints

    def _scalars(self) -> None:
        """Each number is a feature of its own, so a loop goes over a table of their keys."""
        columns, keys = self.spec.columns, self.spec.scalars
        joints = [keys[start : start + len(columns)] for start in range(0, len(keys), len(columns))]
        if missing := [key for key in keys if key not in self.fields or self.fields[key].dtype == "object"]:
            raise _Unmovable(f"cannot be moved without the numbers of {quoted(missing[0])}")
        table = f"JOINT_KEYS_{len(self.found.constants) + 1}" if self.found.constants else "JOINT_KEYS"
        rows = (f"    ({', '.join(map(quoted, each))})," for each in joints)
        self.found.constants.append("\n".join([f"{table} = [", *rows, "]"]))
        names = ", ".join(f"{name}_key" if name in ("x", "y") else "_" for name in columns)
        loop = f"for {names} in {table}:"
        places = [self.fields[key] for each in joints for key in each[:2]]
        if any(each.dtype != "float32" for each in places):
            is_list = any(each.is_list for each in places)
            casts = (f"    record[{name}_key] = {self.say.as_float(f'record[{name}_key]', is_list)}" for name in "xy")
            self.found.as_floats += [loop, *casts]
            for each in places:
                each.dtype = "float32"
        start = loop, "    x, y = record[x_key], record[y_key]"
        if self.pixels:
            lines = (f"    record[{name}_key] = flatwise(lambda x, y: {_scaled(name)}, x, y)" for name in "xy")
            self._add(self.found.resize, *start, *lines)
        mirrored = self._mirrored("x", columns)
        self._add(self.found.flip, *start, f"    record[x_key] = flatwise(lambda x, y: {mirrored}, x, y)")
        twins = self._twins()[: len(joints)]
        if twins != sorted(twins):
            if sorted(twins) != list(range(len(joints))):
                raise _Unmovable("has joints whose twins are in another feature")
            self.found.flip += [
                f"twins = {twins}",
                f"values = [[record[key] for key in {table}[twin]] for twin in twins]",
                f"for keys, joint in zip({table}, values, strict=True):",
                "    record.update(zip(keys, joint, strict=True))",
            ]

    def _joints_3d(self) -> None:
        source, camera = self._numbers(self.spec.key), self.spec.parts.get(Part.CAMERA, "")
        if self.spec.axes and not self.spec.axes.endswith("c"):
            raise _Unmovable("does not hold each joint's x, y and z together")
        self.found.flip.append(f"{source} = by_column({source}, 3, lambda x, y, z: (-x, y, z))")
        self._swap({self.spec.key: 3}, self._twins())
        if hmr.TRANSLATION in self.fields and self.fields[hmr.TRANSLATION].facts.counts == {3}:
            shift = self._numbers(hmr.TRANSLATION)
            self.found.flip.append(f"{shift} = by_column({shift}, 3, lambda x, y, z: (-x, y, z))")
        if camera in self.fields and not any(count % 3 for count in self.fields[camera].facts.counts):
            self._table(camera, ("focal", "cx", "cy"))


def _further_joints(spec: FeatureSpec, fields: Mapping[str, Field]) -> dict[Part, int]:
    """How many joints each of the further parts adds to a person."""
    counts = {}
    for part, usual in ((Part.FACE, 5), (Part.TOES, 6)):
        source = fields.get(spec.parts.get(part, ""))
        if source is not None and any(source.facts.counts):
            counts[part] = usual if spec.per_frame else max(source.facts.counts) // 3
    return counts


def _scaled(column: str) -> str:
    if column in ("x", "y"):
        return "scale_place(x, y, across)" if column == "x" else "scale_place(y, x, down)"
    return _SHORT.get(column, column) + _factor(column)


def _factor(column: str) -> str:
    return " * across" if column in (*_ACROSS, "focal") else " * down" if column in _DOWN else ""
