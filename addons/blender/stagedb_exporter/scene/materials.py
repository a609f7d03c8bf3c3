"""Materials, as far as a Principled BSDF with pictures on its inputs says them."""

import math
import os
import struct
import zlib
from array import array
from dataclasses import dataclass, field
from typing import Any, Callable, Optional
from urllib.parse import quote

import bpy

from .glb import Document, Record, extras_of

NEAREST = 9728
WRAPS = {"REPEAT": 10497, "MIRROR": 33648, "EXTEND": 33071, "CLIP": 33071}
# In 4.2 a material's own blend mode gave way to what its nodes say.
HAS_BLEND_MODES = bpy.app.version < (4, 2)

# From a picture's absolute path to the path that the model should name, or None to embed it.
PictureNamer = Callable[[str], Optional[str]]


def absolute_path(path: str, library: Any) -> str:
    """A file saved on Windows has backslashes."""
    return str(os.path.normpath(bpy.path.abspath(path, library=library).replace("\\", "/")))


@dataclass(frozen=True)
class Socket:
    """An input or an output, with the group nodes that were entered on the way to it."""

    end: Any
    groups: tuple[Any, ...] = ()

    @property
    def kind(self) -> str:
        """The type of the node that gives the value, or "" for a constant."""
        return str(self.end.node.type) if self.end.is_output else ""

    def input(self, *keys: Any) -> "Socket":
        """What feeds the first of these inputs that the node has."""
        inputs = self.end.node.inputs
        found = next(inputs[key] for key in keys if isinstance(key, int) or key in inputs)
        return Socket(found, self.groups).source()

    def source(self) -> "Socket":
        """The output that feeds this input, through reroutes and groups, or else an input."""
        link = next((link for link in self.end.links if not link.is_muted), None)
        if link is None:
            return self
        node, output, groups = link.from_node, link.from_socket, self.groups
        if node.mute:
            ends = [each.from_socket for each in node.internal_links if each.to_socket == output]
        elif node.type == "REROUTE":
            ends = list(node.inputs)
        elif node.type == "GROUP" and node.node_tree is not None:
            ends = [end for inner in node.node_tree.nodes
                    if inner.type == "GROUP_OUTPUT" and inner.is_active_output
                    for end in inner.inputs if end.identifier == output.identifier]
            groups = (*groups, node)
        elif node.type == "GROUP_INPUT" and groups:
            ends = [end for end in groups[-1].inputs if end.identifier == output.identifier]
            groups = groups[:-1]
        else:
            return Socket(output, groups)
        return Socket(ends[0], groups).source() if ends else self

    def constant(self) -> Optional[list[float]]:
        """Three numbers, even for a single value."""
        if self.kind not in ("", "RGB", "VALUE"):
            return None
        value = self.end.default_value
        return [value] * 3 if isinstance(value, (int, float)) else list(value)[:3]

    def factors(self) -> Optional[list["Socket"]]:
        """The two sides, if this is a plain product."""
        node = self.end.node
        if self.kind == "MATH" and node.operation == "MULTIPLY":
            return [self.input(0), self.input(1)]
        if self.kind in ("MIX", "MIX_RGB") and node.blend_type == "MULTIPLY":
            used = [Socket(end, self.groups).source() for end in node.inputs if end.enabled]
            return used[1:] if used[0].constant() == [1, 1, 1] else None
        return None


@dataclass
class Product:
    """An input's value as glTF has it: a constant, times a picture, times the vertices' colours."""

    factor: list[float] = field(default_factory=lambda: [1.0, 1.0, 1.0])
    picture: Optional[Socket] = None
    colors: Optional[str] = None
    is_exact: bool = True

    def times(self, value: Socket) -> "Product":
        constant, factors = value.constant(), value.factors()
        if constant is not None:
            self.factor = [a * b for a, b in zip(self.factor, constant)]
        elif factors is not None:
            self.times(factors[0]).times(factors[1])
        elif value.kind == "TEX_IMAGE" and value.end.node.image and self.picture is None:
            self.picture = value
        elif value.kind in ("SEPARATE_COLOR", "SEPRGB"):
            self.times(value.input(0))
        elif value.kind == "VERTEX_COLOR":
            self.colors = value.end.node.layer_name
        elif value.kind == "ATTRIBUTE":
            self.colors = value.end.node.attribute_name
        else:
            self.is_exact = False
        return self


@dataclass
class Surface:
    """What a mesh must know of one of its materials. "" names the mesh's default layer."""

    index: int = 0
    uv_names: list[str] = field(default_factory=lambda: [""])
    colors: Optional[str] = None
    is_shaded: bool = False  # by nodes, which decide whether the vertices' colours show


