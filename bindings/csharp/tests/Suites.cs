// The package as its user sees it. The packs come from bindings/tests/make-packs.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using StageDb;
using static StageDbTests.Fixtures;

namespace StageDbTests
{
    internal static class Fixtures
    {
        public static byte[] Recorded => File.ReadAllBytes("yard.replay");

        public static Stage Open(string id = "yard", Action<string>? onPrint = null)
        {
            using var catalog = new Catalog("game");
            return catalog.OpenStage(id, onPrint: onPrint);
        }

        public static uint Find(this Stage stage, string name) => stage.FindObject(name)!.Value;

        public static Status StatusOf(Action action) => Check.Throws<StageDbException>(action).Status;

        public static List<BallEvent> Roll(Ball ball, Recorder? recorder = null, int steps = 1000, sbyte push = 127)
        {
            var events = new List<BallEvent>();
            for (int i = 0; i < steps && ball.State.Outcome == Outcome.Running; i++)
            {
                ball.Simulation.Advance();
                events.AddRange(ball.Step(new BallInput(push, 0)));
                recorder?.Record();
            }
            return events;
        }
    }

    internal static class Catalogs
    {
        public static void QueriesFilter()
        {
            using var catalog = new Catalog("game");
            IEnumerable<string> Ids(Query? query) => catalog.Select(query).Select(entry => entry.Id);
            Check.Items(Ids(null), "faulty", "lift", "yard");
            Check.Items(Ids(new Query { Tags = new[] { "flat", "scripted" }, Search = "中" }), "yard");
            Check.Items(Ids(new Query { Course = "short" }), "yard", "lift");
            Check.Items(Ids(new Query { Properties = new[] { new PropertyFilter { Name = "laps", Minimum = 2 } } }), "yard");
            Check.Items(Ids(new Query { Sort = Sort.Id, Reverse = true, Offset = 1, Limit = 1 }), "lift");
            Check.Equal(catalog.Count(new Query { Limit = 1 }), 3);
            Check.Items(catalog.GetFacets(FacetKind.Author).Select(facet => (facet.Value, facet.StageCount)), ("stagedb", 1));
            Check.Items(catalog.GetCourses().Select(course => course.Name), "Short Tour");
            Check.Items(catalog.Poll().Select(change => change.Kind), ChangeKind.StartOver);
            Check.Items(catalog.Poll());
        }

        public static void AnEntryOutlivesItsCatalog()
        {
            var catalog = new Catalog("game");
            Entry entry = catalog.Select(new Query { Id = "yard", Language = "ja" }).Single();
            catalog.Dispose();
            Check.Equal((entry.Name, entry.World, entry.Properties[0].Numbers[0]), ("中庭", null, 3.0));
            Check.Items(entry.Tags, "flat", "scripted");
            Check.Throws<ObjectDisposedException>(() => catalog.Select());
        }

        public static void OverlaysAreOneCatalog()
        {
            using var catalog = new Catalog("game", "mod", "absent");
            Check.Equal(Path.GetFileName(catalog.Select(new Query { Id = "tower" })[0].Pack), "mod");
            Check.Items(catalog.GetPacks().Select(pack => pack.Error.Status), Status.Ok, Status.Ok, Status.NotFound);
            Check.That(File.Exists(catalog.FindTexture(Open().GetMaterial(0).ColorTexture!)));
            Check.Equal(catalog.FindTexture("absent.png"), null);
        }

        public static void FailuresAreExceptions()
        {
            using var catalog = new Catalog("game");
            Check.Equal(StatusOf(() => new Catalog("absent").Dispose()), Status.NotFound);
            Check.Equal(StatusOf(() => catalog.OpenStage("absent")), Status.NotFound);
            Check.Equal(StatusOf(() => catalog.OpenStage(null!)), Status.Argument);
            Check.Equal(StatusOf(() => catalog.Select(new Query { Tags = new string[1] })), Status.Argument);
            Check.Equal(StatusOf(() => new Catalog("game", new string[1]).Dispose()), Status.Argument);
            Check.Equal(StatusOf(() => catalog.Select(new Query { Properties = new[] { new PropertyFilter() } })), Status.Argument);
            Check.Throws<ArgumentException>(() => catalog.OpenStage("yard\0other"));
            Check.Throws<OverflowException>(() => catalog.Select(new Query { Limit = -1 }));
        }
    }

