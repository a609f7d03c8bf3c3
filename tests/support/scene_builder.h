/* Scenes made in code and opened as stages, with no model file and no importer process.
 *
 *     scene *source = build_scene(memory);
 *     build_object(source, "Floor", build_grid(source, 8, 20));
 *     uint32_t lift = build_object(source, "Lift", build_box(source, (vec3){2, 2, 1}));
 *     build_key(source, lift, 0, (vec3){0, 0, 0});
 *     build_key(source, lift, 2, (vec3){0, 0, 5});
 *     stagedb_pose *pose = open_scene_pose(source);
 *
 * What should not fail ends the process if it does. */
#ifndef TESTS_SUPPORT_SCENE_BUILDER_H
#define TESTS_SUPPORT_SCENE_BUILDER_H

#include <stagedb/pose.h>

#include "importer/blob/blob_write.h"

/* An empty scene in Blender's frame: Z up, metres. */
scene *build_scene(arena *memory);

/* These give the new mesh's index. This one copies three corners for each triangle. */
uint32_t build_triangles(scene *source, const vec3 *corners, uint32_t triangle_count);

/* Around the origin, facing outwards. */
uint32_t build_box(scene *source, vec3 size);

/* A square around the origin at z = 0, facing up, of 2 * cells * cells triangles, with UVs. */
uint32_t build_grid(scene *source, uint32_t cells, float width);

/* Gives the new material's index. */
uint32_t build_material(scene *source, const char *name, vec3 color);

void paint_triangles(scene *source, uint32_t mesh, uint32_t first, uint32_t count,
                     uint32_t material);

/* Gives the index of a new solid at the origin, which collides with its mesh unless that is
 * STAGEDB_NONE. Change the rest in source->objects.items[index]. */
uint32_t build_object(scene *source, const char *name, uint32_t mesh);

/* Appends a key that neither turns nor scales. The pointer lasts until the object's next key. */
stagedb_key *build_key(scene *source, uint32_t object, float time, vec3 position);

/* Gives an object a part that is a box, in the object's space. */
void build_box_part(scene *source, uint32_t object, stagedb_box box, bool is_fragment);

stagedb_transform translation_by(vec3 offset);

/* A little of everything that a blob can hold, in numbers that are the same on any machine. */
scene *build_sample_scene(arena *memory);

/* What glTF has no direct way to say: mirrors, shears that stand and that move, flattened objects,
 * and loops of each kind, which end together after 12 seconds. Its numbers are the same in whatever
 * frame. */
scene *build_twisted_scene(arena *memory, stagedb_frame frame);

blob write_scene(const scene *source);

/* For a handle that then needs no closing. */
stagedb_allocator allocator_in_arena(arena *memory);

/* These live in the arena, or in the scene's, and need no closing. */
stagedb_pose *open_pose(arena *memory, const stagedb_stage *stage);
stagedb_stage *open_scene(const scene *source);
stagedb_pose *open_scene_pose(const scene *source);

#endif
