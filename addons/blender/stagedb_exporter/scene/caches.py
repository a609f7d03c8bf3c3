"""The files in which simulations and bakes keep their frames.

Blender finds them by their names, which no property of the scene holds. A file that is not there
yet matters as much as one that is, so each cache also says which names it would look for.
"""

import glob
import os
from dataclasses import dataclass
from typing import Any, Iterator

import bpy

from .materials import absolute_path

NOWHERE = os.path.join(os.devnull, "")


@dataclass(frozen=True)
class Cache:
    folder: str  # as the scene has it
    library: Any  # that `folder` starts from
    expected: list[str]  # within the folder
    pattern: str  # a glob for any others
    is_needed: bool  # Blender does not work it out again, or the designer saw a bake
    owner: Any
    detour: dict[str, Any]  # the owner's properties that make Blender look nowhere

    def files(self) -> Iterator[str]:
        folder = absolute_path(self.folder, self.library)
        yield from (os.path.join(folder, name) for name in self.expected)
        yield from sorted(glob.glob(os.path.join(glob.escape(folder), self.pattern)))

    def abandon(self) -> None:
        for name, value in self.detour.items():
            setattr(self.owner, name, value)


def _frames() -> range:
    scene = bpy.context.scene
    return range(scene.frame_start, max(scene.frame_end, scene.frame_start) + 2)


def _point_cache(block: Any, cache: Any) -> Iterator[Cache]:
    """Of particles, cloth, soft and rigid bodies, and dynamic paint. Frame 0 describes the rest."""
    if not (cache.use_disk_cache or cache.use_external):
        return
    library = block.library if cache.use_library_path else None
    home = os.path.basename(absolute_path(library.filepath, None) if library else bpy.data.filepath)
    folder = cache.filepath if cache.use_external else "//blendcache_" + home.removesuffix(".blend")
    name = cache.name or ("" if cache.use_external else block.name.encode().hex().upper())
    ending = f"_{cache.index:02}.bphys" if cache.index >= 0 else ".bphys"
    yield Cache(folder, library, [f"{name}_{frame:06}{ending}" for frame in (0, *_frames())],
                f"{glob.escape(name)}_*{ending}", cache.is_baked or cache.use_external,
                cache, {"filepath": NOWHERE, "use_external": True})


def _node_bakes(block: Any, modifier: Any) -> Iterator[Cache]:
    """Geometry Nodes' bakes, from 4.1 on. One that is packed has no files."""
    frames = [f"{frame:011.5f}".replace(".", "_") for frame in _frames()]
    expected = [name for frame in frames for name in (f"meta/{frame}.json", f"blobs/{frame}.blob")]
    for bake in getattr(modifier, "bakes", ()):
        owner, field = (bake, "directory") if bake.use_custom_path else (modifier, "bake_directory")
        if folder := getattr(owner, field, ""):
            yield Cache(folder if owner == bake else f"{folder}/{bake.bake_id}", block.library,
                        expected, "*/*", False, owner, {field: NOWHERE})


def _modifier_caches(block: Any, modifier: Any) -> Iterator[Cache]:
    """A mesh keeps the shape of its first frame, so only that counts of a sea or a liquid."""
    first = bpy.context.scene.frame_start
    if modifier.type in ("CLOTH", "SOFT_BODY"):
        yield from _point_cache(block, modifier.point_cache)
    elif modifier.type == "PARTICLE_SYSTEM":
        yield from _point_cache(block, modifier.particle_system.point_cache)
    elif modifier.type == "DYNAMIC_PAINT" and modifier.canvas_settings:
        for surface in modifier.canvas_settings.canvas_surfaces:
            yield from _point_cache(block, surface.point_cache)
    elif modifier.type == "NODES":
        yield from _node_bakes(block, modifier)
    elif modifier.type == "OCEAN" and modifier.is_cached:
        frame = min(max(first, modifier.frame_start), modifier.frame_end)
        yield Cache(modifier.filepath, block.library, [f"disp_{frame:04}.exr"], f"*_{frame:04}.exr",
                    True, modifier, {"filepath": NOWHERE})
    elif modifier.type == "FLUID" and modifier.fluid_type == "DOMAIN":
        domain = modifier.domain_settings
        frame = first - domain.cache_frame_offset
        expected = [f"config/config_{frame:04}.uni", f"mesh/fluid_mesh_{frame:04}.bobj.gz"]
        yield Cache(domain.cache_directory, block.library, expected, f"*/*_{frame:04}.*",
                    domain.domain_type == "LIQUID" and frame >= domain.cache_frame_start,
                    domain, {"cache_directory": NOWHERE})


def caches_of(blocks: list[Any]) -> Iterator[Cache]:
    scene = bpy.context.scene
    if scene.rigidbody_world:
        yield from _point_cache(scene, scene.rigidbody_world.point_cache)
    for block in blocks:
        for modifier in block.modifiers if isinstance(block, bpy.types.Object) else ():
            yield from _modifier_caches(block, modifier)
