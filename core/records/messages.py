"""The protobuf classes of TensorFlow's example.proto, in a pool of their own so that they clash with nobody's.

An Example is a SequenceExample without its second field, so one class serves both. The maps are declared as the
repeated entries that they are on the wire: that shows whether an entry has a value.
"""

from __future__ import annotations

from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

_Field = descriptor_pb2.FieldDescriptorProto
_SCALARS = {"bytes": _Field.TYPE_BYTES, "float": _Field.TYPE_FLOAT, "int64": _Field.TYPE_INT64}
# Fields are numbered from 1 in this order. A star marks a repeated one.
_MESSAGES = {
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
}


def _build() -> Any:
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
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("studio.SequenceExample"))


SequenceExampleMessage: Any = _build()
