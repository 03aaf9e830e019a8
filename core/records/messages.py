"""The protobuf classes of TensorFlow's Example and TensorProto, in a private pool so that they clash with nobody's.

An Example is a SequenceExample without its second field, so one class serves both. The maps are declared as the
repeated entries that they are on the wire: that shows whether an entry has a value.
"""

from __future__ import annotations

from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

_Field = descriptor_pb2.FieldDescriptorProto
_SCALARS = {name: _Field.Type.Value(f"TYPE_{name.upper()}") for name in ("bytes", "float", "double", "int64")}
# Fields are numbered from 1 in this order. A star marks a repeated one. Every kind of integer is read as an int64.
_MESSAGES = {
    "LabelMapItem": {"name": "bytes", "id": "bytes", "display_name": "bytes"},  # Only ever read as text.
    "LabelMap": {"item": "*LabelMapItem"},
    "Piece": {"piece": "bytes"},
    "PieceModel": {"pieces": "*Piece"},  # The start of SentencePiece's ModelProto.
    "BytesList": {"value": "*bytes"},
    "FloatList": {"value": "*float"},
    "Int64List": {"value": "*int64"},
    "Feature": {"bytes_list": "BytesList", "float_list": "FloatList", "int64_list": "Int64List"},
    "FeatureEntry": {"key": "bytes", "value": "Feature"},
    "Features": {"feature": "*FeatureEntry"},
    "FeatureList": {"feature": "*Feature"},
    "FeatureListEntry": {"key": "bytes", "value": "FeatureList"},
    "FeatureLists": {"feature_list": "*FeatureListEntry"},
    "SequenceExample": {"context": "Features", "feature_lists": "FeatureLists"},
    "Dim": {"size": "int64"},
    "TensorShape": {"unused": "int64", "dim": "*Dim"},
    "Tensor": {
        "dtype": "int64",
        "tensor_shape": "TensorShape",
        "version_number": "int64",
        "tensor_content": "bytes",
        "float_val": "*float",
        "double_val": "*double",
        "int_val": "*int64",
        "string_val": "*bytes",
        "scomplex_val": "*float",
        "int64_val": "*int64",
        "bool_val": "*int64",
        "dcomplex_val": "*double",
        "half_val": "*int64",
        "resource_handle_val": "*bytes",
        "variant_val": "*bytes",
        "uint32_val": "*int64",
        "uint64_val": "*int64",
    },
}


def _build() -> dict[str, Any]:
    file = descriptor_pb2.FileDescriptorProto(name="example.proto", package="studio", syntax="proto2")
    for name, fields in _MESSAGES.items():
        message = file.message_type.add(name=name)
        if name == "Feature":
            message.oneof_decl.add(name="kind")
        for number, (field_name, declared) in enumerate(fields.items(), 1):
            type_name = declared.lstrip("*")
            label = _Field.LABEL_OPTIONAL if type_name == declared else _Field.LABEL_REPEATED
            field_type = _SCALARS.get(type_name, _Field.TYPE_MESSAGE)
            field = message.field.add(name=field_name, number=number, label=label, type=field_type)
            if type_name not in _SCALARS:
                field.type_name = f".studio.{type_name}"
            if name == "Feature":
                field.oneof_index = 0
    return message_factory.GetMessages([file], descriptor_pool.DescriptorPool())


_CLASSES = _build()
SequenceExampleMessage: Any = _CLASSES["studio.SequenceExample"]
TensorMessage: Any = _CLASSES["studio.Tensor"]
PieceModelMessage: Any = _CLASSES["studio.PieceModel"]
