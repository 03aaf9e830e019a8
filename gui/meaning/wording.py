"""The names under which the parts of a FeatureSpec are shown."""

from __future__ import annotations

from PySide6.QtCore import QObject

from ...core.schema.spec import FeatureSpec, Flags, Order, Role, Storage, Units, Wrapping


class Wording(QObject):
    def roles(self) -> dict[object, str]:
        return {
            Role.IMAGE: self.tr("Image"),
            Role.MASK: self.tr("Mask"),
            Role.BOXES: self.tr("Boxes"),
            Role.JOINTS: self.tr("Joints"),
            Role.JOINTS_3D: self.tr("3D joints"),
            Role.LABEL: self.tr("Class"),
            Role.NAME: self.tr("Name"),
            Role.TEXT: self.tr("Text"),
            Role.AUDIO: self.tr("Audio"),
            Role.ARRAY: self.tr("Array"),
            Role.VALUE: self.tr("Value"),
        }

    def storages(self) -> dict[object, str]:
        return {
            Storage.ENCODED: self.tr("Files (JPEG, PNG, WAV…)"),
            Storage.RAW: self.tr("Raw bytes"),
            Storage.TENSOR: self.tr("Serialized tensors"),
            Storage.NPY: self.tr(".npy files"),
            Storage.BYTE_LIST: self.tr("One byte to a value"),
            Storage.PATH: self.tr("Paths of image files"),
        }

    def wrappings(self) -> dict[object, str]:
        return {
            Wrapping.NONE: self.tr("Nothing"),
            Wrapping.BASE64: "base64",
            Wrapping.ZLIB: "zlib",
            Wrapping.GZIP: "gzip",
        }

    def layouts(self) -> dict[object, str]:
        return {False: self.tr("Channels last (HWC)"), True: self.tr("Channels first (CHW)")}

    def box_orders(self) -> dict[object, str]:
        return {
            Order.XYXY: self.tr("xmin, ymin, xmax, ymax"),
            Order.YXYX: self.tr("ymin, xmin, ymax, xmax"),
            Order.XXYY: self.tr("xmin, xmax, ymin, ymax"),
            Order.XYWH: self.tr("xmin, ymin, width, height"),
            Order.CXCYWH: self.tr("centre x, y, width, height"),
            Order.XYXY_CLASS: self.tr("xmin, ymin, xmax, ymax, class"),
            Order.XYWH_CLASS: self.tr("xmin, ymin, width, height, class"),
            Order.CXCYWH_CLASS: self.tr("centre x, y, width, height, class"),
            Order.CLASS_XYXY: self.tr("class, xmin, ymin, xmax, ymax"),
            Order.CLASS_CXCYWH: self.tr("class, centre x, y, width, height"),
        }

    def joint_orders(self) -> dict[object, str]:
        return {
            Order.XY: self.tr("x, y"),
            Order.YX: self.tr("y, x"),
            Order.XYV: self.tr("x, y, visible"),
            Order.YXV: self.tr("y, x, visible"),
            Order.XYZ: self.tr("x, y, depth"),
            Order.XYZV: self.tr("x, y, depth, visible"),
        }

    def units(self) -> dict[object, str]:
        return {Units.PIXELS: self.tr("Pixels"), Units.FRACTIONS: self.tr("0 to 1")}

    def flags(self) -> dict[object, str]:
        return {
            Flags.BINARY: self.tr("Above 0 is visible"),
            Flags.COCO: self.tr("1 hidden, 2 visible (COCO)"),
            Flags.OCCLUDED: self.tr("Above 0 is hidden"),
        }

    def source(self, spec: FeatureSpec) -> str:
        if spec.overridden:
            return self.tr("yours")
        if spec.guessed:
            return self.tr("guess")
        if spec.role is Role.VALUE:
            return ""
        return self.tr("convention") if spec.conventional else self.tr("content")

    def reason(self, spec: FeatureSpec) -> str:
        if spec.overridden:
            return self.tr("Set by you.")
        if not spec.reason:
            return self.tr("Shown as it is stored.")
        sentence = self.tr("A guess: {reason}.") if spec.guessed else self.tr("Why: {reason}.")
        return sentence.format(reason=spec.reason)
