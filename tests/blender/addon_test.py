"""The add-on, installed from its zip into a real Blender, from a scene to the catalog."""

import importlib
import json
import os
import subprocess
import sys
import tempfile
import tomllib
import unittest
from pathlib import Path
from typing import Any

import bpy

ADDON = "stagedb_exporter"
BUILD = Path(os.environ["STAGEDB_BUILD"])


def add_object(name: str, location: tuple[float, float, float], size: float = 0) -> Any:
    if size:
        bpy.ops.mesh.primitive_cube_add(size=size, location=location)
    else:
        bpy.ops.object.empty_add(location=location)
    bpy.context.object.name = name
    return bpy.context.object


def paint(target: Any, image: Any) -> None:
    material = bpy.data.materials.new("Sand")
    material.use_nodes = True
    tree = material.node_tree
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.image = image
    tree.links.new(texture.outputs[0], tree.nodes["Principled BSDF"].inputs["Base Color"])
    target.data.materials.append(material)


def shown_problems() -> list[tuple[str, str]]:
    return [(each.severity, each.text) for each in bpy.context.window_manager.stagedb_problems]


class ExportTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.project = Path(scratch.name)
        self.config = self.project / "Big Ramp.yaml"
        (self.project / "stagedb.yaml").write_text("target: unreal\n")
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.context.preferences.addons[ADDON].preferences.executable = str(BUILD / "stagedb")
        self.floor = add_object("Floor", (0, 0, -10), size=20)
        add_object("Here", (1, 2, 1)).stagedb.role = "spawn"
        add_object("There", (6, -4, 1), size=2).stagedb.role = "goal"
        self.stage = bpy.context.scene.stagedb
        bpy.ops.wm.save_as_mainfile(filepath=str(self.project / "Big Ramp.blend"))

    def stagedb(self, *words: str) -> Any:
        command = [str(BUILD / "stagedb"), "-C", str(self.project), *words, "--json"]
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)

    def export(self) -> Any:
        self.assertEqual(bpy.ops.stagedb.export_stage(), {"FINISHED"})
        self.assertEqual(shown_problems(), [])
        (listed,) = self.stagedb("list")
        return self.stagedb("show", listed["id"])

    def test_scene_reaches_the_catalog(self) -> None:
        self.stage.title = 'Act 1: "螺旋" #2'
        self.stage.tags = "fast, no"
        self.stage.difficulty = 0
        self.floor.stagedb.friction = 0.2
        self.floor.stagedb.role_name = "ice"
        stage = self.export()
        self.assertRegex(stage["id"], r"^big-ramp-[0-9a-f]{6}$")
        self.assertEqual(stage["name"], 'Act 1: "螺旋" #2')
        self.assertEqual((sorted(stage["tags"]), stage["difficulty"]), (["fast", "no"], 0))
        objects = {each["name"]: each for each in stage["objects"]}
        roles = {name: each["role"] for name, each in objects.items()}
        self.assertEqual(roles, {"Floor": "ice", "Here": "spawn", "There": "goal"})
        self.assertAlmostEqual(objects["Floor"]["properties"]["friction"], 0.2)
        self.assertEqual(objects["Here"]["world_matrix"],
                         [[1, 0, 0, 100], [0, 1, 0, -200], [0, 0, 1, 100], [0, 0, 0, 1]])
        self.assertEqual([path.name for path in self.project.glob(".*")], [".stagedb"])

    def test_mechanics_reach_the_stage(self) -> None:
        self.config.write_text("ball:\n  gravity: 2\n  push: 1\n")
        self.stage.ball = "radius: 0.25, tilt: 20"
        self.floor.data.materials.append(bpy.data.materials.new("Ice"))
        self.stage.materials = "Ice: {friction: 0}"
        self.floor.stagedb.conveyor = (0, 2, 0)
        button = add_object("Button", (3, 3, 1))
        button.stagedb.role = "sensor"
        button.stagedb.on_enter = "enable: Floor, after: 2"
        button.stagedb.enabled = False
        options = sys.modules[ADDON + ".options"]
        self.assertLessEqual({"on_enter", "force"}, set(options.names_for("sensor", False)))
        stage = self.export()
        self.assertEqual([stage["ball"][key] for key in ("radius", "tilt", "gravity")], [25, 20, 1])
        self.assertEqual(stage["surfaces"], [{"material": "Ice", "friction": 0}])
        self.assertEqual(stage["actions"], [{"object": "Button", "trigger": "on_enter",
                                             "action": "enable", "value": "Floor", "after": 2}])
        objects = {each["name"]: each for each in stage["objects"]}
        self.assertEqual(objects["Floor"]["conveyor"], [0, -200, 0])
        self.assertFalse(objects["Button"]["enabled"])

    def test_motion_is_one_take_with_its_loop(self) -> None:
        for name, x in (("Lift", 30), ("Other", 40)):
            lift = add_object(name, (x, 0, 0), size=2)
            lift.stagedb.loop = "ping-pong"
            lift.keyframe_insert("location", frame=1)
            lift.location.z = x / 10
            lift.keyframe_insert("location", frame=25)
        bpy.context.scene.frame_end = 25
        stage_id = self.export()["id"]
        for time, top in (("0", 100), ("1", 400), ("1.5", 250), ("2", 100)):
            hit = self.stagedb("trace", stage_id, "--from", "3000,0,900", "--to", "3000,0,-900",
                               "--time", time)
            self.assertAlmostEqual(hit["position"][2], top, delta=0.1)

    def test_exporting_again_keeps_the_id_and_the_gameplay(self) -> None:
        flag = add_object("Flag", (0, 0, 5))
        for frame in (1, 30):
            flag.location.x = frame
            flag.keyframe_insert("location", frame=frame)
        flag.stagedb.loop = "once"
        first = self.export()
        bpy.context.scene.frame_set(12)
        self.stage.title = "Renamed"
        second = self.export()
        self.assertEqual((second["id"], second["gameplay_hash"], second["name"]),
                         (first["id"], first["gameplay_hash"], "Renamed"))
        self.assertEqual(second["objects"], first["objects"])
        self.assertEqual(bpy.context.scene.frame_current, 12)

    def test_an_edit_in_progress_is_exported_in_the_scenes_unit(self) -> None:
        bpy.context.scene.unit_settings.scale_length = 0.5
        bpy.ops.object.select_all(action="DESELECT")
        bpy.context.view_layer.objects.active = self.floor
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.mesh.subdivide()
        stage = self.export()
        self.assertEqual(stage["triangle_count"], 48 + 12)
        self.assertEqual(stage["bounds"]["lower"], [-500, -500, -1000])
        self.assertEqual(self.floor.mode, "EDIT")

    def test_a_texture_from_outside_the_project_arrives(self) -> None:
        with tempfile.TemporaryDirectory() as elsewhere:
            image = bpy.data.images.new("sand", 4, 4)
            image.filepath_raw = str(Path(elsewhere, "sand.png"))
            image.save()
            paint(self.floor, image)
            self.export()
            stored = [path.read_bytes() for path in self.project.glob(".stagedb/**/*.png")]
            self.assertIn(Path(elsewhere, "sand.png").read_bytes(), stored)

    def test_edits_by_hand_stand_until_the_field_changes(self) -> None:
        self.stage.difficulty = 1
        self.stage.world = "desert"
        self.export()
        by_hand = "# Mind the gap.\nproperties:\n  music: dunes  # for now\n"
        self.config.write_text(
            self.config.read_text().replace("difficulty: 1", "difficulty: 7") + by_hand)
        self.stage.world = ""
        self.assertEqual(self.export()["difficulty"], 7)
        self.stage.difficulty = 2
        self.assertEqual(self.export()["difficulty"], 2)
        self.assertIn(by_hand, self.config.read_text())
        self.assertNotIn("desert", self.config.read_text())

    def test_config_is_found_in_any_spelling_and_encoding(self) -> None:
        config = self.project / "Big Ramp.YML"
        config.write_text("ID: café\r\nTime Limit: 5\r\n", encoding="utf-16")
        self.stage.time_limit = 30
        self.assertEqual(self.export()["id"], "café")
        self.assertIn("Time Limit: 30.0\r\n".encode(), config.read_bytes())
        self.assertFalse(self.config.exists())

    def test_a_folder_with_an_earlier_export_keeps_its_stages(self) -> None:
        (self.project / "Big Ramp.fbx").write_text("the earlier export")
        (self.project / "Big Ramp.fbx~").write_text("somebody's backup")
        self.config.write_text("model: Big Ramp.fbx  # ours\ntake: Scene\n")
        self.floor.keyframe_insert("location", frame=1)
        self.floor.location.x = 0.001
        self.floor.keyframe_insert("location", frame=9)
        (self.project / "more").mkdir()
        variant = self.project / "more/icy.yaml"
        variant.write_text("model: [{file: '../Big Ramp.fbx'}]\nname: Big Ramp.fbx\n")
        bpy.ops.stagedb.export_stage()
        self.assertEqual(shown_problems(), [])
        self.assertEqual([each["id"] for each in self.stagedb("list")], ["Big Ramp", "more/icy"])
        self.assertEqual(self.config.read_text(), "model: Big Ramp.glb  # ours\ntake: Scene\n")
        self.assertIn("name: Big Ramp.fbx", variant.read_text())
        self.assertEqual([path.read_text() for path in sorted(self.project.glob("*.fbx*"))],
                         ["somebody's backup", "the earlier export"])

    def test_another_programs_model_is_not_overwritten(self) -> None:
        (self.project / "Big Ramp.glb").write_text("for the renderer")
        self.assertEqual(self.export()["id"], "Big Ramp")
        self.assertEqual((self.project / "Big Ramp.glb~").read_text(), "for the renderer")

    def test_the_export_is_the_stage_that_the_blend_file_was(self) -> None:
        (self.project / "stagedb.yaml").unlink()
        (self.project / "stagedb.yml").write_text("formats: [blend]\n")
        cutter = add_object("Cutter", (5, 5, 0), size=2)
        self.floor.modifiers.new("Hole", "BOOLEAN").object = cutter
        cutter.hide_viewport = True
        self.floor["opens"] = bpy.data.objects["There"]
        self.floor.hide_set(True)
        lift = add_object("Lift", (30, 0, 0), size=2)
        for frame, height in ((1, 0), (25, 3), (49, 0)):
            lift.location.z = height
            lift.keyframe_insert("location", frame=frame)
        bpy.ops.wm.save_mainfile()
        self.stagedb("build")
        saved = self.stagedb("show", "Big Ramp")
        exported = self.export()
        self.assertEqual((exported["id"], exported["blob"]), ("Big Ramp", saved["blob"]))
        objects = {each["name"]: each for each in exported["objects"]}
        self.assertEqual(sorted(objects), ["Floor", "Here", "Lift", "There"])
        self.assertEqual(objects["Floor"]["properties"], {"opens": "There"})
        self.assertEqual(objects["Lift"]["duration"], 2)
        self.assertEqual((cutter.hide_viewport, self.floor.hide_get()), (True, True))

    def test_exporting_an_untouched_scene_changes_no_file(self) -> None:
        def stamps() -> list[tuple[str, int, int]]:
            return [(path.name, path.stat().st_ino, path.stat().st_mtime_ns)
                    for path in sorted(self.project.glob("Big Ramp.*"))]

        self.stage.title = "Ramp"
        bpy.ops.wm.save_mainfile()
        self.export()
        before = stamps()
        bpy.ops.wm.revert_mainfile()
        bpy.context.scene.frame_set(17)
        self.export()
        self.assertEqual(stamps(), before)

    def test_a_missing_image_is_told_under_its_own_path(self) -> None:
        image = bpy.data.images.new("sand", 4, 4)
        image.source, image.filepath = "FILE", "//../art/sand.png"
        paint(self.floor, image)
        bpy.ops.stagedb.export_stage()
        ((severity, text),) = shown_problems()
        self.assertEqual(severity, "warning")
        self.assertRegex(text, r"'//../art/sand.png' is missing.*texture-missing")

    def test_the_manifest_agrees_with_the_older_description(self) -> None:
        module = importlib.import_module(ADDON)
        folder = Path(str(module.__file__)).parent
        manifest = tomllib.loads((folder / "blender_manifest.toml").read_text())
        version = subprocess.check_output([BUILD / "stagedb", "--version"], text=True).split()[1]
        self.assertEqual((manifest["id"], manifest["name"]), (ADDON, module.bl_info["name"]))
        self.assertEqual(manifest["version"], version)
        self.assertEqual(".".join(map(str, module.bl_info["version"])), version)
        for line in (manifest["tagline"], manifest["permissions"]["files"]):
            self.assertRegex(line, r"^.{1,63}\w$")

    def test_saving_exports_when_asked_to(self) -> None:
        self.assertFalse(self.config.exists())
        self.stage.export_on_save = True
        self.stage.folder = "//world 1"
        bpy.ops.wm.save_mainfile()
        self.assertEqual(self.stagedb("list")[0]["path"], "world 1/Big Ramp.yaml")

    def test_only_this_stages_problems_are_shown(self) -> None:
        (self.project / "stagedb.yaml").unlink()
        (self.project / "other.fbx").write_text("not a model")
        self.config.write_text("id: ramp\ndificulty: 3\n")
        bpy.ops.stagedb.export_stage()
        self.assertEqual(shown_problems(), [(
            "error",
            "Big Ramp.yaml:2: unknown key 'dificulty'; did you mean 'difficulty'? [unknown-key]",
        )])
        self.assertFalse((self.project / ".stagedb").exists())

    def test_exports_without_stagedb(self) -> None:
        bpy.context.preferences.addons[ADDON].preferences.executable = str(self.project / "none")
        bpy.ops.stagedb.export_stage()
        self.assertIn("not checked", shown_problems()[0][1])
        self.assertEqual(self.stagedb("build")["imported"], 1)

    def test_a_config_that_cannot_be_edited_is_left_alone(self) -> None:
        self.config.write_text('{"id": "ramp"}')
        with self.assertRaisesRegex(RuntimeError, "cannot be updated safely"):
            bpy.ops.stagedb.export_stage()
        self.assertEqual(self.config.read_text(), '{"id": "ramp"}')

    def test_automatic_removes_the_property(self) -> None:
        self.floor.stagedb.collider = "convex-parts"
        self.assertEqual(self.floor["collider"], "convex-parts")
        self.floor.stagedb.collider = "automatic"
        self.assertNotIn("collider", self.floor)


