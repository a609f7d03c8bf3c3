"""Saves scenes, and compares the stages that stagedb makes of the files with Blender's own view.

Runs inside Blender. Most tests share one daemon, whose warm Blender makes each a matter of moments.
"""

import gzip
import json
import math
import os
import select
import shutil
import signal
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector

STAGEDB = str(Path(os.environ["STAGEDB_BUILD"], "stagedb"))
SETTINGS = "target: blender\nformats: [blend]\nignore: [kit/]\n"
SETTINGS += "silence: [spawn-missing, goal-missing]\n"
PATIENCE_SECONDS = 60


def add(name: str, at: Any = (0, 0, 0), into: Any = None, empty: bool = False,
        **fields: Any) -> Any:
    """Adds a lopsided tetrahedron, which shows any wrong turn or mirror."""
    mesh = None if empty else bpy.data.meshes.new(name)
    if mesh:
        mesh.from_pydata([(0, 0, 0), (2, 0, 0), (0, 1, 0), (0.2, 0.3, 0.6)], [],
                         [(0, 2, 1), (0, 1, 3), (1, 2, 3), (2, 0, 3)])
    added = bpy.data.objects.new(name, mesh)
    (into or bpy.context.scene.collection).objects.link(added)
    for field, value in {"location": at, **fields}.items():
        setattr(added, field, value)
    return added


def add_collection(name: str, in_scene: bool = True) -> Any:
    collection = bpy.data.collections.new(name)
    if in_scene:
        bpy.context.scene.collection.children.link(collection)
    return collection


def add_instance(name: str, collection: Any, at: Any = (0, 0, 0), **fields: Any) -> Any:
    return add(name, at, empty=True, instance_type="COLLECTION", instance_collection=collection,
               **fields)


def key(target: Any, path: str, values: dict[int, float], interpolation: str = "BEZIER") -> Any:
    """Keys the Z of a location, rotation or scale, and gives the curve."""
    for frame, value in values.items():
        getattr(target, path)[2] = value
        target.keyframe_insert(path, index=2, frame=frame)
    curve = target.animation_data.action.fcurves.find(path, index=2)
    for point in curve.keyframe_points:
        point.interpolation = interpolation
    return curve


def drive(target: Any, path: str, expression: str) -> None:
    target.driver_add(path, 2).driver.expression = expression


def save_picture(path: Path, shade: float) -> Any:
    path.parent.mkdir(parents=True, exist_ok=True)
    image = bpy.data.images.new(path.stem, 2, 2)
    image.pixels = [shade, shade, shade, 1] * 4
    image.filepath_raw = str(path)
    image.save()
    return image


def paint(target: Any, **images: Any) -> Any:
    material = bpy.data.materials.new(target.name)
    material.use_nodes = True
    tree = material.node_tree
    for name, image in images.items():
        texture = tree.nodes.new("ShaderNodeTexImage")
        texture.image = image
        socket = tree.nodes["Principled BSDF"].inputs[name.replace("_", " ").title()]
        tree.links.new(texture.outputs[0], socket)
    target.data.materials.append(material)
    return material


def shown_points(frame: float) -> list[Vector]:
    scene = bpy.context.scene
    scene.frame_set(int(frame), subframe=frame % 1)
    return [scene.unit_settings.scale_length * (each.matrix_world @ vertex.co)
            for each in bpy.context.evaluated_depsgraph_get().object_instances
            if each.object.type == "MESH" for vertex in each.object.data.vertices]


class Case(unittest.TestCase):
    project: Path
    environment: dict[str, str] = {}

    def setUp(self) -> None:
        bpy.ops.wm.read_homefile(use_empty=True)
        self.name = self.id().rpartition(".test_")[2]
        self.path = self.project / f"{self.name}.blend"

    def write(self, path: Any = None, **options: Any) -> None:
        Path(path or self.path).parent.mkdir(exist_ok=True)
        bpy.ops.wm.save_as_mainfile(filepath=str(path or self.path), **options)

    def stagedb(self, *words: Any) -> Any:
        command = [STAGEDB, "-C", str(self.project), *map(str, words)]
        command += [] if words[0] == "export" else ["--json"]
        run = subprocess.run(command, capture_output=True, env={**os.environ, **self.environment})
        self.assertIn(run.returncode, (0, 1), run.stderr)
        return json.loads(run.stdout or "null")

    def show(self) -> Any:
        return self.stagedb("show", self.name)

    def objects(self) -> dict[str, Any]:
        return {each["name"]: each for each in self.show()["objects"]}


