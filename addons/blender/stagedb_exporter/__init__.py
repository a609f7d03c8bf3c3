"""Exports a scene as a stagedb stage, and shows what stagedb makes of it."""

import bpy

from . import operators, panels, settings

bl_info = {
    "name": "stagedb stage exporter",
    "description": "Export a stage and its config in one click, and see its problems",
    "version": (0, 2, 0),
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > Stage",
    "category": "Import-Export",
}

CLASSES = (
    settings.Preferences,
    settings.StageSettings,
    settings.ObjectSettings,
    settings.ShownProblem,
    operators.ExportStage,
    panels.StagePanel,
    panels.ProblemsPanel,
    panels.ObjectPanel,
)


def register() -> None:
    for kind in CLASSES:
        bpy.utils.register_class(kind)
    bpy.types.Scene.stagedb = bpy.props.PointerProperty(type=settings.StageSettings)
    bpy.types.Object.stagedb = bpy.props.PointerProperty(type=settings.ObjectSettings)
    bpy.types.WindowManager.stagedb_problems = bpy.props.CollectionProperty(
        type=settings.ShownProblem
    )
    bpy.types.TOPBAR_MT_file_export.append(panels.draw_export_entry)
    bpy.app.handlers.save_post.append(bpy.app.handlers.persistent(operators.export_after_save))


def unregister() -> None:
    bpy.app.handlers.save_post.remove(operators.export_after_save)
    bpy.types.TOPBAR_MT_file_export.remove(panels.draw_export_entry)
    del bpy.types.WindowManager.stagedb_problems
    del bpy.types.Object.stagedb
    del bpy.types.Scene.stagedb
    for kind in reversed(CLASSES):
        bpy.utils.unregister_class(kind)
