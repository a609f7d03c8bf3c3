/* A pose: where each object of a stage is at one moment, and whether it is there at all.
 *
 * Only creating a pose allocates. The calls that take a const pose may run on many threads at
 * once, while no other call does. One may wait for another, which is doing work that the last
 * change put off. `pose` must not be NULL unless a call says so. The same calls give the same bits
 * on every machine. */
#ifndef STAGEDB_POSE_H
#define STAGEDB_POSE_H

#include <stagedb/stage.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct stagedb_pose stagedb_pose;

typedef struct stagedb_pose_options {
    size_t size;
    stagedb_allocator allocator;
} stagedb_pose_options;

/* clang-format off */
#define STAGEDB_POSE_OPTIONS_INIT {sizeof(stagedb_pose_options), {NULL, NULL, NULL}}
/* clang-format on */

/* A new pose is the rest pose: the scene as it was saved, which need not be that of time 0. The
 * stage must outlive it. `options` may be NULL. On failure *pose is NULL, and the status is
 * ARGUMENT or MEMORY. */
STAGEDB_API stagedb_status stagedb_pose_create(const stagedb_stage *stage,
                                               const stagedb_pose_options *options,
                                               stagedb_pose **pose, stagedb_error *error);

/* Accepts NULL. */
STAGEDB_API void stagedb_pose_destroy(stagedb_pose *pose);

STAGEDB_API const stagedb_stage *stagedb_pose_stage(const stagedb_pose *pose);

/* Back to the rest pose, with every switch and clock as the stage has it, and nothing overridden or
 * broken. */
STAGEDB_API void stagedb_pose_reset(stagedb_pose *pose);

/* Poses the animated objects at `seconds` from the start of the take, each by its own clock and
 * loop. Still objects cost nothing. The result does not depend on earlier times, so time may jump
 * or run backwards. A time that is not finite counts as 0. */
STAGEDB_API void stagedb_pose_set_time(stagedb_pose *pose, double seconds);

/* Holds an object at a transform within its parent, whatever the time; its children follow. NULL
 * hands it back to its keys, or to its rest. ARGUMENT if there is no such object, or the transform
 * is not finite. */
STAGEDB_API stagedb_status stagedb_pose_override(stagedb_pose *pose, uint32_t object,
                                                 const stagedb_transform *local,
                                                 stagedb_error *error);

/* Switches an object off, with everything below it, or on again. ARGUMENT if there is no such
 * object. */
STAGEDB_API stagedb_status stagedb_pose_set_enabled(stagedb_pose *pose, uint32_t object,
                                                    bool enabled, stagedb_error *error);

/* Breaks an object, or mends it. Its fragments (see stagedb_part) take its place, and move when
 * they are overridden. Its other children stay. ARGUMENT if it has no fragments. */
STAGEDB_API stagedb_status stagedb_pose_set_broken(stagedb_pose *pose, uint32_t object, bool broken,
                                                   stagedb_error *error);

/* Whether an object is there to be drawn and touched: not switched off, not broken, and not the
 * fragment of a whole object. False if there is no such object. */
STAGEDB_API bool stagedb_pose_is_active(const stagedb_pose *pose, uint32_t object);

/* An object's transform into the world, and within its parent. NULL if there is no such object.
 * The pointer lasts as long as the pose, and what it points to follows the pose. So from the
 * first call for an animated object on, a simulation poses all of those at each advance. */
STAGEDB_API const stagedb_transform *stagedb_pose_world(const stagedb_pose *pose, uint32_t object);
STAGEDB_API const stagedb_transform *stagedb_pose_local(const stagedb_pose *pose, uint32_t object);

/* Whether an object's world transform mirrors, so that a renderer must flip its winding. */
STAGEDB_API bool stagedb_pose_is_mirrored(const stagedb_pose *pose, uint32_t object);

/* Places a mesh (an object's own, its collision mesh or a part's) where `object` is. Writes the
 * world-space corners of at most `capacity` triangles, from triangle `first` on, and gives how many
 * triangles that was: 0 past the end, or without such an object or mesh. `corners` has room for
 * 3 * capacity points. Under any mirroring, cross(b - a, c - a) points out of the front, unless the
 * stage's mesh style reverses that. It is safe on a stage that was not verified. */
STAGEDB_API uint32_t stagedb_pose_triangles(const stagedb_pose *pose, uint32_t object,
                                            uint32_t mesh, uint32_t first, stagedb_vec3 *corners,
                                            uint32_t capacity);

#ifdef __cplusplus
}
#endif

#endif
