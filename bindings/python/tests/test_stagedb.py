"""The package as its user sees it. The packs come from bindings/tests/make-packs."""

import copy
import gc
import itertools
import math
import pickle
import shutil
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import stagedb
from stagedb import (Ball, Catalog, Filter, Pose, PropertyFilter, Query, Recorder, Replay,
                     Simulation, Stage)

RECORDED = Path("yard.replay").read_bytes()


def yard(**options):
    return Catalog("game").open_stage("yard", **options)


def roll(ball, recorder=None, steps=1000, push=stagedb.FULL_INPUT):
    events = []
    for _ in range(steps):
        if ball.state.outcome == stagedb.Outcome.RUNNING:
            ball.simulation.advance()
            events += ball.step(push, 0)
            if recorder:
                recorder.record()
    return events


def mapped_blobs():
    return Path("/proc/self/maps").read_text().count("/game/blobs/")


class Catalogs(unittest.TestCase):
    def test_queries(self):
        catalog = Catalog(Path("game"))
        for query, ids in [
            (Query(), ["faulty", "lift", "yard"]),
            (Query(tags=["flat", "scripted"]), ["yard"]),
            (Query(search="中"), ["yard"]),
            (Query(course="short"), ["yard", "lift"]),
            (Query(properties=[PropertyFilter("laps", minimum=2)]), ["yard"]),
            (Query(properties=[PropertyFilter("music", "morning")]), ["lift"]),
            (Query(sort=stagedb.Sort.ID, reverse=True, offset=1, limit=1), ["lift"]),
        ]:
            self.assertEqual([entry.id for entry in catalog.select(query)], ids, query)
        self.assertEqual(catalog.count(Query(limit=1)), 3)
        self.assertIn(stagedb.Facet("flat", 1), catalog.facets(stagedb.FacetKind.TAG))
        self.assertEqual([(c.name, c.stage_count) for c in catalog.courses()], [("Short Tour", 2)])

    def test_an_entry_outlives_its_catalog(self):
        entry, = Catalog("game").select(Query(id="yard", language="ja"))
        self.assertEqual((entry.name, entry.tags, entry.world), ("中庭", ("flat", "scripted"), None))
        self.assertEqual(entry.properties[0].numbers[0], 3)
        self.assertEqual(pickle.loads(pickle.dumps(entry)), entry)

    def test_overlays(self):
        catalog = Catalog("game", ["mod", "absent"])
        self.assertEqual(Path(catalog.select(Query(id="tower"))[0].pack).name, "mod")
        self.assertEqual([pack.error.status for pack in catalog.packs()],
                         [stagedb.Status.OK, stagedb.Status.OK, stagedb.Status.NOT_FOUND])
        self.assertTrue(catalog.find_texture(yard().material(0).color_texture).is_file())
        self.assertIsNone(catalog.find_texture("absent.png"))

    def test_polling(self):
        with tempfile.TemporaryDirectory() as folder:
            catalog = Catalog(shutil.copytree("game", folder + "/game"))
            self.assertEqual([c.kind for c in catalog.poll()], [stagedb.ChangeKind.START_OVER])
            self.assertEqual(catalog.poll(), [])

    def test_failures_are_exceptions(self):
        with self.assertRaisesRegex(stagedb.NotFoundError, "absent") as caught:
            Catalog("absent")
        self.assertEqual(pickle.loads(pickle.dumps(caught.exception)).file, caught.exception.file)
        catalog = Catalog("game")
        self.assertRaises(stagedb.NotFoundError, catalog.open_stage, "absent")
        self.assertRaises(stagedb.LimitError, catalog.select, Query(tags=["tag"] * 17))
        self.assertRaises(ValueError, catalog.open_stage, "yard\0other")
        self.assertRaises(TypeError, catalog.select, Query(tags="flat"))
        self.assertRaises(OverflowError, catalog.select, Query(limit=-1))


