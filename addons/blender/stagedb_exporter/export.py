"""Writes a scene's model and its config."""

import os
import re
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, Iterator, Optional

import bpy

from . import metadata
from .check import Problem, project_of, settings_of
from .config_text import ConfigText, LayoutError, decode, format_value
from .scene.glb import EXTENSION, StageError
from .scene.stage import read_scene

CONFIG_SUFFIXES = (".yaml", ".yml")
# A text in quotes, or a plain one up to whatever can end it in YAML.
FBX_PATH = re.compile(
    r"""(?<=["'])[^"\n]+?\.fbx(?=["'])|[^\s"'\[{,:-][^\n\[{,:]*?\.fbx(?=\s*(?:[,\]}#]|$))""",
    re.IGNORECASE | re.MULTILINE,
)


class ExportError(Exception):
    """Says what is wrong and then the cure."""


@dataclass(frozen=True)
class StageFiles:
    model: Path
    config: Path
    fbx: Optional[Path]  # an earlier export, whose place the model takes


def stage_files(stage: Any) -> StageFiles:
    folder = stage.folder or "//"
    name = re.sub(r"\.(fbx|glb)$", "", stage.file_name.strip()) or Path(bpy.data.filepath).stem
    if not name or (folder.startswith("//") and not bpy.data.filepath):
        raise ExportError("save the .blend file first, or give the stage a folder and a file name")
    model = Path(os.path.abspath(bpy.path.abspath(folder)), name + ".glb")
    siblings = sorted(model.parent.iterdir()) if model.parent.is_dir() else []

    def namesake(*suffixes: str) -> Optional[Path]:
        return next((path for path in siblings
                     if path.stem == model.stem and path.suffix.lower() in suffixes), None)

    config = namesake(*CONFIG_SUFFIXES) or model.with_suffix(".yaml")
    return StageFiles(model, config, namesake(".fbx"))


def _is_stage_already(files: StageFiles, config: ConfigText) -> bool:
    """Then it is known by its path, and courses may rely on that."""
    if files.model.exists() or files.fbx or config.written("model"):
        return True
    project = project_of(files.model.parent)
    if project is None or not files.model.with_suffix(".blend").exists():
        return False
    try:
        settings = ConfigText(decode(settings_of(project).read_bytes()))
    except (OSError, LayoutError, UnicodeDecodeError):
        return False
    return "blend" in settings.written("formats").lower()


def _updated_config(stage: Any, files: StageFiles) -> dict[Path, str]:
    """Empty if the file is right as it is."""
    try:
        old = decode(files.config.read_bytes()) if files.config.exists() else None
        config = ConfigText(_without_fbx(old or "", files.config, files.fbx))
    except (LayoutError, UnicodeDecodeError) as error:
        raise ExportError(
            f"{files.config.name} cannot be updated safely, as {error}; save it as plain YAML, "
            "in UTF-8"
        ) from error
    fields = metadata.fields_of(stage)
    if fields["id"] is None and not config.written("id") and not _is_stage_already(files, config):
        config.set("id", format_value(metadata.new_id(files.model.stem)))
    metadata.merge(config, fields)
    return {files.config: str(config)} if str(config) != old else {}


def _without_fbx(text: str, config: Path, fbx: Optional[Path]) -> str:
    """A config's text, naming the new model wherever it named the old."""
    def rename(match: "re.Match[str]") -> str:
        named = os.path.normpath(config.parent / match[0].replace("\\", "/"))
        return match[0][:-len("fbx")] + "glb" if named.lower() == str(fbx).lower() else match[0]

    return FBX_PATH.sub(rename, text) if fbx else text


def _configs_naming_fbx(files: StageFiles) -> Iterator[tuple[Path, str]]:
    """Other stages can be made of this one's model."""
    top = project_of(files.model.parent) or files.model.parent
    for folder, folders, names in os.walk(top) if files.fbx else ():
        folders[:] = [name for name in folders if not name.startswith(".")]
        for path in (Path(folder, name) for name in names):
            try:
                old = decode(path.read_bytes()) if path.suffix.lower() in CONFIG_SUFFIXES else ""
            except (OSError, UnicodeDecodeError):
                continue
            if (new := _without_fbx(old, path, files.fbx)) != old:
                yield path, new


def _aside(path: Path) -> Path:
    """A hidden name, which stagedb passes over."""
    return path.with_name(f".{os.getpid()}.{path.name}")


def _keep_as_backup(path: Path) -> None:
    """Under a name that stagedb passes over, and that no other file has."""
    names = (path.with_name(path.name + "~" * length) for length in count(1))
    path.rename(next(name for name in names if not name.exists()))


def export_stage(stage: Any) -> tuple[StageFiles, list[Problem]]:
    """All files are complete before any is renamed, so a watcher sees them as one change."""
    files = stage_files(stage)
    configs = {**dict(_configs_naming_fbx(files)), **_updated_config(stage, files)}
    changes = {path: text.encode() for path, text in configs.items()}
    try:
        # stagedb follows no path out of the stage folder, so every picture is embedded.
        document = read_scene(name_picture=lambda _path: None)
        model = bytes(document)
    except StageError as error:
        raise ExportError(str(error)) from error
    old_model = files.model.read_bytes() if files.model.exists() else None
    if model != old_model:
        changes[files.model] = model
    files.model.parent.mkdir(parents=True, exist_ok=True)
    try:
        for path, data in changes.items():
            _aside(path).write_bytes(data)
        if old_model is not None and EXTENSION.encode() not in old_model:
            _keep_as_backup(files.model)
        for path in changes:
            _aside(path).replace(path)
        if files.fbx:
            _keep_as_backup(files.fbx)
    finally:
        for path in changes:
            _aside(path).unlink(missing_ok=True)
    return files, [Problem("warning", message) for _, message in document.warnings]
