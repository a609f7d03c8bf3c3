/* Binary FBX 7.4 files for tests and benchmarks, laid out and compressed as exporters do it.
 *
 * Everything is given in Blender's frame: right-handed, Z up, metres. Zeroed fields are defaults.
 *
 *     fbx_write_floor("a.fbx", 200, 1.5F);
 *     FBX_WRITE("b.fbx", {.name = "Lift", .mesh = fbx_box(memory, (vec3){2, 2, 1})},
 *                        {.name = "Spawn", .parent = "Lift", .position = {0, 0, 1}});
 */
#ifndef TESTS_SUPPORT_FBX_WRITER_H
#define TESTS_SUPPORT_FBX_WRITER_H

#include <stagedb/object.h>

#include "base/program/text.h"
#include "base/vector.h"

/* Polygons whose corners run anticlockwise, seen from the front. UVs are each vertex's x and y. */
typedef struct fbx_mesh {
    size_t vertex_count;
    const vec3 *positions;
    const vec3 *normals; /* one for each vertex; NULL for flat shading */
    size_t polygon_count;
    const uint32_t *polygon_sizes; /* NULL for triangles */
    const uint32_t *corners;       /* vertex indexes, polygon after polygon */
    const uint32_t *materials;     /* for each polygon, one of its object's; NULL for the first */
} fbx_mesh;

typedef struct fbx_material {
    const char *name;
    vec3 color;
    const char *texture; /* the colour texture's relative path */
    buffer embedded;     /* its bytes, to embed them */
} fbx_material;

/* Each of the nine numbers has a curve of its own. */
typedef struct fbx_key {
    double time; /* seconds */
    vec3 position, rotation, scale;
} fbx_key;

typedef enum fbx_interpolation {
    FBX_LINEAR,
    FBX_STEPPED,
    FBX_CUBIC, /* with automatic tangents */
    FBX_EASED, /* cubic, with tangents that are stated to be level */
} fbx_interpolation;

/* One with keys and the name of an earlier one only adds a take to that. */
typedef struct fbx_object {
    const char *name;
    const char *parent; /* the name of an earlier object */
    vec3 position;
    vec3 rotation;                   /* degrees about X, then Y, then Z */
    vec3 scale;                      /* all zeros mean (1, 1, 1), in keys too */
    fbx_interpolation interpolation; /* of the keys */
    const fbx_mesh *mesh;            /* objects with the same pointer are instances */
    size_t material_count;
    const fbx_material *materials;
    size_t property_count;
    const stagedb_property *properties;
    size_t setting_count;
    const stagedb_property *settings; /* FBX's own: RotationPivot, PreRotation, InheritType... */
    size_t key_count;
    const fbx_key *keys;
    const char *take; /* that the keys are in; default "Scene" */
} fbx_object;

/* For an fbx_object's lists: {"Lift", FBX_KEYS({.time = 0}, {.time = 2, .position.z = 3})}. */
#define FBX_LIST(type, list, count, ...)                                                           \
    .list = (type[]){__VA_ARGS__}, .count = COUNT_OF(((type[]){__VA_ARGS__}))
#define FBX_KEYS(...) FBX_LIST(fbx_key, keys, key_count, __VA_ARGS__)
#define FBX_MATERIALS(...) FBX_LIST(fbx_material, materials, material_count, __VA_ARGS__)
#define FBX_PROPERTIES(...) FBX_LIST(stagedb_property, properties, property_count, __VA_ARGS__)
#define FBX_SETTINGS(...) FBX_LIST(stagedb_property, settings, setting_count, __VA_ARGS__)

#define TEXT_PROPERTY(name, text)                                                                  \
    {                                                                                              \
        name, text, STAGEDB_PROPERTY_TEXT, {                                                       \
            0                                                                                      \
        }                                                                                          \
    }
#define NUMBER_PROPERTY(name, value)                                                               \
    {                                                                                              \
        name, NULL, STAGEDB_PROPERTY_NUMBER, {                                                     \
            value                                                                                  \
        }                                                                                          \
    }
#define VECTOR_PROPERTY(name, ...)                                                                 \
    {                                                                                              \
        name, NULL, STAGEDB_PROPERTY_VECTOR, {                                                     \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

typedef struct fbx_scene {
    size_t object_count;
    const fbx_object *objects;
    const char *creator; /* default: one that passes for Blender */
    const char *created; /* a timestamp, to make a re-export differ in its bytes */
} fbx_scene;

buffer fbx_encode(arena *memory, const fbx_scene *scene);

/* These create the folders on the way. */
void fbx_write(const char *path, const fbx_object *objects, size_t count);

#define FBX_WRITE(path, ...)                                                                       \
    fbx_write(path, (fbx_object[]){__VA_ARGS__}, COUNT_OF(((fbx_object[]){__VA_ARGS__})))

/* One object, "Floor": fbx_grid of 20 metres, with its vertices at z = `height`. */
void fbx_write_floor(const char *path, size_t triangle_count, float height);

/* One object, "Terrain": fbx_terrain of 100 metres, with hills of up to 2. */
void fbx_write_terrain(const char *path, size_t triangle_count);

/* "Object0", "Object1"...: terrains of 2 metres, all different, 3 metres apart in rows of 100. */
void fbx_write_objects(const char *path, size_t object_count, size_t triangles_each);

/* A box around the origin, of six quads. */
const fbx_mesh *fbx_box(arena *memory, vec3 size);

/* A level square around the Z axis that faces up, of exactly `triangle_count` triangles. Where
 * they do not fill it, the row at the highest y is cut short. */
const fbx_mesh *fbx_grid(arena *memory, size_t triangle_count, float width, float height);

/* The same with smooth hills, between z = 0 and `height`. */
const fbx_mesh *fbx_terrain(arena *memory, size_t triangle_count, float width, float height);

/* One polygon. The points are not copied. */
const fbx_mesh *fbx_polygon(arena *memory, const vec3 *points, size_t count);

#endif
