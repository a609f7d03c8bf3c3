"""Opens a stranger's .blend file, so that its scene reads only what stagedb knows of."""

import ctypes
import os
import struct
import sys
from typing import Any, Callable, Iterable, Iterator

import bpy

from .caches import caches_of
from .glb import StageError
from .materials import absolute_path
from .pieces import included_layers

# From a path to the real path of a file in the stage folder, which becomes a dependency, or else to
# "" and the end of a sentence, such as "is missing".
Ask = Callable[[str], tuple[str, str]]
MISSING = "is missing"

# None of these shapes a stage, or anything that they use.
BYSTANDERS = ("Scene", "World", "Brush", "Camera", "Light", "Speaker", "Sound", "Text", "Library")

# From linux/landlock.h.
CREATE_RULESET, ADD_RULE, RESTRICT_SELF, PATH_BENEATH = 444, 445, 446, 1
READ, ANY_ACCESS = 0b1100, (1 << 13) - 1
PR_SET_NO_NEW_PRIVS = 38


def confine(root: str) -> None:
    """Where the kernel has Landlock, this process can then write nothing, and read only the stage
    folder and Blender."""
    libc, long = ctypes.CDLL(None), ctypes.c_long
    rules = libc.syscall(long(CREATE_RULESET), struct.pack("Q", ANY_ACCESS), long(8), long(0))
    if rules < 0:
        return
    blender = [bpy.utils.resource_path("LOCAL"), bpy.utils.system_resource("DATAFILES")]
    for folder in filter(os.path.isdir, [root, *blender, *sys.path]):
        opened = os.open(folder, os.O_PATH)
        rule = struct.pack("=Qi", READ, opened)
        libc.syscall(long(ADD_RULE), long(rules), long(PATH_BENEATH), rule, long(0))
        os.close(opened)
    libc.prctl(PR_SET_NO_NEW_PRIVS, long(1), long(0), long(0), long(0))
    libc.syscall(long(RESTRICT_SELF), long(rules), long(0))


def check_version(subject: str, saved_by: tuple[int, ...]) -> None:
    """An older Blender drops what it does not know, or crashes on it."""
    if saved_by[:2] > bpy.app.version[:2]:
        raise StageError(
            "blender-too-old",
            f"Blender {bpy.app.version_string} is too old for {subject}, which needs Blender "
            f"{saved_by[0]}.{saved_by[1]}; install that, or name it in STAGEDB_BLENDER",
        )


def _load(path: str) -> None:
    try:
        bpy.ops.wm.open_mainfile(filepath=path, load_ui=False, use_scripts=False)
    except RuntimeError as error:
        # Blender also raises for a fault in a part of the file, once it has opened the rest.
        if not bpy.data.filepath:
            cause = str(error).strip().replace(path, "the file").removeprefix("Error: ")
            raise StageError("model-damaged", f"Blender cannot open it ({cause}); save or copy it "
                             "again") from error


def _used(*passed_over: str) -> list[Any]:
    """The data-blocks that the view layer draws on."""
    uses: dict[Any, list[Any]] = {}
    for block, users in bpy.data.user_map().items():
        for user in users:
            uses.setdefault(user, []).append(block)
    kinds = tuple(getattr(bpy.types, name) for name in (*BYSTANDERS, *passed_over))
    view_layer = bpy.context.view_layer
    found = {layer.collection for layer in included_layers(view_layer.layer_collection)}
    pending, walked = list(view_layer.objects), set()
    while pending:
        block = pending.pop()
        if block not in walked and not isinstance(block, kinds):
            walked.add(block)
            shown = block.data if getattr(block, "type", "") == "EMPTY" else None  # a reference
            pending += [each for each in uses.get(block, ()) if each != shown]
    return sorted(found | walked, key=lambda block: (block.name_full, block.bl_rna.identifier))


