"""What the panels edit.

Blender finds a class's properties in its `__annotations__`. They are assigned here as a dictionary,
because to a type checker a call is no annotation.
"""
# mypy: allow-subclassing-any

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty

Choices = tuple[tuple[str, str, str], ...]

AUTOMATIC = ("automatic", "Automatic", "As the object's name implies, or else the default")
CUSTOM = ("custom", "Custom", "A role of the game's own")
ROLES = (
    AUTOMATIC,
    ("solid", "Solid", "Blocks the ball"),
    ("spawn", "Spawn", "Where the ball starts"),
    ("goal", "Goal", "Ends the run with a win"),
    ("fallout", "Fall-out", "Ends the run with a loss"),
    ("collectable", "Collectable", "Adds its points to the score"),
    ("sensor", "Sensor", "Tells the game when a ball enters or leaves"),
    CUSTOM,
)
COLLIDERS = (
    AUTOMATIC,
    ("mesh", "Mesh", "The triangles as they are"),
    ("none", "None", "The ball passes through"),
    ("convex", "Convex", "The convex hull"),
    ("convex-parts", "Convex Parts", "A few convex parts that follow the shape"),
)
LOOPS = (
    AUTOMATIC,
    ("repeat", "Repeat", "Starts again from the first frame"),
    ("ping-pong", "Ping-Pong", "Plays forwards, then backwards"),
    ("once", "Once", "Stays at the last frame"),
)


def stored_as(key: str, default: Any) -> dict[str, Any]:
    """Keeps an option in the object's custom property, which the FBX carries to stagedb."""

    def get_value(self: Any) -> Any:
        try:
            return type(default)(self.id_data.get(key, default))
        except (TypeError, ValueError):
            return default

    def set_value(self: Any, value: Any) -> None:
        # A slider's 0.2 arrives as 0.200000003.
        self.id_data[key] = round(value, 6) if isinstance(value, float) else value

    return {"get": get_value, "set": set_value, "default": default, "options": set()}


def choice_stored_as(key: str, choices: Choices) -> dict[str, Any]:
    """Likewise for one of some words. The first choice stands for no property at all."""
    words = [choice[0] for choice in choices]

    def get_index(self: Any) -> int:
        word = str(self.id_data.get(key, words[0])).lower().replace("_", "-")
        if word in words:
            return words.index(word)
        return choices.index(CUSTOM) if CUSTOM in choices else 0

    def set_index(self: Any, index: int) -> None:
        if index == 0:
            self.id_data.pop(key, None)
        elif choices[index] != CUSTOM or get_index(self) != index:
            self.id_data[key] = words[index]

    return {"items": choices, "get": get_index, "set": set_index, "options": set()}


class ObjectSettings(bpy.types.PropertyGroup):
    __annotations__ = {
        "role": EnumProperty(name="Role", **choice_stored_as("role", ROLES)),
        "role_name": StringProperty(name="Role Name", **stored_as("role", "")),
        "collider": EnumProperty(name="Collider", **choice_stored_as("collider", COLLIDERS)),
        "loop": EnumProperty(name="Loop", **choice_stored_as("loop", LOOPS)),
        "friction": FloatProperty(
            name="Friction", description="The surface's grip: 0 is ice",
            min=0, soft_max=2, max=100, **stored_as("friction", 0.6),
        ),
        "restitution": FloatProperty(
            name="Restitution", description="The share of its speed that a bounce keeps",
            min=0, max=1, **stored_as("restitution", 0.3),
        ),
        "bumper": FloatProperty(
            name="Bumper", description="The speed that a touch adds, in metres a second",
            min=0, soft_max=30, max=10000, **stored_as("bumper", 0.0),
        ),
        "points": IntProperty(
            name="Points", description="What the collectable is worth", **stored_as("points", 1)
        ),
        "visible": BoolProperty(
            name="Visible", description="Off for a mesh that is only there to collide",
            **stored_as("visible", True),
        ),
    }


class StageSettings(bpy.types.PropertyGroup):
    __annotations__ = {
        "id": StringProperty(
            name="Id", description="What courses know the stage by. Left empty, a new stage gets "
            "one, which stays in its config",
        ),
        "title": StringProperty(name="Name"),
        "description": StringProperty(name="Description"),
        "authors": StringProperty(name="Authors", description="With commas between them"),
        "world": StringProperty(name="World"),
        "tags": StringProperty(name="Tags", description="With commas between them"),
        "difficulty": IntProperty(
            name="Difficulty", description="Higher is harder; -1 for none",
            min=-1, default=-1, options=set(),
        ),
        "time_limit": FloatProperty(
            name="Time Limit", description="Seconds; 0 for none", min=0, options=set()
        ),
        "folder": StringProperty(
            name="Folder", description="Where the stage goes. Left empty, beside the .blend file",
            subtype="DIR_PATH",
        ),
        "file_name": StringProperty(
            name="File Name", description="Left empty, the .blend file's name"
        ),
        "export_on_save": BoolProperty(name="Export on Every Save", options=set()),
    }


class ShownProblem(bpy.types.PropertyGroup):
    __annotations__ = {"severity": StringProperty(), "text": StringProperty()}


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__
    __annotations__ = {
        "executable": StringProperty(
            name="stagedb", description="The executable. Left empty, it is looked for on the PATH",
            subtype="FILE_PATH",
        ),
    }

    def draw(self, _context: Any) -> None:
        self.layout.prop(self, "executable")
