/* Where an object is, in the forms that a query needs.
 *
 * An answer is defined in the world: corners are moved there by transform_point, and tested there,
 * so that a sphere stays a sphere under any scale or shear. The way back into the object's space
 * only serves to pass over triangles, and errs on the side of keeping them. */
#ifndef RUNTIME_COLLISION_PLACEMENT_H
#define RUNTIME_COLLISION_PLACEMENT_H

#include "base/transform.h"
#include "runtime/collision/geometry.h"

/* Rounding moves a result by less than this share of the coordinates that went into it. It is 32
 * roundings, of which a transform there, one back and an exact test each take under a third. */
#define ROUNDING_SHARE 0x1p-19F

typedef struct placement {
    bool is_identity, is_mirrored;
    float margin; /* how far rounding may move a result, for a query that is near the object */
    /* How far along each local axis one unit of the world can reach. It is infinite where the
     * transform is collapsed, so that no triangle is passed over. */
    vec3 stretch;
    /* Local gaps along the axes, scaled by these, have a length of at most the world's gap. */
    vec3 shrink;
    vec3 inverse_columns[3]; /* zero where the transform is collapsed */
    stagedb_transform to_world;
} placement;

/* Without a margin. */
placement placement_from(const stagedb_transform *to_world);

/* With the margin for a mesh of these bounds. */
placement placement_of_mesh(const stagedb_transform *to_world, stagedb_box bounds);

/* The same as that gives for the identity. */
placement placement_in_itself(stagedb_box bounds);

/* The fourth axis repeats the third, so that compilers turn a loop over the axes into vectors. */
typedef struct moved_box {
    float lower[4], upper[4];
} moved_box;

/* Finds what holds every point of `local` as transform_point moves it. Gives a placement's margin.
 */
float move_box(const stagedb_transform *to_world, const stagedb_box *local, moved_box *moved);

static inline stagedb_box moved_bounds(const moved_box *moved) {
    return (stagedb_box){{moved->lower[0], moved->lower[1], moved->lower[2]},
                         {moved->upper[0], moved->upper[1], moved->upper[2]}};
}

static inline stagedb_box transform_box(const stagedb_transform *to_world, stagedb_box local) {
    moved_box moved;
    move_box(to_world, &local, &moved);
    return moved_bounds(&moved);
}

#endif