class WatchedTest(Case):
    outside: Path
    daemon: Any

    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.outside = Path(scratch.name)
        cls.project = cls.outside / "stages"
        cls.project.mkdir()
        (cls.project / "stagedb.yaml").write_text(SETTINGS)
        cls.daemon = subprocess.Popen([STAGEDB, "watch", "--json", cls.project],
                                      stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0)
        cls.addClassCleanup(cls.daemon.communicate)
        cls.addClassCleanup(cls.daemon.terminate)
        assert cls.daemon.stdout and b"ready" in cls.daemon.stdout.readline()

    def hear(self, *kinds: str) -> str:
        """Waits for this stage's next event, and gives its problems."""
        while select.select([self.daemon.stdout], [], [], PATIENCE_SECONDS)[0]:
            event = json.loads(self.daemon.stdout.readline())
            if event.get("id") == self.name:
                self.assertIn(event["event"], kinds or ("added", "updated"), event)
                return "\n".join(f"{each['message']} [{each['code']}]"
                                 for each in self.stagedb("status")["diagnostics"]
                                 if Path(each["file"]).stem == self.name)
        self.fail("the daemon said nothing")

    def save(self, *kinds: str, **options: Any) -> str:
        self.write(**options)
        return self.hear(*kinds)

    def assert_as_shown(self, *frames: float, tolerance: float = 0.002) -> None:
        scene, exported = bpy.context.scene, self.outside / "posed.obj"
        for frame in frames:
            time = (frame - scene.frame_start) * scene.render.fps_base / scene.render.fps
            self.stagedb("export", self.name, "-o", exported, "--time", time)
            lines = [line.split() for line in exported.read_text().splitlines()]
            ours = [Vector(map(float, line[1:4])) for line in lines if line[:1] == ["v"]]
            theirs = shown_points(frame)
            for some, others in ((ours, theirs), (theirs, ours)):
                gap = max(min((point - other).length for other in others) for point in some)
                self.assertLess(gap, tolerance, f"at frame {frame}")

    def frames_of_loops(self) -> dict[str, float]:
        return {name: round(each["duration"] * 24, 2) for name, each in self.objects().items()}

    def exported(self) -> Any:
        self.stagedb("export", self.name, "-o", self.outside / "stage.glb")
        data = (self.outside / "stage.glb").read_bytes()
        return json.loads(data[20:20 + struct.unpack_from("<I", data, 12)[0]])

    def blenders(self) -> list[int]:
        def children(process: int) -> list[int]:
            lists = Path(f"/proc/{process}/task").glob("*/children")
            return [int(word) for each in lists for word in each.read_text().split()]

        return [each for importer in children(self.daemon.pid) for each in children(importer)
                if Path(f"/proc/{each}/comm").read_text().startswith("blender")]

    def test_constraints_drivers_and_shear_move_as_shown(self) -> None:
        bpy.context.scene.render.fps, bpy.context.scene.render.fps_base = 30, 1.001
        bpy.context.scene.unit_settings.scale_length = 0.5
        motor = add("Motor", (1, 2, 3), scale=(3, 1, -1))
        drive(motor, "rotation_euler", "frame / 7")
        arm = add("Arm", (2, 0, 0), parent=motor)
        key(arm, "rotation_euler", {1: 0, 250: 5})
        stretched = add("Stretched", (9, 9, 0), scale=(4, 1, 1))
        sheared = add("Sheared", parent=stretched)
        sheared.matrix_parent_inverse = stretched.matrix_basis.inverted()
        key(sheared, "rotation_euler", {1: 0, 250: 3})
        add("Gear", (-5, 0, 0)).constraints.new("COPY_ROTATION").target = stretched
        add("Rider", (0, 5, 0)).constraints.new("CHILD_OF").target = arm
        key(add("Shrinking", (0, -9, 0)), "scale", {1: 1, 101: -1, 250: 1}, "LINEAR")
        self.save()
        self.assert_as_shown(1, 51, 130, 249)

    def test_instances_of_every_kind_are_there_and_move(self) -> None:
        inner, outer = add_collection("Inner", False), add_collection("Outer", False)
        inner.instance_offset = (1, 0, 2)
        hub = add("Hub", (1, 1, 0), inner)
        key(hub, "location", {1: 0, 21: 2, 41: 0}).modifiers.new("CYCLES")
        drive(add("Blade", (0, 1, 0), inner, parent=hub), "rotation_euler", "frame / 5")
        add_instance("Nested", inner, (0, 0, 4), into=outer, rotation_euler=(1, 0, 0))
        key(add_instance("Mill", outer, (10, 0, 0)), "location", {1: 0, 250: 9})
        add_instance("Still", inner, (-10, 0, 0))
        floor = add("Floor", (0, 20, 0), scale=(3, 3, 3))
        tree = floor.modifiers.new("Posts", "NODES").node_group = \
            bpy.data.node_groups.new("Posts", "GeometryNodeTree")
        tree.inputs.new("NodeSocketGeometry", "In")
        tree.outputs.new("NodeSocketGeometry", "Out")
        start, cube, scatter, end = map(tree.nodes.new, (
            "NodeGroupInput", "GeometryNodeMeshCube", "GeometryNodeInstanceOnPoints",
            "NodeGroupOutput"))
        tree.links.new(start.outputs[0], scatter.inputs["Points"])
        tree.links.new(cube.outputs[0], scatter.inputs["Instance"])
        tree.links.new(scatter.outputs[0], end.inputs[0])
        bpy.ops.curve.primitive_bezier_curve_add(location=(0, -9, 0))
        bpy.context.object.data.bevel_depth = 0.1
        bpy.context.object.data.resolution_u = 2
        inner.objects.link(bpy.context.object)
        self.save()
        self.assert_as_shown(1, 30, 200, tolerance=0.01)
        objects = self.objects()
        self.assertEqual([each["triangle_count"] for name, each in objects.items()
                          if "BezierCurve" in name], [48] * 3)
        self.assertEqual(self.frames_of_loops()["Still|Hub|Dupli|0"], 40)

    def test_each_object_loops_over_its_own_motion(self) -> None:
        key(add("Platform"), "location", {1: 0, 25: 3, 49: 0})
        key(add("FromZero"), "location", {0: 0, 24: 3, 48: 0})
        key(add("Resting"), "location", {11: 0, 21: 3, 31: 0, 61: 0})
        key(add("Long"), "location", {1: 0, 151: 3, 301: 0})
        key(add("Cycle"), "location", {5: 0, 15: 3, 35: 0}).modifiers.new("CYCLES")
        third = key(add("Thirds"), "rotation_euler", {1: 0, 11: math.tau / 3}, "LINEAR")
        third.modifiers.new("CYCLES").mode_after = "REPEAT_OFFSET"
        key(add("Endless"), "rotation_euler", {1: 0, 11: 1}, "LINEAR").extrapolation = "LINEAR"
        drive(add("Sine"), "location", "sin(frame / 10)")
        drive(add("Cosine"), "location", "cos((frame - 1) / 10)")
        drive(add("Slow"), "rotation_euler", "frame / 100")
        drive(add("Rising"), "location", "frame / 100")
        add("Follower").constraints.new("COPY_LOCATION").target = bpy.data.objects["Platform"]
        add("Passenger", (300, 0, 0), parent=bpy.data.objects["Thirds"])
        self.assertRegex(self.save(), r"^'Rising' jumps[^\n]*$")
        self.assertEqual(self.frames_of_loops(), {
            "Platform": 48, "FromZero": 48, "Resting": 60, "Long": 300, "Cycle": 30, "Thirds": 30,
            "Endless": 62.83, "Sine": 62.83, "Cosine": 62.83, "Slow": 628.32, "Rising": 250,
            "Follower": 48, "Passenger": 0,
        })

    def test_a_closing_key_after_the_last_frame_counts(self) -> None:
        bpy.context.scene.frame_end = 48
        key(add("Wheel"), "rotation_euler", {1: 0, 49: math.tau}, "LINEAR")
        self.assertEqual(self.save(), "")
        self.assertEqual(self.frames_of_loops(), {"Wheel": 48})

    def test_jumps_and_fast_turns_are_right_between_frames(self) -> None:
        key(add("Blinker"), "location", {1: 0, 11: 5, 21: 0}, "CONSTANT")
        drive(add("Fan", (9, 0, 0)), "rotation_euler", "frame * 3.5")
        self.save()
        self.assert_as_shown(10.5, 11, 20.75, tolerance=0.02)

    def test_what_is_disabled_or_an_outline_is_out_unless_it_is_felt(self) -> None:
        add("Roof").hide_set(True)
        add("Wall", into=add_collection("Walls"))
        add("Goal", into=add_collection("Old"), empty=True)
        add("Ruler", into=add_collection("Guides-noimp"))
        add("Hills", into=add_collection("Backdrop"))
        add("Net", into=bpy.data.collections["Backdrop"])["role"] = "fallout"
        bpy.data.collections["Backdrop"].hide_viewport = True
        layers = bpy.context.view_layer.layer_collection.children
        layers["Walls"].hide_viewport = layers["Old"].exclude = True
        paint(add("Cutter", display_type="WIRE"), base_color=bpy.data.images.new("unused", 1, 1))
        add("Child", parent=add("Scaffold", (0, 0, 7), hide_viewport=True))
        add("Fence-colonly", hide_viewport=True).modifiers.new("Twice", "ARRAY")
        add("Gate", display_type="BOUNDS")
        kit = add_collection("Kit", False)
        add("UCX_Rock", into=kit, hide_viewport=True)
        add("Helper", into=kit, display_type="WIRE")
        add_instance("Placed", kit)
        self.write()
        self.hear()
        self.path.with_suffix(".yaml").write_text("objects: {Gate: {role: sensor}}\n")
        self.assertEqual(self.hear(), "")
        objects = self.objects()
        self.assertEqual(
            {name: each["visible"] for name, each in objects.items() if each["collider"] != "none"},
            {"Roof": True, "Wall": True, "Child": True, "Net": False, "Fence-colonly": False,
             "Gate": False, "Placed|UCX_Rock|Dupli|0": False})
        self.assertEqual(len(objects), 8)
        self.assertEqual(objects["Fence-colonly"]["triangle_count"], 8)
        self.assertEqual(objects["Child"]["world_matrix"][2][3], 7)
        self.assertNotIn("images", self.exported())

    def test_an_emptys_size_is_its_volume(self) -> None:
        add("Floor", (50, 0, -50))
        add("Goal", empty=True, empty_display_type="CUBE", empty_display_size=3)
        self.save()
        for x, outcome in ((2.8, "goal"), (3.2, "running")):
            run = self.stagedb("simulate", self.name, "--at", f"{x},0,0", "--radius", 0.1,
                               "--gravity", 0, "--seconds", 0.1)
            self.assertEqual(run["outcome"], outcome)

    def test_properties_arrive_and_are_handed_down(self) -> None:
        kit = add_collection("Kit", False)
        door, switch = add("Door", into=kit), add("Switch", into=kit)
        add("Pivot", into=kit, empty=True)
        switch["opens"], switch["friction"], switch["notes"] = door, 0.1, {"ids": [1, 2]}
        add_instance("Plain", kit)
        special = add_instance("Special", kit, (9, 0, 0))
        special["friction"], special["role"] = 0.25, "goal"
        self.save()
        objects = self.objects()
        self.assertEqual(objects["Plain|Switch|Dupli|1"]["properties"],
                         {"opens": "Plain|Door|Dupli|0", "friction": 0.1,
                          "notes": '{"ids": [1, 2]}'})
        self.assertEqual(objects["Special|Switch|Dupli|1"]["friction"], 0.25)
        self.assertEqual([name for name, each in objects.items() if each["role"] == "goal"],
                         ["Special|Door|Dupli|0", "Special|Switch|Dupli|1"])

    def test_what_is_lost_is_told_by_name(self) -> None:
        add("Water").modifiers.new("Ripples", "WAVE")
        add("Growing").modifiers.new("From nothing", "BUILD")
        rigid = add("Rigid")
        rigid.modifiers.new("Twice", "ARRAY")
        key(rigid, "location", {1: 0, 9: 1, 19: 0})
        add("Ghost").keyframe_insert("hide_viewport", frame=1)
        tree = paint(add("Marble")).node_tree
        tree.links.new(tree.nodes.new("ShaderNodeTexNoise").outputs[1],
                       tree.nodes["Principled BSDF"].inputs["Base Color"])
        paint(add("Leaf"), alpha=save_picture(self.project / "kit/holes.png", 1))
        tree = paint(add("Dented")).node_tree
        tree.links.new(tree.nodes.new("ShaderNodeBump").outputs[0],
                       tree.nodes["Principled BSDF"].inputs["Normal"])
        sign = add("Sign")
        sign.data.polygons[1].material_index = 1
        for name in ("Front", "Back"):
            tree = paint(sign, base_color=bpy.data.images["holes"]).node_tree
            uvs = tree.nodes.new("ShaderNodeUVMap")
            uvs.uv_map = sign.data.uv_layers.new(name=name).name
            tree.links.new(uvs.outputs[0], tree.nodes["Image Texture"].inputs[0])
        said = self.save()
        for expected in ("changes its shape", "'Water'", "'Growing'", "visibility of 'Ghost'",
                         "'Marble' computes its base color", "'Leaf' computes its alpha",
                         "'Dented' computes its normal", "'Sign' has materials that name"):
            self.assertIn(expected, said)
        self.assertNotIn("Rigid", said)

    def test_materials_keep_their_pictures_and_values(self) -> None:
        packed = save_picture(self.outside / "packed.png", 0.25)
        packed.pack()
        tiles = add("Tiles")
        tiles.data.uv_layers.new()
        tree = paint(tiles, base_color=packed).node_tree
        mapping = tree.nodes.new("ShaderNodeMapping")
        mapping.inputs["Scale"].default_value = (4, 2, 1)
        tree.links.new(mapping.outputs[0], tree.nodes["Image Texture"].inputs[0])
        glass = paint(tiles).node_tree.nodes["Principled BSDF"]
        glass.inputs["Base Color"].default_value = (0.25, 0.5, 0.75, 1)
        glass.inputs["Alpha"].default_value = 0.5
        tiles.data.polygons[1].material_index = 1
        self.assertEqual(self.save(), "")
        first, second = (each for each in self.exported()["materials"]
                         if each["name"].startswith("Tiles"))
        texture = first["pbrMetallicRoughness"]["baseColorTexture"]
        self.assertEqual(texture["extensions"]["KHR_texture_transform"]["scale"], [4, 2])
        self.assertEqual((second["alphaMode"], second["pbrMetallicRoughness"]["baseColorFactor"]),
                         ("BLEND", [0.25, 0.5, 0.75, 0.5]))

    def test_a_materials_properties_are_its_surface(self) -> None:
        ice = paint(add("Rink"))
        self.save()
        plain = self.show()["gameplay_hash"]
        ice["stagedb_friction"] = 0.125
        self.assertEqual(self.save(), "")
        self.assertNotEqual(self.show()["gameplay_hash"], plain)
        self.assertIn("0.125", json.dumps(self.show()["surfaces"]))

    def test_an_unchanged_scene_gives_the_same_blob(self) -> None:
        lift = add("Lift", (1, 2, 3), rotation_euler=(0.3, 0.2, 0.1))
        key(lift, "location", {1: 0, 30: 3, 70: 0})
        add("Rider", (0.1, 0.7, 0), parent=lift).constraints.new("TRACK_TO").target = add("Aim")
        bpy.ops.mesh.primitive_cube_add(location=(0, 0, 50))
        bpy.ops.rigidbody.object_add()
        self.save()
        first = self.show()["blob"]
        self.assertGreater(self.objects()["Cube"]["key_count"], 2)
        for frame in range(1, 38):
            bpy.context.scene.frame_set(frame)
        lift.select_set(True)
        self.save(compress=True)
        self.assertEqual(self.show()["blob"], first)
        self.write(self.outside / "plain.blend", compress=False)
        self.path.write_bytes(gzip.compress((self.outside / "plain.blend").read_bytes()))
        self.hear()
        self.assertEqual(self.show()["blob"], first)

    def link(self, path: Path, name: str, into: Any = None) -> None:
        with bpy.data.libraries.load(str(path), link=True, relative=True) as (_, linked):
            linked.collections = [name]
        add_instance("Placed", linked.collections[0], into=into)

    def write_kit(self, path: Path, pieces: int) -> None:
        bpy.ops.wm.read_homefile(use_empty=True)
        kit = add_collection("Kit")
        for number in range(pieces):
            add(f"Piece{number}", into=kit)
        if path.is_relative_to(self.project):
            paint(kit.objects[0], roughness=save_picture(self.project / "kit/art/dust.png", 0.5))
        self.write(path, relative_remap=True)

    def test_libraries_and_their_pictures_are_dependencies(self) -> None:
        inner, outer = self.project / "kit/small/parts.blend", self.project / "kit/rooms.blend"
        outer.parent.mkdir(exist_ok=True)
        self.write_kit(inner, 1)
        bpy.ops.wm.read_homefile(use_empty=True)
        self.write(outer)
        self.link(inner, "Kit", add_collection("Room"))
        self.write(outer)
        bpy.ops.wm.read_homefile(use_empty=True)
        self.link(outer, "Room")
        self.assertEqual(self.save(), "")
        self.write_kit(inner, 3)
        self.assertEqual(self.hear(), "")
        self.assertEqual(self.show()["triangle_count"], 12)
        before = self.show()["blob"]
        save_picture(self.project / "kit/art/dust.png", 0.75)
        self.hear()
        self.assertNotEqual(self.show()["blob"], before)
        (self.project / "kit/art/dust.png").unlink()
        self.assertIn("'kit/art/dust.png' is missing", self.hear())
        inner.unlink()
        self.assertRegex(self.hear("failed"), r"parts.blend' is missing.*library-missing")
        self.assertEqual(self.show()["triangle_count"], 12)

    def test_a_library_is_found_in_another_letter_case(self) -> None:
        self.write_kit(self.project / "kit/Props.blend", 2)
        bpy.ops.wm.read_homefile(use_empty=True)
        self.link(self.project / "kit/Props.blend", "Kit")
        bpy.data.libraries[0].filepath = "//KIT\\props.blend"
        self.assertEqual(self.save(relative_remap=False), "")
        self.assertEqual(self.show()["triangle_count"], 8)

    def test_a_library_outside_the_folder_is_refused(self) -> None:
        self.write_kit(self.outside / "private.blend", 1)
        (self.project / "kit").mkdir(exist_ok=True)
        (self.project / "kit/link.blend").symlink_to(self.outside / "private.blend")
        for path in (self.outside / "private.blend", self.project / "kit/link.blend"):
            bpy.ops.wm.read_homefile(use_empty=True)
            self.link(path, "Kit")
            self.assertRegex(self.save("failed"), "is outside the stage folder.*library-missing")

    def test_only_files_in_the_folder_shape_the_stage(self) -> None:
        for folder in (self.outside, self.project / "kit"):
            bpy.ops.wm.read_homefile(use_empty=True)
            heights = bpy.data.textures.new("Heights", "IMAGE")
            heights.image = save_picture(folder / "heights.png", 1)
            ground = add("Ground")
            paint(ground, base_color=save_picture(self.outside / "photo.png", 0.125))
            modifier = ground.modifiers.new("Hills", "DISPLACE")
            modifier.texture, modifier.direction, modifier.mid_level = heights, "Z", 0
            said = self.save()
            is_outside = folder == self.outside
            self.assertIn("photo.png' is outside", said)
            self.assertEqual("heights.png' is outside" in said, is_outside)
            self.assertEqual(self.show()["bounds"]["lower"][2], 0 if is_outside else 1)
        save_picture(self.project / "kit/heights.png", 0)
        self.hear()
        self.assertEqual(self.show()["bounds"]["lower"][2], 0)
        stored = [path.read_bytes() for path in self.project.glob(".stagedb/**/*.png")]
        self.assertNotIn((self.outside / "photo.png").read_bytes(), stored)

    def bake_cloth(self, height: float) -> Any:
        """Its cache starts before the scene does, so by the first frame it has fallen some way."""
        bpy.ops.wm.read_homefile(use_empty=True)
        cache = add("Flag", (0, 0, height)).modifiers.new("Cloth", "CLOTH").point_cache
        self.write(self.outside / "bake.blend")
        cache.use_disk_cache, cache.frame_end, cache.name = True, 13, "flag"
        bpy.ops.ptcache.bake_all(bake=True)
        bpy.context.scene.frame_start, bpy.context.scene.frame_end = 10, 12
        return cache

    def test_baked_frames_are_dependencies(self) -> None:
        baked, kept = self.outside / "blendcache_bake", self.project / f"blendcache_{self.name}"
        self.bake_cloth(0)
        self.assertIn(f"'//{kept.name}' is missing", self.save())
        for height in (5, 20):
            self.bake_cloth(height)
            lowest = min(point.z for point in shown_points(10))
            shutil.copytree(baked, kept, dirs_exist_ok=True)
            while abs(self.show()["bounds"]["lower"][2] - lowest) > 0.001:
                self.hear()

    def test_a_copy_has_the_baked_frames_of_its_own_name(self) -> None:
        self.bake_cloth(50)
        shutil.copytree(self.outside / "blendcache_bake", self.project / f"blendcache_{self.name}")
        self.assertNotIn("is missing", self.save())
        self.name = "unbaked_copy"
        shutil.copy(self.path, self.project / "unbaked_copy.blend")
        self.assertIn("'//blendcache_unbaked_copy' is missing", self.hear())

    def test_baked_frames_outside_the_folder_are_not_read(self) -> None:
        cache = self.bake_cloth(50)
        bpy.data.objects["Flag"].location.z = 0
        cache.filepath, cache.use_external = str(self.outside / "blendcache_bake"), True
        self.assertIn("blendcache_bake' is outside", self.save())
        self.assertLess(self.show()["bounds"]["upper"][2], 1)

    def test_the_files_scripts_never_run(self) -> None:
        script = bpy.data.texts.new("startup.py")
        script.write("import bpy\nbpy.data.objects['Floor'].name = 'Scripted'\n")
        script.use_module = True
        drive(add("Floor"), "location", "len(__import__('os').sep)")
        self.assertIn("'Floor' has a driver", self.save())
        self.assertEqual(self.objects()["Floor"]["world_matrix"][2][3], 0)

    def test_an_export_wins_and_a_backup_never_counts(self) -> None:
        add("Saved")
        self.save()
        shutil.copy(self.path, self.project / "lone.blend1")
        self.path.with_suffix(".obj").write_text("o Exported\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        self.hear()
        self.assertEqual(list(self.objects()), ["Exported"])
        self.path.with_suffix(".obj").unlink()
        self.hear()
        self.assertEqual(list(self.objects()), ["Saved"])
        self.assertNotIn("lone", [each["id"] for each in self.stagedb("list")])

    def test_a_bad_file_says_why_and_the_last_good_version_stays(self) -> None:
        add("Floor")
        self.save(compress=False)
        good = self.path.read_bytes()
        for data, expected in (
            (good[:len(good) // 2], "model-damaged"),
            (b"BLENDER17-01v9901" + good[12:], "needs Blender 99.1.*blender-too-old"),
        ):
            self.path.write_bytes(data)
            self.assertRegex(self.hear("failed"), expected)
            self.assertEqual(list(self.objects()), ["Floor"])

    def test_one_blender_stays_warm_and_is_replaced_if_it_ends(self) -> None:
        floor = add("Floor")
        self.save()
        (first,) = self.blenders()
        floor.location.x = 1
        self.save()
        self.assertEqual(self.blenders(), [first])
        with open(os.pidfd_open(first)) as ending:
            os.kill(first, signal.SIGKILL)
            select.select([ending], [], [], PATIENCE_SECONDS)
        floor.location.x = 2
        self.assertEqual(self.save(), "")
        self.assertEqual(self.show()["bounds"]["lower"][0], 2)


class BuiltTest(Case):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.project = Path(scratch.name)
        self.environment = {}
        super().setUp()
        self.floor = add("Floor")
        self.write()

    def build(self) -> tuple[int, list[str]]:
        report = self.stagedb("build")
        return report["imported"], [each["code"] for each in report["diagnostics"]]

    def use_blender(self, version: str, otherwise: str) -> None:
        launcher = self.project / ".launcher"
        launcher.write_text(f'#!/bin/sh\n[ "$1" = --version ] && exec echo Blender {version}\n'
                            f"{otherwise}\n")
        launcher.chmod(0o755)
        self.environment = {"STAGEDB_BLENDER": str(launcher)}

    def test_a_file_counts_where_it_is_asked_for(self) -> None:
        self.assertEqual(self.build(), (0, []))
        (self.project / "named.yaml").write_text(f"model: {self.path.name}\n")
        self.build()
        self.assertEqual([each["id"] for each in self.stagedb("list")], ["named"])
        for blender, is_listed in ((bpy.app.binary_path, True), ("/nowhere/blender", False)):
            folder = self.project / str(is_listed)
            subprocess.run([STAGEDB, "init", folder], env={"STAGEDB_BLENDER": blender}, check=True)
            settings = (folder / "stagedb.yaml").read_text()
            self.assertEqual("\nformats: [blend]" in settings, is_listed)

    def test_blender_may_be_missing_old_broken_or_upgraded(self) -> None:
        (self.project / "stagedb.yaml").write_text(SETTINGS)
        real = f'exec "{bpy.app.binary_path}" "$@"'
        self.use_blender("4.2.0", real)
        self.assertEqual(self.build(), (1, []))
        self.use_blender("4.2.1", real)
        self.assertEqual(self.build(), (1, []))
        self.environment = {"STAGEDB_BLENDER": "/nowhere/blender"}
        (self.project / ".stagedb/catalog.db").unlink()
        self.assertEqual(self.build(), (0, []))

        self.floor.name = "Changed"
        self.write()
        self.assertEqual(self.build(), (0, ["blender-missing"]))
        self.use_blender("2.93.1", real)
        self.assertEqual(self.build(), (0, ["blender-too-old"]))
        self.use_blender("4.2.1", "kill -SEGV $$")
        self.assertEqual(self.build(), (1, ["blender-crashed"]))
        self.assertEqual(list(self.objects()), ["Floor"])
        self.use_blender("4.2.1", real)
        self.assertEqual(self.build(), (1, []))
        self.assertEqual(list(self.objects()), ["Changed"])

    def test_blender_keeps_within_the_limits(self) -> None:
        self.floor.modifiers.new("Many", "ARRAY").count = 100000
        self.write()
        for limit, code in (("triangles: 1000", "model-too-large"),
                            ("import_memory: 32 MB", "importer-out-of-memory"),
                            ("import_seconds: 0.1", "importer-timed-out")):
            (self.project / "stagedb.yaml").write_text(SETTINGS + f"limits: {{{limit}}}\n")
            self.assertEqual(self.build(), (1, [code]))


def main() -> None:
    unittest.defaultTestLoader.testNamePatterns = [f"*{os.environ.get('ONLY', '')}*"]
    tests = unittest.defaultTestLoader.loadTestsFromModule(sys.modules[__name__])
    if not unittest.TextTestRunner().run(tests).wasSuccessful():
        sys.exit(1)


if __name__ == "__main__":
    main()