def _find_shader(value: Socket) -> Optional[Socket]:
    if value.kind in ("BSDF_PRINCIPLED", "BSDF_DIFFUSE", "EMISSION"):
        return value
    if value.kind not in ("MIX_SHADER", "ADD_SHADER"):
        return None
    return _find_shader(value.input(-2)) or _find_shader(value.input(-1))


def _surface_of(material: Any) -> Optional[Socket]:
    # From 5.0 on every material uses nodes.
    uses_nodes = material.node_tree and (bpy.app.version >= (5, 0) or material.use_nodes)
    output = material.node_tree.get_output_node("EEVEE") if uses_nodes else None
    return Socket(output.inputs[0]).source() if output else None


def _png_of(image: Any) -> bytes:
    """For a picture that is in no file. Saving it through Blender would give it one."""
    def chunk(tag: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + tag + data + struct.pack(">I", zlib.crc32(tag + data))

    def encoded(value: float) -> float:
        return 12.92 * value if value < 0.0031308 else 1.055 * math.pow(value, 1 / 2.4) - 0.055

    width, height = image.size
    pixels = array("f", bytes(16 * width * height))
    image.pixels.foreach_get(pixels)
    if image.is_float and not image.colorspace_settings.is_data:
        for channel in range(3):
            pixels[channel::4] = array("f", map(encoded, pixels[channel::4]))
    levels = bytes(int(255 * value + 0.5) if 0 <= value < 1 else 255 * (value > 0)
                   for value in pixels)
    rows = b"".join(b"\0" + levels[4 * width * row:4 * width * (row + 1)]
                    for row in reversed(range(height)))
    header = chunk(b"IHDR", struct.pack(">II5B", width, height, 8, 6, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


class Materials:
    def __init__(self, document: Document, name_picture: PictureNamer) -> None:
        self._document = document
        self._name_picture = name_picture
        self._surfaces: dict[Any, Surface] = {}
        self._images: dict[Any, Optional[int]] = {}

    def add(self, material: Any) -> Surface:
        if material not in self._surfaces:
            surface = self._surfaces[material] = Surface()
            surface.index = self._document.add("materials", self._describe(material, surface))
        return self._surfaces[material]

    def _describe(self, material: Any, surface: Surface) -> Record:
        record = {
            "name": material.name,
            "doubleSided": not material.use_backface_culling,
            "alphaMode": "BLEND" if material.diffuse_color[3] < 1 else "OPAQUE",
            "pbrMetallicRoughness": {
                "baseColorFactor": list(material.diffuse_color),
                "metallicFactor": material.metallic,
                "roughnessFactor": material.roughness,
            },
        }
        if extras := extras_of(material):
            record["extras"] = extras
        output = _surface_of(material)
        shader = _find_shader(output) if output else None
        lost = []
        if output and shader:
            surface.is_shaded = True
            lost = self._read_shader(shader, record, surface)
            lost += [] if self._read_alpha(material, output, shader, record) else ["alpha"]
        if lost or (output and output.kind and not shader):
            self._document.warn(
                f"the material '{material.name}' computes its {' and '.join(lost) or 'surface'} "
                "with nodes, which are not imported; bake them to a picture"
            )
        return record

    def _read_shader(self, shader: Socket, record: Record, surface: Surface) -> list[str]:
        """Gives the inputs that keep their viewport values, since they cannot be said."""
        values, lost = record["pbrMetallicRoughness"], []

        def read(holder: Record, key: str, *names: str) -> Product:
            product = Product().times(shader.input(*names))
            if not product.is_exact:
                lost.append(names[0].lower())
            self._add_texture(holder, key, product.picture, surface)
            return product

        color = read(values, "baseColorTexture", "Base Color", "Color")
        surface.colors = color.colors
        if color.is_exact or color.picture:
            values["baseColorFactor"] = [*color.factor, 1]
        if shader.kind == "BSDF_PRINCIPLED":
            for name in ("metallic", "roughness"):
                amount = read(self._document.extension(record), name + "Texture", name.title())
                if amount.is_exact:
                    values[name + "Factor"] = amount.factor[0]
        if shader.kind != "BSDF_DIFFUSE":
            strength = (shader.input("Emission Strength", "Strength").constant() or [1])[0]
            if strength > 0:
                glow = read(record, "emissiveTexture", "Emission Color", "Emission", "Color")
                record["emissiveFactor"] = glow.factor if glow.is_exact else [0, 0, 0]
            if strength not in (0, 1):
                stronger = self._document.extension(record, "KHR_materials_emissive_strength")
                stronger["emissiveStrength"] = strength
        bumps = shader.input("Normal") if shader.kind != "EMISSION" else None
        if bumps and bumps.kind not in ("", "NORMAL_MAP"):
            lost.append("normal")
        elif bumps and bumps.kind:
            picture = Product().times(bumps.input("Color")).picture
            self._add_texture(record, "normalTexture", picture, surface)
            if "normalTexture" in record:
                record["normalTexture"]["scale"] = (bumps.input("Strength").constant() or [1])[0]
        return lost

    @staticmethod
    def _read_alpha(material: Any, output: Socket, shader: Socket, record: Record) -> bool:
        """Says whether that was all of it. Of pictures, only the base colour's can give opacity."""
        if output.kind == "MIX_SHADER" and output.input(1).kind == "BSDF_TRANSPARENT":
            value = output.input(0)
        elif shader.kind == "BSDF_PRINCIPLED":
            value = shader.input("Alpha")
        else:
            return True
        alpha = Product().times(value)
        mode = material.blend_method if HAS_BLEND_MODES else "BLEND"
        operation = value.end.node.operation if value.kind == "MATH" else ""
        if operation == "SUBTRACT" and value.input(1).kind == "MATH":
            # Blender 4.2 turns an older file's cut-out into 1 - (alpha < threshold).
            value = value.input(1)
            operation = "GREATER_THAN" if value.end.node.operation == "LESS_THAN" else ""
        if operation in ("ROUND", "GREATER_THAN"):
            threshold = value.input(1).constant() if operation != "ROUND" else None
            alpha = Product().times(value.input(0))
            record.update(alphaMode="MASK", alphaCutoff=(threshold or [0.5])[0])
        elif mode == "CLIP":
            record.update(alphaMode="MASK", alphaCutoff=material.alpha_threshold)
        else:
            is_blended = alpha.factor[0] < 1 or (mode != "OPAQUE" and value.constant() is None)
            record["alphaMode"] = "BLEND" if is_blended else "OPAQUE"
        record["pbrMetallicRoughness"]["baseColorFactor"][3] = alpha.factor[0]
        color = Product().times(shader.input("Base Color", "Color")).picture
        return alpha.is_exact and (alpha.picture is None or (
            color is not None and alpha.picture.end.node.image == color.end.node.image))

    def _add_texture(self, holder: Record, key: str, picture: Optional[Socket],
                     surface: Surface) -> None:
        if picture is None:
            return
        node, document = picture.end.node, self._document
        if node.image not in self._images:
            image = self._describe_image(node.image)
            self._images[node.image] = document.add("images", image) if image else None
        if self._images[node.image] is None:
            return
        sampler = {"wrapS": WRAPS[node.extension], "wrapT": WRAPS[node.extension]}
        if node.interpolation == "Closest":
            sampler.update(magFilter=NEAREST, minFilter=NEAREST)
        texture = {"source": self._images[node.image], "sampler": document.add("samplers", sampler)}
        use = holder[key] = {"index": document.add("textures", texture)}
        place = picture.input("Vector")
        if place.kind == "MAPPING":
            document.extension(use, "KHR_texture_transform").update(_uv_transform(place))
            place = place.input("Vector")
        uv_name = place.end.node.uv_map if place.kind == "UVMAP" else ""
        if uv_name not in surface.uv_names:
            surface.uv_names.append(uv_name)
        use["texCoord"] = surface.uv_names.index(uv_name)

    def _describe_image(self, image: Any) -> Optional[Record]:
        path = absolute_path(image.filepath, image.library)
        kind = os.path.splitext(path)[1][1:].lower().replace("jpg", "jpeg") or "png"
        if image.source == "GENERATED" or image.is_dirty:
            data, kind = _png_of(image), "png"
        elif image.packed_file is not None:
            data = image.packed_file.data
        elif (name := self._name_picture(path)) is not None:
            return {"uri": quote(os.fsencode(name))}
        else:
            try:
                with open(path, "rb") as file:
                    data = file.read()
            except OSError as error:
                fault = "is missing" if isinstance(error, FileNotFoundError) else "is unreadable"
                self._document.warn(
                    f"the texture '{image.filepath}' {fault}; find it with File > External Data",
                    "texture-missing",
                )
                return None
        return {"bufferView": self._document.view(data), "mimeType": "image/" + kind}


def _uv_transform(mapping: Socket) -> Record:
    """A Mapping node in glTF's terms, where V runs downwards from the picture's upper edge."""
    kind = mapping.end.node.vector_type
    x, y, _ = (mapping.input(1).constant() if kind in ("POINT", "TEXTURE") else None) or [0, 0, 0]
    turn = (mapping.input(2).constant() or [0, 0, 0])[2]
    wide, high, _ = mapping.input(3).constant() or [1, 1, 1]
    if kind == "TEXTURE" and wide and high:
        turn, wide, high = -turn, 1 / wide, 1 / high
        x, y = (-wide * (x * math.cos(turn) - y * math.sin(turn)),
                -high * (x * math.sin(turn) + y * math.cos(turn)))
    offset = [x - high * math.sin(turn), 1 - y - high * math.cos(turn)]
    return {"offset": offset, "rotation": turn, "scale": [wide, high]}
