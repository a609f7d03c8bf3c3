/* Asking a posed stage what a box, a segment, or a still or moving sphere or capsule touches.
 *
 * These hold for every call here:
 * - Points and lengths are in the stage's units, and in world space unless the filter says
 *   otherwise. A query with a negative radius, a NaN, or a length beyond STAGEDB_MOST_DISTANCE
 *   finds nothing.
 * - `filter` may be NULL, which means STAGEDB_FILTER_INIT. No other pointer may, unless it says so.
 * - Nothing is allocated and nothing is kept. Any number of threads may query one pose, as long as
 *   none changes it meanwhile.
 * - Answers are the same bits on every machine. Of equally good hits, the lowest object wins, and
 *   then the lowest triangle.
 * - A call that lists returns how many it found, in ascending order of object and then triangle.
 *   Where that is more than `capacity`, the buffer holds the lowest ones. The buffer may be NULL if
 *   `capacity` is 0.
 * - A call that returns false leaves its output as it was. */
#ifndef STAGEDB_COLLISION_H
#define STAGEDB_COLLISION_H

#include <stagedb/pose.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The largest radius, and distance from the origin. For a segment without an end, cast a ray. */
#define STAGEDB_MOST_DISTANCE 1e18F

typedef enum stagedb_filter_flag {
    /* Leaves out triangles that face the way a cast is going, or away from a point or the centre
     * of a still sphere or capsule. The calls that list candidates or objects ignore it. */
    STAGEDB_FILTER_CULL_BACK = 1,
    STAGEDB_FILTER_SENSORS = 2,   /* adds goals, fall-out volumes, collectables and sensors */
    STAGEDB_FILTER_NO_SOLIDS = 4, /* leaves out all but those */
    STAGEDB_FILTER_LOCAL = 8,     /* the query and its answer are in the space of `object` */
} stagedb_filter_flag;

/* What a query looks at. Objects that are switched off are always left out. */
typedef struct stagedb_filter {
    size_t size;
    uint32_t layers;  /* an object counts if it is on one of these */
    uint32_t flags;   /* a sum of stagedb_filter_flag */
    uint32_t object;  /* only this object, or STAGEDB_NONE for all */
    uint32_t ignored; /* never this object, or STAGEDB_NONE */
} stagedb_filter;

/* Both sides of every solid object, in world space. */
/* clang-format off */
#define STAGEDB_FILTER_INIT {sizeof(stagedb_filter), UINT32_MAX, 0, STAGEDB_NONE, STAGEDB_NONE}
/* clang-format on */

/* One triangle of a stage. An object's triangles are numbered from 0 by their geometry alone, so
 * that a new export, another order of faces or another material leaves the numbers as they are. */
typedef struct stagedb_triangle_id {
    uint32_t object, triangle;
} stagedb_triangle_id;

typedef struct stagedb_triangle {
    stagedb_vec3 corners[3]; /* cross(b - a, c - a) points out of the front, even when mirrored */
    uint32_t material;       /* of the stage, or STAGEDB_NONE */
    /* Bit i is set where the edge from corner i to the next can be hit from the front: it is open,
     * joins more than two faces, or is convex by more than 5 degrees in the object's own space. */
    uint32_t exposed_edges;
} stagedb_triangle;

typedef struct stagedb_hit {
    uint32_t object, triangle;
    uint32_t material;     /* of the stage, or STAGEDB_NONE */
    float fraction;        /* how far a cast got, from 0 to 1; for a closest point, 0 */
    float distance;        /* how far a cast got, or how far away a closest point is, in units */
    stagedb_vec3 position; /* on the triangle */
    stagedb_vec3 normal;   /* of unit length, from the triangle towards what touched it */
    bool is_back;          /* the triangle was touched from behind */
} stagedb_hit;

/* Finds the first triangle between two points. No segment slips between triangles that share an
 * edge or a corner. One without a length hits nothing, and one in a triangle's plane may miss it.
 * With a NULL `hit` the call stops at any triangle, which is faster: use that for line of sight. */
STAGEDB_API bool stagedb_cast_segment(const stagedb_pose *pose, stagedb_vec3 from, stagedb_vec3 to,
                                      const stagedb_filter *filter, stagedb_hit *hit);

/* The same without an end. The hit's fraction counts lengths of `direction`, and may exceed 1. */
STAGEDB_API bool stagedb_cast_ray(const stagedb_pose *pose, stagedb_vec3 origin,
                                  stagedb_vec3 direction, const stagedb_filter *filter,
                                  stagedb_hit *hit);

typedef struct stagedb_ray {
    stagedb_vec3 origin, direction;
    float reach; /* in lengths of `direction`: 1 makes it a segment, and INFINITY endless */
} stagedb_ray;

