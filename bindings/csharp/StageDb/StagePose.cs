#nullable enable
using System;
using System.Runtime.InteropServices;

namespace StageDb
{
    /// <summary>Where each object of a stage is at one moment, and what shapes touch there. No call
    /// allocates. One that lists returns how many it found, and writes as many as fit.</summary>
    public sealed unsafe class StagePose : NativeResource
    {
        private static readonly Filter Everything = new Filter();

        /// <summary>A new pose is at rest.</summary>
        public StagePose(Stage stage)
        {
            using Lease parent = stage.Use();
            stagedb_error error;
            IntPtr pose;
            Native.Check(Raw.stagedb_pose_create(parent, null, &pose, &error), &error);
            Own(new Handle(pose, Raw.stagedb_pose_destroy, parent.Handle, new object()));
            Stage = stage;
        }

        public Stage Stage { get; }

        public void Reset()
        {
            using Lease pose = Use();
            Raw.stagedb_pose_reset(pose);
        }

        public void SetTime(double seconds)
        {
            using Lease pose = Use();
            Raw.stagedb_pose_set_time(pose, seconds);
        }

        /// <summary>Holds an object at a transform within its parent. Null lets it go.</summary>
        public void Override(uint objectIndex, StageTransform? local)
        {
            using Lease pose = Use();
            StageTransform transform = local.GetValueOrDefault();
            stagedb_error error;
            Native.Check(Raw.stagedb_pose_override(pose, objectIndex, local.HasValue ? &transform : null, &error), &error);
        }

        public void SetEnabled(uint objectIndex, bool enabled)
        {
            using Lease pose = Use();
            stagedb_error error;
            Native.Check(Raw.stagedb_pose_set_enabled(pose, objectIndex, Native.Byte(enabled), &error), &error);
        }

        public void SetBroken(uint objectIndex, bool broken)
        {
            using Lease pose = Use();
            stagedb_error error;
            Native.Check(Raw.stagedb_pose_set_broken(pose, objectIndex, Native.Byte(broken), &error), &error);
        }

        public bool IsActive(uint objectIndex)
        {
            using Lease pose = Use();
            return Raw.stagedb_pose_is_active(pose, objectIndex) != 0;
        }

        public bool IsMirrored(uint objectIndex)
        {
            using Lease pose = Use();
            return Raw.stagedb_pose_is_mirrored(pose, objectIndex) != 0;
        }

        public StageTransform GetWorld(uint objectIndex)
        {
            using Lease pose = Use();
            return *Native.Found(Raw.stagedb_pose_world(pose, objectIndex), nameof(objectIndex));
        }

        public StageTransform GetLocal(uint objectIndex)
        {
            using Lease pose = Use();
            return *Native.Found(Raw.stagedb_pose_local(pose, objectIndex), nameof(objectIndex));
        }

        public Hit? CastSegment(Vec3 from, Vec3 to, Filter? filter = null)
        {
            using Lease pose = Use();
            stagedb_filter only = ToRaw(filter);
            Hit hit;
            return Answer(Raw.stagedb_cast_segment(pose, from, to, &only, &hit), &hit);
        }

        public Hit? CastRay(Vec3 origin, Vec3 direction, Filter? filter = null)
        {
            using Lease pose = Use();
            stagedb_filter only = ToRaw(filter);
            Hit hit;
            return Answer(Raw.stagedb_cast_ray(pose, origin, direction, &only, &hit), &hit);
        }

        /// <summary>Returns how many hit. hasHit gets a value for each ray. So does hits, for those
        /// that hit, unless it is empty, which is faster.</summary>
        public int CastRays(ReadOnlySpan<StageRay> rays, Span<bool> hasHit, Span<Hit> hits = default, Filter? filter = null)
        {
            if (hasHit.Length < rays.Length || (!hits.IsEmpty && hits.Length < rays.Length))
            {
                throw new ArgumentException("There must be room for an answer to each ray.");
            }
            using Lease pose = Use();
            stagedb_filter only = ToRaw(filter);
            fixed (StageRay* given = &MemoryMarshal.GetReference(rays))
            fixed (bool* flags = hasHit)
            fixed (Hit* answers = hits)
            {
                return (int)Raw.stagedb_cast_rays(pose, given, (nuint)rays.Length, &only, (byte*)flags, answers);
            }
        }

