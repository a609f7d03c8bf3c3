"""How the C structs look to a user of either language: as records that own their data.

A struct or a field is taken up without a change here, provided that a list called `things` has its
length in `thing_count`. A pointer whose length is not known stays in the raw layer, out of reach.
"""

import math
import os
import re
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from headers import Headers, Type, Variable

NOTICE = "Made from include/stagedb/ by bindings/generator. Do not edit."

# The plain names are taken by the languages, by Unity or by Godot.
NAMES = {"cursor": "ChangeCursor", "error": "Failure", "event": "BallEvent", "input": "BallInput",
         "quaternion": "Quat"} | {
    name: "Stage" + name.title() for name in (
        "action", "key", "material", "mesh", "motion", "object", "plane", "ray", "script",
        "transform")}

# The classes that are written by hand take these as arguments of their own.
INNER = {f"stagedb_{name}" for name in ("allocator", "catalog_options", "interest_options",
                                        "pose_options", "replay_options", "stage_options")}

# The field that counts a list, and how many items there are to each that it counts.
LENGTHS = {("stagedb_mesh", "indices"): ("triangle_count", 3)} | {
    ("stagedb_mesh", name): ("vertex_count", 1)
    for name in ("positions", "normals", "uvs", "second_uvs", "colors", "tangents")}

# What the user fills in, though it has no _INIT macro.
INITIALIZERS: dict[str, list[Any]] = {"stagedb_property_filter": [None, None, -math.inf, math.inf]}


class Kind(Enum):
    VALUE = auto()     # a number, a truth value, an enum or a struct
    ARRAY = auto()     # a fixed number of those
    CHARS = auto()     # text within the struct
    TEXT = auto()      # a pointer to text
    LIST = auto()      # a pointer to as many items as another field says
    OPTIONAL = auto()  # a pointer to options, or NULL


@dataclass(frozen=True)
class Member:
    name: str
    type: Type
    kind: Kind
    may_be_null: bool
    default: Any
    count: str = ""
    multiple: int = 1


@dataclass(frozen=True)
class Record:
    struct: str
    members: list[Member]
    is_plain: bool    # all of it is values, so it needs no translation
    is_options: bool  # the user fills it in
    has_size: bool


def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def short(name: str) -> str:
    return name[len("stagedb_"):]


def class_name(name: str) -> str:
    return NAMES.get(short(name), pascal(short(name)))


def enum_members(members: dict[str, int]) -> dict[str, int]:
    """Without the words that all begin with."""
    names = [name.replace("STAGEDB_ERROR_", "STAGEDB_") for name in members]
    start = os.path.commonprefix(names).rfind("_") + 1
    return {name[start:]: value for name, value in zip(names, members.values())}


def member_of(headers: Headers, struct: str, field: Variable, default: Any) -> Member | None:
    kind, count, multiple = Kind.VALUE, "", 1
    if field.type.name in ("void", "stagedb_allocator"):
        return None
    if field.type.shape:
        kind = Kind.CHARS if field.type.element == Type("char") else Kind.ARRAY
    elif field.type == Type("char", 1):
        kind = Kind.TEXT
    elif field.type.pointers:
        singular = re.sub("s$", "", re.sub("ies$", "y", field.name))
        count, multiple = LENGTHS.get((struct, field.name), (singular + "_count", 1))
        if any(other.name == count for other in headers.structs[struct]):
            kind = Kind.LIST
        elif field.type.pointers == 1 and field.type.name in headers.initializers:
            kind, count = Kind.OPTIONAL, ""
        else:
            return None
    may_be_null = re.search("NULL|likewise", field.comment) is not None
    return Member(field.name, field.type, kind, may_be_null, default, count, multiple)


def read_records(headers: Headers) -> dict[str, Record]:
    records: dict[str, Record] = {}
    for struct, fields in headers.structs.items():
        defaults = (headers.initializers | INITIALIZERS).get(struct, [])
        found = [member_of(headers, struct, field, default)
                 for field, default in zip(fields, defaults + [None] * len(fields))]
        has_size = struct in headers.initializers and fields[0].name == "size"
        implied = {m.count for m in found if m and (struct, m.name) not in LENGTHS}
        members = [m for m in found[has_size:] if m and m.name not in implied]
        is_plain = not defaults and len(members) == len(fields) and all(
            m.kind in (Kind.VALUE, Kind.ARRAY) and not m.type.pointers
            and (m.type.name not in records or records[m.type.name].is_plain) for m in members)
        if members or has_size:
            records[struct] = Record(struct, members, is_plain, bool(defaults), has_size)
    return records
