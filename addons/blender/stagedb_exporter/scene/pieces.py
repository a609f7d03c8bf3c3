"""The objects and instances that a view layer shows, as a tree."""

import math
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any, Iterator, Optional

import bpy

from .glb import Record, StageError, extras_of, name_of, plain
from .meshes import Meshes

UNUSED_ID = 2**31 - 1  # pads a persistent_id

# An instance has no name, so it is known by its instancer, its persistent_id and its source. A real
# object is its own instancer, with no id.
Key = tuple[Any, tuple[int, ...], Any]


@dataclass(frozen=True)
class Limits:
    objects: float = math.inf
    triangles: float = math.inf


@dataclass(eq=False)
class Piece:
    """A real object, or one instance."""

    key: Key
    world: Any
    is_spare: bool  # out of the stage, unless its name or options make it a collider or a sensor
    holder: Optional["Piece"] = None  # what instances it
    parent: Optional["Piece"] = None
    mesh: Optional[int] = None
    mesh_key: Optional[Key] = None  # a curve's or a text's mesh is listed as an instance of it
    properties: Record = field(default_factory=dict)
    warning: str = ""

    @property
    def source(self) -> Any:
        return self.key[2]

    @property
    def name(self) -> str:
        """As Blender's FBX export has it, so that a config suits either."""
        instancer, ids, source = self.key
        if not ids:
            return name_of(source)
        return f"{name_of(instancer)}|{name_of(source)}|Dupli|{'.'.join(map(str, ids))}"


def key_of(instance: Any) -> Key:
    source = instance.object.original
    if not instance.is_instance:
        return source, (), source
    ids = tuple(instance.persistent_id)
    return instance.parent.original, ids[:(*ids, UNUSED_ID).index(UNUSED_ID)], source


def _says_noimp(name: str) -> bool:
    """Godot's suffix, as importer/convert/naming.c reads it."""
    stem = name.lower().strip().rstrip("0123456789")
    stem = stem[:-1] if stem.endswith(tuple("._- ")) else stem
    return stem.endswith(("-noimp", "_noimp", "$noimp"))


def included_layers(layer: Any) -> Iterator[Any]:
    """Those that are not excluded. An excluded one's children can be included again."""
    if not layer.exclude:
        yield layer
    for child in layer.children:
        yield from included_layers(child)


def change(undo: ExitStack, owner: Any, name: str, value: Any) -> bool:
    """Sets a property until `undo` closes, and tells whether that changed it."""
    old = getattr(owner, name)
    if old != value:
        setattr(owner, name, value)
        undo.callback(setattr, owner, name, old)
    return bool(old != value)


def open_eyes(view_layer: Any, undo: ExitStack) -> None:
    for layer in included_layers(view_layer.layer_collection):
        change(undo, layer, "hide_viewport", False)
    for hidden in [each for each in view_layer.objects if each.hide_get(view_layer=view_layer)]:
        hidden.hide_set(False, view_layer=view_layer)
        undo.callback(hidden.hide_set, True, view_layer=view_layer)


def enable_all(view_layer: Any, undo: ExitStack) -> bool:
    """Within instanced collections too. Tells whether anything was disabled."""
    objects = list(view_layer.objects)
    layers = included_layers(view_layer.layer_collection)
    collections = dict.fromkeys(layer.collection for layer in layers)
    instanced = set()
    for each in objects:  # which grows
        if each.instance_collection and each.instance_collection not in instanced:
            instanced.add(each.instance_collection)
            objects += each.instance_collection.all_objects
    for collection in instanced:
        collections.update(dict.fromkeys([collection, *collection.children_recursive]))
    return any([change(undo, each, "hide_viewport", False) for each in (*collections, *objects)])