    internal static class Stages
    {
        public static void DataIsCopied()
        {
            Stage stage = Open();
            uint floor = stage.Find("Floor");
            Check.Equal((stage.GetObject(floor).Friction, stage.GetSurface(floor).Friction), (0.75f, 0.75f));
            Check.Equal(stage.GetProperties(floor)["sound"].Text, "stone");
            Check.Items(stage.FindRole(Role.Goal), stage.Find("Finish"));
            Check.Equal((stage.GetAction(0).Signal, stage.FindObject("Absent")), ("ding", null));
            Check.That(stage.GetPart(stage.Find("Urn"), 2).Planes.Length >= 4);
            Check.Throws<ArgumentOutOfRangeException>(() => stage.GetMesh(Constants.None));
            StageMesh mesh = stage.GetMesh(stage.GetObject(floor).Mesh);
            stage.Dispose();
            Check.That(mesh.Positions.Contains(new Vec3(20, -20, 0)));
            Check.Equal((mesh.Indices.Length, mesh.Uvs.Length, mesh.Colors.Length), (6, 4, 0));
        }

        public static void BytesAreTheStagesOwn()
        {
            using var catalog = new Catalog("game");
            string path = catalog.Select(new Query { Id = "yard" })[0].Blob;
            byte[] blob = File.ReadAllBytes(path);
            using Stage stage = Stage.Open(blob), reversed = Stage.Open(path, Constants.MeshesReversed);
            Check.Equal(StatusOf(() => Stage.Open(blob.AsSpan(0, blob.Length - 1))), Status.Damaged);
            Array.Clear(blob, 0, blob.Length);
            stage.Verify();
            Check.That(!stage.GetMesh(0).Indices.SequenceEqual(reversed.GetMesh(0).Indices));
        }

        public static void QueriesFindTheFloor()
        {
            using var pose = new StagePose(Open());
            uint floor = pose.Stage.Find("Floor");
            Vec3 above = new Vec3(-5, 1, 3), on = new Vec3(-5, 1, 0), below = new Vec3(-5, 1, -3);
            Hit hit = pose.CastRay(above, new Vec3(0, 0, -1))!.Value;
            Check.Equal((hit.Object, hit.Distance, hit.Normal, hit.IsBack), (floor, 3f, new Vec3(0, 0, 1), false));
            Check.That(pose.CastSegment(below, above)!.Value.IsBack);
            Check.Equal(pose.CastSegment(below, above, new Filter { Flags = FilterFlag.CullBack }), null);
            Check.Near(pose.CastSphere(above, below, 1)!.Value.Distance, 2);
            Check.Near(pose.ClosestPoint(above)!.Value.Distance, 3);
            var found = new TriangleId[1];
            Check.Equal(pose.BoxCandidates(pose.Stage.Info.Bounds, found), 6);
            Check.Equal(pose.BoxObjects(new Box(on, on), default), 1);
            Check.Equal(pose.OverlapSphere(on, 0.5f, found), 1);
            Check.Equal(Math.Abs(pose.GetTriangle(found[0]).Corners2.X), 20);
            Check.Near(pose.TriangleClosestPoint(found[0], above).Distance, 3);

            var up = new Vec3(0, 0, 1);
            Check.Near(pose.CastCapsule(above, below, up, 0.5f)!.Value.Distance, 1.5f);
            Check.Equal(pose.OverlapCapsule(above, new Vec3(0, 0, 2.75f), 0.5f, found), 1);
            Check.Near(pose.TriangleClosestToAxis(found[0], above, up).Distance, 2);
        }

        public static void ManyRaysAnswerAsEachDoes()
        {
            using var pose = new StagePose(Open());
            Vec3 above = new Vec3(-5, 1, 3), down = new Vec3(0, 0, -1);
            StageRay[] rays = { new StageRay(above, down, 2), new StageRay(above, down, float.PositiveInfinity) };
            var hasHit = new bool[2];
            var hits = new Hit[2];
            Check.Equal(pose.CastRays(rays, hasHit, hits), 1);
            Check.Equal((hasHit[0], hasHit[1], hits[1]), (false, true, pose.CastRay(above, down)!.Value));
            Check.Equal(pose.CastRays(rays, hasHit), 1);
            Check.Equal(pose.CastRays(rays, hasHit, filter: new Filter { Ignored = hits[1].Object }), 0);
            Check.Throws<ArgumentException>(() => pose.CastRays(rays, new bool[1]));
            Check.Throws<ArgumentException>(() => pose.CastRays(rays, hasHit, new Hit[1]));
        }