        public Hit? CastSphere(Vec3 from, Vec3 to, float radius, Filter? filter = null)
        {
            using Lease pose = Use();
            stagedb_filter only = ToRaw(filter);
            Hit hit;
            return Answer(Raw.stagedb_cast_sphere(pose, from, to, radius, &only, &hit), &hit);
        }

        /// <summary>halfAxis goes from the capsule's centre to that of one cap.</summary>
        public Hit? CastCapsule(Vec3 from, Vec3 to, Vec3 halfAxis, float radius, Filter? filter = null)
        {
            using Lease pose = Use();
            stagedb_filter only = ToRaw(filter);
            Hit hit;
            return Answer(Raw.stagedb_cast_capsule(pose, from, to, halfAxis, radius, &only, &hit), &hit);
        }

        public Hit? ClosestPoint(Vec3 point, float maxDistance = float.PositiveInfinity, Filter? filter = null)
        {
            using Lease pose = Use();
            stagedb_filter only = ToRaw(filter);
            Hit hit;
            return Answer(Raw.stagedb_closest_point(pose, point, maxDistance, &only, &hit), &hit);
        }

        public int OverlapSphere(Vec3 center, float radius, Span<TriangleId> found, Filter? filter = null)
        {
            using Lease pose = Use();
            stagedb_filter only = ToRaw(filter);
            fixed (TriangleId* items = found)
            {
                return (int)Raw.stagedb_overlap_sphere(pose, center, radius, &only, items, (nuint)found.Length);
            }
        }

        public int OverlapCapsule(Vec3 center, Vec3 halfAxis, float radius, Span<TriangleId> found, Filter? filter = null)
        {
            using Lease pose = Use();
            stagedb_filter only = ToRaw(filter);
            fixed (TriangleId* items = found)
            {
                return (int)Raw.stagedb_overlap_capsule(pose, center, halfAxis, radius, &only, items, (nuint)found.Length);
            }
        }

        public int BoxCandidates(Box box, Span<TriangleId> found, Filter? filter = null)
        {
            using Lease pose = Use();
            stagedb_filter only = ToRaw(filter);
            fixed (TriangleId* items = found)
            {
                return (int)Raw.stagedb_box_candidates(pose, box, &only, items, (nuint)found.Length);
            }
        }

        public int BoxObjects(Box box, Span<uint> found, Filter? filter = null)
        {
            using Lease pose = Use();
            stagedb_filter only = ToRaw(filter);
            fixed (uint* items = found)
            {
                return (int)Raw.stagedb_box_objects(pose, box, &only, items, (nuint)found.Length);
            }
        }

        public Triangle GetTriangle(TriangleId id, Filter? filter = null)
        {
            using Lease pose = Use();
            stagedb_filter only = ToRaw(filter);
            Triangle triangle;
            return Raw.stagedb_triangle_read(pose, id, &only, &triangle) != 0
                ? triangle : throw new ArgumentOutOfRangeException(nameof(id));
        }

        public Hit TriangleClosestPoint(TriangleId id, Vec3 point, Filter? filter = null)
        {
            using Lease pose = Use();
            stagedb_filter only = ToRaw(filter);
            Hit hit;
            return Answer(Raw.stagedb_triangle_closest_point(pose, id, point, &only, &hit), &hit)
                ?? throw new ArgumentOutOfRangeException(nameof(id));
        }

        public Hit TriangleClosestToAxis(TriangleId id, Vec3 center, Vec3 halfAxis, Filter? filter = null)
        {
            using Lease pose = Use();
            stagedb_filter only = ToRaw(filter);
            Hit hit;
            return Answer(Raw.stagedb_triangle_closest_to_axis(pose, id, center, halfAxis, &only, &hit), &hit)
                ?? throw new ArgumentOutOfRangeException(nameof(id));
        }

        private static stagedb_filter ToRaw(Filter? filter) => (filter ?? Everything).ToRaw();

        private static Hit? Answer(byte isHit, Hit* hit) => isHit != 0 ? *hit : (Hit?)null;
    }
}