class ConfigTextTest(unittest.TestCase):
    def parse(self, text: str) -> Any:
        return importlib.import_module(ADDON + ".config_text").ConfigText(text)

    def test_setting_a_key_changes_nothing_else(self) -> None:
        for before, after in (
            ("", "name: NEW\n"),
            ("a: 1", "a: 1\nname: NEW\n"),
            ("---\na: 1\n...\n", "---\na: 1\nname: NEW\n...\n"),
            ("name: 'a # b' # why\n\n# next\na: 1\n", "name: NEW  # why\n\n# next\na: 1\n"),
            ("name: Sam's # why\n", "name: NEW  # why\n"),
            ("name: |\n  # text\n\n  more\na: 1\n", "name: NEW\na: 1\n"),
            ("name:\n- a # one\n- b\na:\n  name: x\n", "name: NEW  # one\na:\n  name: x\n"),
            ("name: &title old\nworld: *title\n", "name: &title NEW\nworld: *title\n"),
            ("name: {en: 'a, b', ja: 塔}\n", "name: {en: NEW, ja: 塔}\n"),
            ("name:\n  en: >\n    old\n  ja: 塔\n", "name:\n  en: NEW\n  ja: 塔\n"),
            ("name: # all\n  en: old # one\n  ja: 塔\n", "name: # all\n  en: NEW  # one\n  ja: 塔\n"),
        ):
            with self.subTest(before):
                config = self.parse(before)
                config.set("name", "NEW")
                self.assertEqual(str(config), after)

    def test_removing_a_key_keeps_comments_and_translations(self) -> None:
        config = self.parse("world: a # why\n\nname: {en: a, ja: b}\ntags: [a]\n# end\n")
        for key in ("world", "name", "tags"):
            config.remove(key)
        self.assertEqual(str(config), "# why\n\nname: {en: a, ja: b}\n# end\n")


def main() -> None:
    bpy.ops.preferences.addon_install(filepath=str(BUILD / "stagedb-blender.zip"))
    # Turned off and on again, it must not export twice or leave anything behind.
    for operator in ("addon_enable", "addon_disable", "addon_enable"):
        assert getattr(bpy.ops.preferences, operator)(module=ADDON) == {"FINISHED"}
    unittest.defaultTestLoader.testNamePatterns = [f"*{os.environ.get('ONLY', '')}*"]
    tests = unittest.defaultTestLoader.loadTestsFromModule(sys.modules[__name__])
    if not unittest.TextTestRunner().run(tests).wasSuccessful():
        sys.exit(1)


if __name__ == "__main__":
    main()