        public static void PosesChange()
        {
            using var pose = new StagePose(Open());
            uint floor = pose.Stage.Find("Floor"), urn = pose.Stage.Find("Urn");
            var mirror = new StageTransform(-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 2);
            pose.Override(floor, mirror);
            pose.SetBroken(urn, true);
            Check.Equal((pose.GetLocal(floor), pose.IsMirrored(floor), pose.IsActive(urn)), (mirror, true, false));
            pose.Reset();
            Check.Equal(pose.GetWorld(floor), pose.Stage.GetObject(floor).World);
            Check.Equal(StatusOf(() => pose.SetEnabled(1000, false)), Status.Argument);

            using var moving = new StagePose(Open("lift"));
            uint lift = moving.Stage.Find("Lift");
            StageTransform before = moving.GetWorld(lift);
            moving.SetTime(moving.Stage.GetObject(lift).Keys.Last().Time / 2);
            Check.That(moving.GetWorld(lift) != before);
        }
    }

    internal static class Runs
    {
        public static void AScriptedRunIsTheCommandLines()
        {
            var lines = new List<string>();
            Stage stage = Open(onPrint: lines.Add);
            var ball = new Ball(new Simulation(stage));
            var recorder = new Recorder(ball, "yard");
            GC.Collect();
            Check.That(Roll(ball, recorder).Contains(new BallEvent(EventKind.Collect, stage.Find("Coin"), 0)));
            Check.Equal((ball.State.Score, ball.HasCollected(stage.Find("Coin"))), (105L, true));
            Check.Items(lines, "ready", "took Coin");
            Check.Items(recorder.ToArray(), Recorded);
        }

        public static void AnActionNamesItsBall()
        {
            var simulation = new Simulation(Open());
            using Ball idle = new Ball(simulation), ball = new Ball(simulation);
            while (simulation.GetActions().Count == 0 && ball.State.Outcome == Outcome.Running)
            {
                Roll(ball, steps: 1);
            }
            (StageAction action, Ball? cause) = simulation.GetActions()[0];
            Check.Equal((action.Signal, cause), ("ding", ball));
        }

        public static void RestoringGoesBack()
        {
            var ball = new Ball(new Simulation(Open()));
            var recorder = new Recorder(ball, "yard");
            Save reused = ball.Save();
            Roll(ball, recorder, 20);
            Save world = ball.Simulation.Save(reused), run = ball.Save();
            Roll(ball, recorder, 20, -50);
            Check.Equal(StatusOf(() => ball.Restore(world)), Status.Argument);
            Check.Throws<ArgumentException>(() => new Simulation(Open()).Restore(world));
            ball.Simulation.Restore(world);
            ball.Restore(run);
            recorder.Record();
            Roll(ball, recorder);
            Check.Items(recorder.ToArray(), Recorded);
        }

        public static void MovesNeedLeave()
        {
            Stage stage = Open();
            var ball = new Ball(new Simulation(stage), stage.GetBallOptions());
            var recorder = new Recorder(ball, "yard");
            ball.Place(new Vec3(0, 1, 0.25f));
            ball.AddImpulse(new Vec3(1, 0, 0));
            ball.HoldButtons(Constants.ButtonJump);
            Roll(ball, recorder, 15);
            Check.That(ball.State.Position.Z > 0.5);
            var replay = new Replay(recorder.ToArray());
            replay.Verify(stage, new ReplayRules { AllowedMoves = Constants.MovePlace | Constants.MoveImpulse, Ball = stage.GetBallOptions() });
            Check.Equal(Check.Throws<StageDbException>(() => replay.Verify(stage)).Verdict, Verdict.Refused);
            Check.Equal(StatusOf(() => new Replay(Recorded.AsSpan(0, 100)).Dispose()), Status.Damaged);
        }

        public static void AGhostFollowsItsReplay()
        {
            var replay = new Replay(Recorded);
            var ghost = new Ball(new Simulation(Open(), replay.Info.Simulation), replay.Info.Ball);
            for (int i = 0; i < replay.Info.StepCount; i++)
            {
                ghost.Simulation.Advance();
                replay.Step(ghost);
            }
            Check.Equal((ghost.StateHash, replay.GetInput(0)), (replay.Info.StateHash, new BallInput(127, 0)));
        }

