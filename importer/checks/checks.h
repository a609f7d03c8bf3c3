/* The playability checks. Where one cannot tell a mistake from a design, it says nothing.
 * docs/checks-and-pictures.md gives each rule. */
#ifndef IMPORTER_CHECKS_CHECKS_H
#define IMPORTER_CHECKS_CHECKS_H

#include <stagedb/collision.h>
#include <stagedb/pose.h>

#include "importer/import.h"

/* In metres. The ball is the one that `stagedb simulate` rolls unless it is told otherwise. */
#define BALL_RADIUS 0.5F
#define CONTACT_GAP 0.01F /* surfaces nearer than this are in the same place */

typedef ARRAY(uint32_t) object_list;

/* What the checks share. */
typedef struct inspection {
    import_job *job;
    arena *memory; /* lasts for the checks */
    const stagedb_stage *stage;
    const stagedb_pose *pose; /* at time 0 */
    uint32_t object_count;
    vec3 up;
    float metre; /* in the stage's units */
    object_list solids, spawns, goals, fallouts;
    stagedb_box solid_bounds;
    bool *is_upside_down; /* for each object, whether that has been reported */
} inspection;

/* The stage has a spawn and a goal, each spawn is in the open above a floor, and no goal lies
 * beyond a fall-out volume. */
void check_markers(inspection *look);

/* No floor faces down. */
void check_floors(inspection *look);

/* The stage is of a likely size, and within the triangle budget. */
void check_size(inspection *look);

/* What repeats ends where it starts. */
void check_loops(inspection *look);

/* Once for each object, whichever check finds it. */
void report_upside_down(inspection *look, uint32_t object);

/* Visits up to `most` triangles that are spread evenly over an object's collider. */
typedef struct triangle_sample {
    const stagedb_pose *pose;
    stagedb_triangle_id next;
    uint32_t stride; /* how many triangles each one stands for */
} triangle_sample;

triangle_sample sample_triangles(const inspection *look, uint32_t object, uint32_t most);
bool sample_next(triangle_sample *sample, stagedb_triangle *triangle);

static inline const char *object_name(const inspection *look, uint32_t object) {
    return stagedb_stage_object(look->stage, object)->name;
}

static inline import_place object_place(const inspection *look, uint32_t object) {
    return look->job->notes.items[object].place;
}

static inline vec3 raised(const inspection *look, vec3 point, float metres) {
    return vec3_add_scaled(point, look->up, metres * look->metre);
}

static inline vec3 downwards(const inspection *look) {
    return vec3_scale(look->up, -1);
}

#endif