class Stages(unittest.TestCase):
    def test_data(self):
        stage = yard()
        stage.verify()
        floor = stage.find_object("Floor")
        self.assertEqual(stage.objects()[floor].friction, 0.75)
        self.assertEqual(stage.surface(floor).friction, 0.75)
        self.assertEqual(stage.properties(floor)["sound"].text, "stone")
        self.assertEqual(stage.find_role(stagedb.Role.GOAL), [stage.find_object("Finish")])
        self.assertEqual([action.signal for action in stage.actions()], ["ding"])
        self.assertEqual([len(part.planes) >= 4 for part in stage.parts(stage.find_object("Urn"))],
                         [True] * 3)
        self.assertIsNone(stage.find_object("Absent"))
        self.assertRaises(IndexError, stage.mesh, stagedb.NONE)

    def test_meshes(self):
        index = yard().object(yard().find_object("Floor")).mesh
        mesh = yard().mesh(index)
        reversed_mesh = yard(mesh_style=stagedb.MESHES_REVERSED).mesh(index)
        self.assertEqual(sorted(mesh.positions), [-20] * 4 + [0] * 4 + [20] * 4)
        self.assertEqual((len(mesh.indices), len(mesh.uvs), len(mesh.colors)), (6, 8, 0))
        self.assertNotEqual(mesh.indices, reversed_mesh.indices)

    def test_bytes_are_the_stages_own(self):
        blob = bytearray(Path(Catalog("game").select(Query(id="yard"))[0].blob).read_bytes())
        stage = Stage(blob)
        self.assertRaises(stagedb.DamagedError, Stage, blob[:-1])
        blob[:] = bytes(len(blob))
        stage.verify()

    def test_queries(self):
        stage = yard()
        pose, floor = Pose(stage), stage.find_object("Floor")
        above, below = (-5, 1, 3), (-5, 1, -3)
        hit = pose.cast_ray(above, (0, 0, -1))
        self.assertEqual((hit.object, hit.distance, hit.normal), (floor, 3, (0, 0, 1)))
        self.assertEqual(pose.cast_segment(above, below).fraction, 0.5)
        self.assertAlmostEqual(pose.cast_sphere(above, below, 1).distance, 2, 3)
        self.assertAlmostEqual(pose.closest_point(above).distance, 3, 3)
        self.assertIsNone(pose.cast_segment(above, below, Filter(ignored=floor)))
        id, = pose.overlap_sphere((-5, 1, 0), 0.5)
        self.assertEqual([corner.z for corner in pose.triangle(id).corners], [0, 0, 0])
        self.assertAlmostEqual(pose.triangle_closest_point(id, above).distance, 3, 3)
        self.assertIn(stage.find_object("Coin"), pose.box_objects(
            ((4, 0, 1), (4, 0, 1)), Filter(flags=stagedb.FilterFlag.SENSORS)))

    def test_many_rays_answer_as_each_does(self):
        stage = yard()
        pose, down = Pose(stage), (0, 0, -1)
        rays = [stagedb.StageRay((x, 1, 3), down, math.inf) for x in range(-30, 30)]
        hits = pose.cast_rays(iter(rays))
        self.assertEqual(hits, [pose.cast_ray(ray.origin, down) for ray in rays])
        self.assertEqual({hit is None for hit in hits}, {False, True})
        self.assertEqual(pose.cast_rays([stagedb.StageRay((-5, 1, 3), down, 2)]), [None])
        self.assertEqual(pose.cast_rays(rays[25:26], Filter(ignored=hits[25].object)), [None])
        self.assertEqual(pose.cast_rays([]), [])

    def test_capsules(self):
        pose, above, up = Pose(yard()), (-5, 1, 3), (0, 0, 1)
        self.assertAlmostEqual(pose.cast_capsule(above, (-5, 1, -3), up, 0.5).distance, 1.5, 3)
        id, = pose.overlap_capsule(above, (0, 0, 2.75), 0.5)
        self.assertAlmostEqual(pose.triangle_closest_to_axis(id, above, up).distance, 2, 3)
        self.assertRaises(IndexError, pose.triangle_closest_to_axis, (1000, 0), above, up)

    def test_a_long_answer_is_whole(self):
        stage = Catalog("game", ["mod"]).open_stage("tower")
        found = Pose(stage).box_candidates(stage.info.bounds)
        self.assertGreater(len(set(found)), 64)

    def test_poses(self):
        stage = yard()
        pose, floor, urn = Pose(stage), stage.find_object("Floor"), stage.find_object("Urn")
        mirror = stagedb.StageTransform(((-1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 2)))
        pose.override(floor, mirror)
        pose.set_broken(urn, True)
        self.assertEqual(pose.local(floor), mirror)
        self.assertEqual((pose.is_mirrored(floor), pose.is_active(urn)), (True, False))
        pose.reset()
        self.assertEqual(pose.world(floor), stage.object(floor).world)
        self.assertRaises(stagedb.ArgumentError, pose.set_enabled, 1000, False)
        self.assertRaises(ValueError, pose.override, floor, stagedb.StageTransform(((1, 0),)))

    def test_animation(self):
        stage = Catalog("game").open_stage("lift")
        pose, lift = Pose(stage), stage.find_object("Lift")
        before = pose.world(lift)
        pose.set_time(stage.object(lift).keys[-1].time / 2)
        self.assertNotEqual(pose.world(lift), before)


