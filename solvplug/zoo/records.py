"""Dataclasses from JSON, with every type checked, because a model's files can come from anyone."""

from dataclasses import MISSING, fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin

T = TypeVar("T")


def from_json(kind: type[T], data: Any) -> T:
    """Raise ValueError naming the field that is missing or of the wrong type. Unknown fields are ignored."""
    return _convert(kind, data, "")


def _convert(kind: Any, value: Any, where: str) -> Any:
    container, inner = get_origin(kind), get_args(kind)
    if container is UnionType:
        return None if value is None and NoneType in inner else _convert(inner[0], value, where)
    if kind is Any or type(value) is kind:
        return value
    if kind is float and type(value) is int:
        return float(value)
    if is_dataclass(kind) and isinstance(value, dict):
        return _record(kind, value, where)
    if container is dict and isinstance(value, dict):
        return {key: _convert(inner[1], item, f"{where}.{key}") for key, item in value.items()}
    if container is list and isinstance(value, list):
        return [_convert(inner[0], item, where) for item in value]
    if container is tuple and isinstance(value, list) and len(value) == len(inner):
        return tuple(_convert(part, item, where) for part, item in zip(inner, value, strict=True))
    raise ValueError(f"{where.lstrip('.') or 'its content'} cannot be {repr(value)[:40]}")


def _record(kind: Any, data: dict[str, Any], where: str) -> Any:
    values = {}
    for field in fields(kind):
        path = f"{where}.{field.name}"
        if field.name in data:
            values[field.name] = _convert(field.type, data[field.name], path)
        elif field.default is MISSING and field.default_factory is MISSING:
            raise ValueError(f"{path.lstrip('.')} is missing")
    return kind(**values)