def _libraries(blocks: Iterable[Any]) -> list[Any]:
    """With those through which they are linked. A packed one is within the file."""
    found = set()
    for library in (block.library for block in blocks):
        while library is not None and library not in found:
            found.add(library)
            library = None if getattr(library, "is_archive", False) else library.parent
    return sorted((each for each in found
                   if not (each.packed_file or getattr(each, "is_archive", False))),
                  key=lambda library: str(library.filepath))


def _find_library(library: Any, ask: Ask) -> str:
    real_path, failure = ask(absolute_path(library.filepath, None))
    if failure:
        raise StageError("library-missing", f"the linked library '{library.filepath}' {failure}; "
                         "put it in the stage folder and link it from there, or pack it")
    return real_path


def _load_with_libraries(path: str, ask: Ask) -> None:
    """A library must be hashed before it is read, but is only known once it has been."""
    asked: set[str] = set()
    while True:
        _load(path)
        libraries = _libraries(_used()) if bpy.data.libraries else []
        for library in libraries:
            written, real_path = library.filepath, _find_library(library, ask)
            # stagedb finds a name in another letter case, as Windows does.
            if os.path.realpath(absolute_path(written, None)) != real_path:
                library.filepath = real_path
                library.reload()
        libraries = _libraries(_used()) if libraries else []
        real_paths = {_find_library(library, ask) for library in libraries}
        if real_paths <= asked:
            break
        asked |= real_paths
    for library in libraries:
        check_version(f"the library '{library.name}'", tuple(library.version))
    for block in _used() if libraries else ():
        if getattr(block, "is_missing", False):
            raise StageError("library-missing", f"'{block.name}' is no longer in the library "
                             f"'{block.library.name}'; link it again, or delete what uses it")


def _file_fields(block: Any) -> Iterator[tuple[Any, str]]:
    """The properties of a data-block that name a file which it reads."""
    if getattr(block, "filepath", "<builtin>") != "<builtin>":
        if not getattr(block, "packed_file", None) and getattr(block, "source", "") != "GENERATED":
            yield block, "filepath"
    for modifier in getattr(block, "modifiers", ()):
        if modifier.type == "MESH_CACHE" or getattr(modifier, "is_external", False):
            yield modifier, "filepath"
    for node in getattr(block, "nodes", ()):
        if node.bl_idname.startswith("GeometryNodeImport"):
            for link in node.inputs["Path"].links:  # a computed path cannot be vouched for
                block.links.remove(link)
            yield node.inputs["Path"], "default_value"


def _without(written: str, failure: str) -> str:
    return (f"'{written}' {failure}, so the stage goes without it; put it in the stage folder, or "
            "pack it")


def _check_files(blocks: list[Any], ask: Ask) -> Iterator[str]:
    """For the files that shape geometry. The materials' pictures are stagedb's to read."""
    for block in blocks:
        for owner, name in _file_fields(block):
            written = getattr(owner, name)
            if not os.path.basename(written):
                continue
            real_path, failure = ask(absolute_path(written, block.library))
            # Setting it also drops what Blender read while it opened the scene.
            setattr(owner, name, real_path)
            if failure:
                yield _without(written, failure)
            if failure and isinstance(block, bpy.types.VectorFont):
                block.filepath = "<builtin>"


def _check_caches(blocks: list[Any], ask: Ask) -> Iterator[str]:
    for cache in caches_of(blocks):
        failure = MISSING
        for _, answer in map(ask, cache.files()):
            failure = failure if answer == MISSING else answer
            if failure not in ("", MISSING):
                cache.abandon()
                break
        if failure and (cache.is_needed or failure != MISSING):
            yield _without(cache.folder, failure)


def open_file(path: str, ask: Ask) -> list[str]:
    """Gives the warnings."""
    _load_with_libraries(path, ask)
    blocks = _used("Material")
    has_files = any(True for block in blocks for _ in _file_fields(block))
    warnings = [*_check_files(blocks, ask), *_check_caches(blocks, ask)]
    for block in blocks:
        if isinstance(block, bpy.types.Object) and has_files:
            block.update_tag(refresh={"DATA"})
    return warnings