        public static void AFailedScriptNamesItsLine()
        {
            StageDbException failure = Check.Throws<StageDbException>(new Simulation(Open("faulty")).Advance);
            Check.Equal((failure.Status, failure.File, failure.Line), (Status.Script, "faulty.lua", 2));
        }

        public static void AFrameMakesNoGarbage()
        {
            using var catalog = new Catalog("game");
            var ball = new Ball(new Simulation(Open()));
            var recorder = new Recorder(ball, "yard");
            Save save = ball.Save();
            long allocated = 0;
            for (int frame = 0; frame < 3; frame++)
            {
                allocated = GC.GetAllocatedBytesForCurrentThread();
                catalog.Poll();
                ball.Simulation.Advance();
                ball.Simulation.GetActions();
                ball.Step();
                ball.Save(save);
                recorder.Record();
                ball.Simulation.Pose.ClosestPoint(ball.State.Position);
            }
            Check.Equal(GC.GetAllocatedBytesForCurrentThread(), allocated);
        }
    }

    internal static class Lifetimes
    {
        public static void AnyOrderOfDisposingIsSafe()
        {
            Collect();
            foreach (IEnumerable<int> order in Orders(new[] { 0, 1, 2, 3, 4 }))
            {
                (NativeResource Resource, Action Use)[] chain = Chain();
                var disposed = new HashSet<int>();
                foreach (int index in order)
                {
                    chain[index].Resource.Dispose();
                    disposed.UnionWith(index == 2 ? new[] { 1, 2 } : new[] { index });
                    for (int other = 0; other < chain.Length; other++)
                    {
                        if (disposed.Contains(other))
                        {
                            Check.Throws<ObjectDisposedException>(chain[other].Use);
                        }
                        else
                        {
                            chain[other].Use();
                        }
                    }
                }
                Check.Equal(MappedBlobs(), 0);
            }
        }

        public static void WhatIsDroppedIsFreed()
        {
            // Mono scans stacks conservatively, so the references are made on one that then ends.
            var thread = new Thread(() => Enumerable.Range(0, 20).ToList().ForEach(_ => Chain()));
            thread.Start();
            thread.Join();
            Collect();
            Check.Equal(MappedBlobs(), 0);
        }

        public static void ThreadsShareEverything()
        {
            using var catalog = new Catalog("game");
            using var replay = new Replay(Recorded);
            using Stage stage = Open();
            using var simulation = new Simulation(stage);
            Parallel.For(0, 100, _ =>
            {
                replay.Verify(stage);
                using var ball = new Ball(simulation);
                Roll(ball, steps: 5);
                Check.Equal(catalog.Select().Count, 3);
            });
        }

        private static (NativeResource, Action)[] Chain()
        {
            // No other test opens this pack, so its blobs tell what these have freed.
            using var catalog = new Catalog("copy");
            Stage stage = catalog.OpenStage("yard");
            var simulation = new Simulation(stage);
            var ball = new Ball(simulation);
            var recorder = new Recorder(ball, "yard");
            // After this the recorder has a simulation of its own on the stage.
            simulation.Pose.SetEnabled(stage.Find("Urn"), false);
            Roll(ball, recorder, 2);
            Check.That(MappedBlobs() > 0);
            return new (NativeResource, Action)[]
            {
                (stage, stage.Verify), (simulation.Pose, () => simulation.Pose.GetWorld(0)),
                (simulation, simulation.Advance), (ball, () => ball.Step()), (recorder, () => recorder.ToArray()),
            };
        }

        private static IEnumerable<IEnumerable<int>> Orders(int[] items) => items.Length == 1 ? new[] { items } :
            items.SelectMany(first => Orders(items.Where(item => item != first).ToArray()).Select(rest => rest.Prepend(first)));

        private static int MappedBlobs() => File.ReadLines("/proc/self/maps").Count(line => line.Contains("/copy/blobs/"));

        private static void Collect()
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
    }

    internal static class WithoutScripts
    {
        public static void OnlyScriptedStagesNeedTheirLibrary()
        {
            Check.Equal(StatusOf(() => new Simulation(Open()).Dispose()), Status.Script);
            var ball = new Ball(new Simulation(Open("lift")));
            Roll(ball, steps: 5);
            Check.Equal(ball.State.StepCount, 5UL);
        }
    }
}
