"""Evaluated meshes, in metres and with Y up. Each corner is a vertex, and stagedb welds them."""

import hashlib
import math
import operator
from array import array
from itertools import repeat
from typing import Any, Optional, Sequence

import bpy

from .glb import Document, Record, StageError
from .materials import Materials, Surface

MOST_UV_SETS = 2


def _read(items: Any, name: str, code: str, width: int) -> "array[Any]":
    numbers = array(code, bytes(4 * width * len(items)))
    items.foreach_get(name, numbers)
    return numbers


def positions_of(mesh: Any) -> "array[float]":
    return _read(mesh.vertices, "co", "f", 3)


def _gather(numbers: "array[Any]", width: int, rows: Sequence[int]) -> "array[Any]":
    gathered = array(numbers.typecode, bytes(4 * width * len(rows)))
    for column in range(width):
        values = numbers[column::width].tolist()
        gathered[column::width] = array(numbers.typecode, [values[row] for row in rows])
    return gathered


def _y_up(vectors: "array[float]") -> "array[float]":
    vectors[1::3], vectors[2::3] = vectors[2::3], array("f", [-y for y in vectors[1::3]])
    return vectors


def _normals_of(mesh: Any) -> "array[float]":
    if bpy.app.version >= (4, 1):
        return _read(mesh.corner_normals, "vector", "f", 3)
    mesh.calc_normals_split()
    return _read(mesh.loops, "normal", "f", 3)


def _uv_sets(mesh: Any, named: list[str]) -> list["array[float]"]:
    """First the layer that is rendered, and then the one that a material names, or the next."""
    layers = sorted(mesh.uv_layers, key=lambda layer: not layer.active_render)
    if layers and named:
        layers.insert(1, mesh.uv_layers.get(named[0], layers[0]))
    sets = [_read(layer.data, "uv", "f", 2) for layer in layers[:MOST_UV_SETS]]
    for uvs in sets:
        uvs[1::2] = array("f", map(operator.sub, repeat(1.0), uvs[1::2]))
    return sets


def _colors(mesh: Any, surface: Optional[Surface],
            corners: Sequence[int]) -> "Optional[array[float]]":
    layers = mesh.color_attributes
    if not layers or (surface and surface.is_shaded and surface.colors is None):
        return None
    rendered = layers[min(max(layers.render_color_index, 0), len(layers) - 1)]
    layer = layers.get(surface.colors) if surface and surface.colors else rendered
    if layer is None:
        return None
    colors = _read(layer.data, "color", "f", 4)
    return _gather(colors, 4, corners) if layer.domain == "POINT" else colors


class Meshes:
    def __init__(self, document: Document, materials: Materials, metres: float) -> None:
        self._document = document
        self._materials = materials
        self._metres = metres
        self._by_content: dict[bytes, int] = {}

    def add(self, name: str, mesh: Any, materials: tuple[Any, ...]) -> int:
        """For a mesh that has faces. Meshes that are alike become one."""
        mesh.calc_loop_triangles()
        corners = _read(mesh.loops, "vertex_index", "i", 1)
        positions = _gather(positions_of(mesh), 3, corners)
        if not math.isfinite(sum(positions)):
            raise StageError("model-not-finite", f"'{name}' has a vertex whose coordinates are "
                             "not finite; delete or move that vertex")
        if self._metres != 1:
            positions = array("f", map(operator.mul, positions, repeat(self._metres)))
        parts = self._split(mesh, materials)
        streams = {"POSITION": _y_up(positions), "NORMAL": _y_up(_normals_of(mesh))}
        named = [uv_name for surface, _ in parts if surface for uv_name in surface.uv_names[1:2]]
        if len(set(named)) > 1:
            self._document.warn(f"'{name}' has materials that name different UV maps, and all of "
                                "them get the first; name only the one that is not rendered")
        for number, uvs in enumerate(_uv_sets(mesh, named)):
            streams[f"TEXCOORD_{number}"] = uvs
        colors = [_colors(mesh, surface, corners) for surface, _ in parts]

        digest = hashlib.blake2b(repr([surface for surface, _ in parts]).encode())
        for numbers in [*streams.values(), *(tint for tint in colors if tint)]:
            digest.update(numbers)
        for _, indices in parts:
            digest.update(len(indices).to_bytes(8, "little") + indices.tobytes())
        if digest.digest() not in self._by_content:
            self._by_content[digest.digest()] = self._write(streams, parts, colors)
        return self._by_content[digest.digest()]

    def _split(self, mesh: Any,
               materials: tuple[Any, ...]) -> list[tuple[Optional[Surface], "array[int]"]]:
        """The corners of each material's triangles."""
        triangles = _read(mesh.loop_triangles, "loops", "i", 3)
        by_slot = {0: triangles}
        if len(materials) > 1:
            rows: dict[int, list[int]] = {}
            for row, slot in enumerate(_read(mesh.loop_triangles, "material_index", "i", 1)):
                rows.setdefault(min(max(slot, 0), len(materials) - 1), []).append(row)
            by_slot = {}
            for slot in sorted(rows):
                by_slot[slot] = array("i")
                for row in rows[slot]:
                    by_slot[slot] += triangles[3 * row:3 * row + 3]
        return [
            (self._materials.add(materials[slot]) if materials and materials[slot] else None,
             array("I", indices.tobytes()))
            for slot, indices in by_slot.items()
        ]

    def _write(self, streams: dict[str, "array[float]"],
               parts: list[tuple[Optional[Surface], "array[int]"]],
               colors: list["Optional[array[float]]"]) -> int:
        document, positions = self._document, streams["POSITION"]
        axes = [positions[axis::3] for axis in range(3)]
        bounds = {"min": [min(axis) for axis in axes], "max": [max(axis) for axis in axes]}
        shared = {
            name: document.accessor(numbers, 3 * len(numbers) // len(positions),
                                    bounds if numbers is positions else None)
            for name, numbers in streams.items()
        }
        primitives = []
        for (surface, indices), tint in zip(parts, colors):
            primitive: Record = {"attributes": {**shared}, "indices": document.accessor(indices, 1)}
            if surface:
                primitive["material"] = surface.index
            if tint:
                primitive["attributes"]["COLOR_0"] = document.accessor(tint, 4)
            primitives.append(primitive)
        return document.add("meshes", {"primitives": primitives})