def _left_out_by_collection() -> dict[Any, set[Any]]:
    """For each scene's or instanced collection, its objects that are only in -noimp ones."""
    def wanted(collection: Any) -> set[Any]:
        children = [child for child in collection.children if not _says_noimp(child.name)]
        return set(collection.objects).union(*map(wanted, children))

    if not any(_says_noimp(each.name) for each in bpy.data.collections):
        return {}
    tops = [bpy.context.scene.collection, *bpy.data.collections]
    return {top: set(top.all_objects) - wanted(top) for top in tops}


def _properties_of(source: Any) -> Record:
    """Its own, and those of its data."""
    owners = [source.data, source] if source.data and source.type != "EMPTY" else [source]
    return extras_of(*owners)


class Tree:
    """Gathers the pieces. A parent comes before its children."""

    def __init__(self, meshes: Meshes, limits: Limits) -> None:
        self.pieces: dict[Key, Piece] = {}
        self._meshes = meshes
        self._limits = limits
        self._triangles = 0
        self._left_out = _left_out_by_collection()
        self._seen: set[Key] = set()
        self._placed: dict[tuple[Any, tuple[int, ...]], Piece] = {}  # by instancer and id
        self._members: dict[tuple[Optional[Piece], Any], Piece] = {}  # by holder and source

    def gather(self, depsgraph: Any, are_spare: bool) -> list[Piece]:
        """Adds what was not there the last time, and gives it."""
        found: list[Piece] = []
        made: dict[Any, int] = {}
        for instance in depsgraph.object_instances:
            key = key_of(instance)
            if key[1] and (key[0], (), key[0]) not in self._seen:
                world = instance.parent.matrix_world.copy()
                self._add(Piece((key[0], (), key[0]), world, are_spare), found)
            if key in self._seen:
                continue
            shown = instance.object
            is_outline = shown.type != "EMPTY" and shown.display_type in ("WIRE", "BOUNDS")
            if instance.is_instance and instance.parent.display_type in ("WIRE", "BOUNDS"):
                is_outline = True
            piece = Piece(key, instance.matrix_world.copy(), are_spare or is_outline)
            if self._add(piece, found) and shown.type == "MESH" and instance.show_self:
                self._add_mesh(piece, shown, made)
        # The order of evaluation is not the same for every save of a scene.
        found.sort(key=lambda piece: (name_of(piece.key[0]), piece.key[1][::-1], piece.name))
        return self._connect(found)

    def _add(self, piece: Piece, found: list[Piece]) -> bool:
        self._seen.add(piece.key)
        if self._is_left_out(piece.key[0], bpy.context.scene.collection):
            return False
        found.append(piece)
        self._check(len(self.pieces) + len(found), self._limits.objects, "objects")
        return True

    def _is_left_out(self, source: Any, collection: Any) -> bool:
        if source in self._left_out.get(collection, ()):
            return True
        while source is not None and not _says_noimp(source.name):
            source = source.parent
        return source is not None

    @staticmethod
    def _check(amount: int, limit: float, what: str) -> None:
        if amount > limit:
            raise StageError("model-too-large", f"the stage has more than the limit of {limit} "
                             f"{what}; simplify it, or raise the limit in stagedb.yaml")

    def _add_mesh(self, piece: Piece, shown: Any, made: dict[Any, int]) -> None:
        """An instance's data lasts only for its turn of the loop."""
        mesh = shown.data
        triangles = len(mesh.loops) - 2 * len(mesh.polygons)
        piece.mesh_key = piece.key
        if triangles == 0:
            return
        self._triangles += 0 if piece.is_spare else triangles
        self._check(self._triangles, self._limits.triangles, "triangles")
        materials = tuple(slot.material and slot.material.original for slot in shown.material_slots)
        likeness = (mesh.as_pointer(), materials)
        if likeness not in made:
            made[likeness] = self._meshes.add(piece.name, mesh, materials)
        piece.mesh = made[likeness]

    def _connect(self, found: list[Piece]) -> list[Piece]:
        kept = [piece for piece in found if self._find_holder(piece)]
        for piece in kept:
            self._find_parent(piece)
            self._hand_down(piece)
        self._settle_roles(kept)
        added: dict[Piece, None] = {}
        for piece in kept:
            line = []
            above: Optional[Piece] = piece
            while above is not None and above.key not in self.pieces:
                self.pieces[above.key] = above
                line.append(above)
                above = above.parent
            added.update(dict.fromkeys(reversed(line)))
        return list(added)

    def _find_holder(self, piece: Piece) -> bool:
        """False if it is no piece of its own."""
        instancer, ids, source = piece.key
        outer = ((instancer, ids[start:]) for start in range(1, len(ids) + 1))
        holder = piece.holder = next((self._placed[at] for at in outer if at in self._placed), None)
        if holder and holder.source == source and source.type != "MESH" and holder.mesh is None \
                and piece.mesh is not None and piece.world == holder.world:
            holder.mesh, holder.mesh_key = piece.mesh, piece.key
            return False
        self._placed[instancer, ids] = piece
        if holder and (self._members.get((holder.holder, holder.source)) is None
                       or self._is_left_out(source, holder.source.instance_collection)):
            return False
        self._members.setdefault((holder, source), piece)
        return True

    def _find_parent(self, piece: Piece) -> None:
        """The nearest above it that is surely in the stage."""
        above = piece.source.parent if _is_placed_as_itself(piece) else None
        while above is not None and piece.parent is None:
            relative = self._members.get((piece.holder, above))
            piece.parent = relative if relative and not relative.is_spare else None
            above = above.parent
        holder = piece.holder
        while holder is not None and piece.parent is None:
            piece.parent = None if holder.is_spare else holder
            holder = holder.holder

    def _hand_down(self, piece: Piece) -> None:
        """An instancer's properties are meant for its contents, and win over theirs."""
        piece.properties = _properties_of(piece.source)
        if piece.holder is None:
            return
        for name, value in piece.source.items():
            if isinstance(value, bpy.types.Object) and (piece.holder, value) in self._members:
                piece.properties[name] = self._members[piece.holder, value].name
        if piece.holder.source.type == "EMPTY":
            piece.properties.update(piece.holder.properties)
        else:  # a floor's properties are its own, and only defaults for what it scatters
            piece.properties = {**piece.holder.properties, **piece.properties}

    @staticmethod
    def _settle_roles(pieces: list[Piece]) -> None:
        """A role that was handed down is for meshes, or each empty would be a goal of its own. An
        instancer that is a spawn stays the one spawn, and its contents only show where it is."""
        holders: set[Piece] = set()
        for piece in pieces:
            holder = piece.holder if piece.mesh is not None else None
            while holder is not None and holder not in holders:
                holders.add(holder)
                holder = holder.holder
        handed = {piece: _roles(piece.holder.properties) for piece in pieces if piece.holder}
        for piece in pieces:
            for name, role in _roles(piece.properties).items():
                is_handed, is_spawn = name in handed.get(piece, ()), role == "spawn"
                if is_spawn and is_handed:
                    piece.properties["collider"] = "none"
                is_bare = piece.mesh is None and (is_handed or piece in holders)
                if is_handed if is_spawn else is_bare:
                    own = piece.source.get(name) if piece not in holders else None
                    del piece.properties[name]
                    piece.properties.update({name: plain(own)} if own else {})


def _roles(properties: Record) -> dict[str, str]:
    return {name: str(value).lower() for name, value in properties.items()
            if name.lower() in ("role", "stagedb_role")}


def _is_placed_as_itself(piece: Piece) -> bool:
    """Whether it is a real object or a member of an instanced collection, and not scattered."""
    return piece.holder is None or piece.holder.source.instance_type == "COLLECTION"


def follows_parent_plainly(piece: Piece) -> bool:
    """Whether its own position, rotation and scale alone say where it is within its parent."""
    source, parent = piece.source, piece.parent
    return bool(
        parent is not None and _is_placed_as_itself(piece) and parent.holder is piece.holder
        and source.parent == parent.source and source.parent_type == "OBJECT"
        and source.parent.type != "CURVE" and not source.constraints and not source.rigid_body
    )