class Runs(unittest.TestCase):
    def test_a_scripted_run_is_the_command_lines(self):
        lines = []
        stage = yard(on_print=lines.append)
        ball = Ball(Simulation(stage))
        recorder = Recorder(ball, "yard")
        coin = stage.find_object("Coin")
        self.assertIn(stagedb.BallEvent(stagedb.EventKind.COLLECT, coin, 0), roll(ball, recorder))
        self.assertEqual((ball.state.score, ball.has_collected(coin)), (105, True))
        self.assertEqual(lines, ["ready", "took Coin"])
        self.assertEqual(bytes(recorder), RECORDED)

    def test_an_action_names_its_ball(self):
        simulation = Simulation(yard())
        idle, ball = Ball(simulation), Ball(simulation)
        signals = []
        for _ in range(100):
            roll(ball, steps=1)
            idle.step()
            signals += [(action.signal, cause) for action, cause in simulation.actions()]
        self.assertEqual(signals[0], ("ding", ball))

    def test_restoring(self):
        ball = Ball(Simulation(yard()))
        recorder = Recorder(ball, "yard")
        roll(ball, recorder, 20)
        saves = ball.simulation.save(), ball.save()
        roll(ball, recorder, 20, push=-50)
        self.assertRaises(stagedb.ArgumentError, ball.restore, saves[0])
        self.assertRaises(ValueError, Simulation(yard()).restore, saves[0])
        ball.simulation.restore(saves[0])
        ball.restore(saves[1])
        recorder.record()
        roll(ball, recorder)
        self.assertEqual(bytes(recorder), RECORDED)

    def test_moves_need_leave(self):
        stage = yard()
        ball = Ball(Simulation(stage))
        recorder = Recorder(ball, "yard")
        ball.place((0, 1, 0.25))
        ball.add_impulse((1, 0, 0))
        ball.hold_buttons(stagedb.BUTTON_JUMP)
        roll(ball, recorder, 15)
        self.assertGreater(ball.state.position.z, 0.5)
        replay = Replay(bytes(recorder))
        replay.verify(stage, stagedb.ReplayRules(
            allowed_moves=stagedb.MOVE_PLACE | stagedb.MOVE_IMPULSE))
        with self.assertRaises(stagedb.RejectedError) as caught:
            replay.verify(stage)
        self.assertEqual(caught.exception.verdict, stagedb.Verdict.REFUSED)
        self.assertRaises(OverflowError, ball.step, 200, 0)

    def test_a_ghost(self):
        replay = Replay(RECORDED)
        ghost = Ball(Simulation(yard(), replay.info.simulation), replay.info.ball)
        for _ in range(replay.info.step_count):
            ghost.simulation.advance()
            replay.step(ghost)
        self.assertEqual((ghost.state_hash, replay.input(0)), (replay.info.state_hash, (127, 0)))
        self.assertEqual(ghost.simulation.stage.ball_options(spawn=1).radius, 0.25)

    def test_a_failed_script_names_its_line(self):
        simulation = Simulation(Catalog("game").open_stage("faulty"))
        with self.assertRaisesRegex(stagedb.ScriptError, "faulty.lua:2: .*out of order"):
            simulation.advance()

    def test_a_printer_may_call_anything(self):
        balls = []
        stage = yard(on_print=lambda line: [ball.close() for ball in balls if ball.state])
        balls.append(Ball(Simulation(stage)))
        self.assertRaises(stagedb.ClosedError, roll, balls[0])


class Lifetimes(unittest.TestCase):
    def setUp(self):
        gc.collect()
        self.assertEqual(mapped_blobs(), 0)

    def chain(self):
        ball = Ball(Simulation(yard()))
        recorder = Recorder(ball, "yard")
        # After this the recorder has a simulation of its own on the stage.
        ball.simulation.pose.set_enabled(ball.simulation.stage.find_object("Urn"), False)
        roll(ball, recorder, 2)
        return [ball.simulation.stage, ball.simulation.pose, ball.simulation, ball, recorder]

    def test_any_order_of_closing(self):
        uses = [Stage.verify, lambda pose: pose.world(0), Simulation.advance, Ball.step, bytes]
        for order in itertools.permutations(range(5)):
            chain, closed = self.chain(), set()
            for index in order:
                chain[index].close()
                closed |= {1, 2} if index == 2 else {index}
                for other, use in enumerate(uses):
                    if other in closed:
                        self.assertRaises(stagedb.ClosedError, use, chain[other])
                    else:
                        use(chain[other])
            self.assertEqual(mapped_blobs(), 0)

    def test_dropping_frees_at_once(self):
        ball = self.chain()[3]
        roll(ball)
        self.assertEqual((ball.state.outcome, mapped_blobs()), (stagedb.Outcome.GOAL, 1))
        del ball
        self.assertEqual(mapped_blobs(), 0)

    def test_a_cycle_is_freed(self):
        chain = self.chain()
        chain[0].everything = chain
        self.assertRaises(TypeError, copy.copy, chain[3])
        del chain
        gc.collect()
        self.assertEqual(mapped_blobs(), 0)

    def test_threads_share_everything(self):
        catalog, replay, simulation = Catalog("game"), Replay(RECORDED), Simulation(yard())

        def work(_):
            replay.verify(simulation.stage)
            roll(Ball(simulation), steps=5)
            return len(catalog.select())

        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(set(pool.map(work, range(100))), {3})