/* Casts `count` rays, with the answers that each gets alone, and gives how many hit.
 * `has_hit` gets a value for each ray. So does `hits`, for those that hit, unless it is NULL, which
 * is faster. It gains most where neighbours in the array share an origin and run close together.
 * The arrays may be NULL if `count` is 0. It takes about 64 KiB of stack. */
STAGEDB_API size_t stagedb_cast_rays(const stagedb_pose *pose, const stagedb_ray *rays,
                                     size_t count, const stagedb_filter *filter, bool *has_hit,
                                     stagedb_hit *hits);

/* Finds what a sphere first touches as its centre moves between two points. One that touches at
 * the start hits at fraction 0. `hit` may be NULL, as above. A radius of 0 casts a segment. */
STAGEDB_API bool stagedb_cast_sphere(const stagedb_pose *pose, stagedb_vec3 from, stagedb_vec3 to,
                                     float radius, const stagedb_filter *filter, stagedb_hit *hit);

/* The same for a capsule, which does not turn on its way. A capsule is all within `radius` of its
 * axis, which runs from its centre less `half_axis` to its centre plus `half_axis`. For an upright
 * one that is up * (height / 2 - radius). A `half_axis` of zero casts a sphere. */
STAGEDB_API bool stagedb_cast_capsule(const stagedb_pose *pose, stagedb_vec3 from, stagedb_vec3 to,
                                      stagedb_vec3 half_axis, float radius,
                                      const stagedb_filter *filter, stagedb_hit *hit);

/* Finds the nearest point of the stage, no further away than `max_distance`, which may be
 * INFINITY. With a NULL `hit` the call stops at any triangle that is near enough. */
STAGEDB_API bool stagedb_closest_point(const stagedb_pose *pose, stagedb_vec3 point,
                                       float max_distance, const stagedb_filter *filter,
                                       stagedb_hit *hit);

/* Lists the triangles that a sphere touches. */
STAGEDB_API size_t stagedb_overlap_sphere(const stagedb_pose *pose, stagedb_vec3 center,
                                          float radius, const stagedb_filter *filter,
                                          stagedb_triangle_id *found, size_t capacity);

/* Lists the triangles that a capsule touches. */
STAGEDB_API size_t stagedb_overlap_capsule(const stagedb_pose *pose, stagedb_vec3 center,
                                           stagedb_vec3 half_axis, float radius,
                                           const stagedb_filter *filter, stagedb_triangle_id *found,
                                           size_t capacity);

/* Lists candidates: every triangle that meets a box, and maybe others whose bounds do.
 * The box may be infinite. */
STAGEDB_API size_t stagedb_box_candidates(const stagedb_pose *pose, stagedb_box box,
                                          const stagedb_filter *filter, stagedb_triangle_id *found,
                                          size_t capacity);

/* What one step of a ball can touch: the sphere where it is, and the way its centre came. */
typedef struct stagedb_step_shape {
    stagedb_vec3 center;
    float radius;
    stagedb_vec3 from, to;
} stagedb_step_shape;

/* Lists candidates, in one walk: every triangle that meets the sphere or the segment, and maybe
 * others nearby. Only those above `after` count, unless that is NULL. */
STAGEDB_API size_t stagedb_step_candidates(const stagedb_pose *pose,
                                           const stagedb_step_shape *shape,
                                           const stagedb_triangle_id *after,
                                           const stagedb_filter *filter, stagedb_triangle_id *found,
                                           size_t capacity);

/* Lists the objects whose colliders' bounds, with a little room for rounding, meet a box.
 * The box may be infinite. */
STAGEDB_API size_t stagedb_box_objects(const stagedb_pose *pose, stagedb_box box,
                                       const stagedb_filter *filter, uint32_t *found,
                                       size_t capacity);

/* Reads one triangle. False if there is none of that id. Of the filter, this call and the next
 * two heed only STAGEDB_FILTER_LOCAL. */
STAGEDB_API bool stagedb_triangle_read(const stagedb_pose *pose, stagedb_triangle_id id,
                                       const stagedb_filter *filter, stagedb_triangle *triangle);

/* Finds one triangle's nearest point, which turns an overlap into a contact. False if there is no
 * triangle of that id. */
STAGEDB_API bool stagedb_triangle_closest_point(const stagedb_pose *pose, stagedb_triangle_id id,
                                                stagedb_vec3 point, const stagedb_filter *filter,
                                                stagedb_hit *hit);

/* Finds one triangle's nearest point to a capsule's axis. Moving the capsule along the hit's normal
 * by its radius less the hit's distance frees it of the triangle. So the distance is negative where
 * the axis goes through the triangle. False if there is no triangle of that id. */
STAGEDB_API bool stagedb_triangle_closest_to_axis(const stagedb_pose *pose, stagedb_triangle_id id,
                                                  stagedb_vec3 center, stagedb_vec3 half_axis,
                                                  const stagedb_filter *filter, stagedb_hit *hit);

#ifdef __cplusplus
}
#endif

#endif
