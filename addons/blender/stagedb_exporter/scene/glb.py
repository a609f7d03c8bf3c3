"""A .glb file while it is made. importer/formats/gltf/blender.c describes our extension of it."""

import json
import math
import struct
from array import array
from typing import Any, Optional

import bpy

EXTENSION = "STAGEDB_blender"
COMPONENT_TYPES = {"f": 5126, "I": 5125}
ROW_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4"}
# Other add-ons' and Blender's own settings, which are kept among the custom properties.
NOT_PROPERTIES = {"stagedb", "cycles", "cycles_visibility", "_RNA_UI"}

Record = dict[str, Any]


def name_of(block: Any) -> str:
    return str(f"{block.name}_L_{block.library.name}" if block.library else block.name)


def plain(value: Any) -> Any:
    if isinstance(value, bpy.types.ID):
        return name_of(value) if isinstance(value, bpy.types.Object) else value.name
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if value is None or isinstance(value, (str, int, float)):
        return "" if value is None else value
    if hasattr(value, "items"):
        return {name: plain(each) for name, each in value.items()}
    return [plain(each) for each in value]


def extras_of(*owners: Any) -> Record:
    """Their custom properties. A later owner's win."""
    return {name: plain(value) for owner in owners for name, value in owner.items()
            if name not in NOT_PROPERTIES}


class StageError(Exception):
    """The scene cannot be a stage. The code is one of stagedb's diagnostics."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class Document:
    def __init__(self) -> None:
        self.root: Record = {"asset": {"version": "2.0", "generator": "stagedb"}}
        self.warnings: list[tuple[str, str]] = []
        self._binary = bytearray()

    def add(self, kind: str, record: Record) -> int:
        self.root.setdefault(kind, []).append(record)
        return len(self.root[kind]) - 1

    def extension(self, record: Record, name: str = EXTENSION) -> Record:
        if name not in self.root.setdefault("extensionsUsed", []):
            self.root["extensionsUsed"].append(name)
        found: Record = record.setdefault("extensions", {}).setdefault(name, {})
        return found

    def warn(self, message: str, code: str = "not-imported") -> None:
        self.warnings.append((code, message))

    def view(self, data: bytes) -> int:
        place = {"buffer": 0, "byteOffset": len(self._binary), "byteLength": len(data)}
        self._binary += data + bytes(-len(data) % 4)
        return self.add("bufferViews", place)

    def accessor(self, numbers: "array[Any]", width: int, more: Optional[Record] = None) -> int:
        return self.add("accessors", {
            "bufferView": self.view(numbers.tobytes()),
            "componentType": COMPONENT_TYPES[numbers.typecode],
            "count": len(numbers) // width,
            "type": ROW_TYPES[width],
            **(more or {}),
        })

    def __bytes__(self) -> bytes:
        self.extension(self.root)["warnings"] = [
            {"code": code, "message": message} for code, message in self.warnings
        ]
        if self._binary:
            self.root["buffers"] = [{"byteLength": len(self._binary)}]
        try:
            text = json.dumps(self.root, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
        except ValueError as error:
            raise StageError("model-not-finite", "a value in the scene is not finite") from error
        encoded = text.encode(errors="replace")
        chunks = [(b"JSON", encoded + b" " * (-len(encoded) % 4)), (b"BIN\0", bytes(self._binary))]
        body = b"".join(struct.pack("<I", len(data)) + tag + data for tag, data in chunks if data)
        return b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body
