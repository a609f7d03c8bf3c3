/* An open stage: its objects, meshes and materials, read in place from a blob.
 *
 * A stage never changes, so any number of threads may use it at once. What changes lives in a pose
 * (<stagedb/pose.h>). Every pointer that these calls give belongs to the stage and lasts until it
 * is closed. `stage` must not be NULL unless a call says so. Later releases may add fields at the
 * end of stagedb_stage_info, stagedb_object, stagedb_mesh, stagedb_material and stagedb_part.
 *
 * A blob may come from a stranger. Opening checks every count, offset and index of its tables, and
 * no call of this library trusts the rest. The arrays that a record points to (vertices, indices,
 * keys, planes) lie inside the blob, but opening does not read them: before your own code follows
 * a mesh's indices, call stagedb_stage_verify. */
#ifndef STAGEDB_STAGE_H
#define STAGEDB_STAGE_H

#include <stagedb/object.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct stagedb_stage stagedb_stage;
typedef struct stagedb_script_engine stagedb_script_engine;

/* How meshes are given. With no flag they are read in place, in the way of Unity and Blender.
 * With any, opening copies what differs, in a time that follows the size of the meshes. Collision
 * is the same either way. */
enum {
    STAGEDB_MESHES_REVERSED = 1,     /* cross(c - a, b - a) points out of a triangle's front */
    STAGEDB_MESHES_UVS_FROM_TOP = 2, /* (0, 0) is a picture's upper left corner, in mappings too */
    STAGEDB_MESHES_FOR_TARGET = 4,   /* both for a stage built for Godot or Unreal; else neither */
};

typedef struct stagedb_stage_options {
    size_t size;
    stagedb_allocator allocator;
    /* What runs its script: see <stagedb/script.h>. Without one, a scripted stage can be drawn and
     * queried, but not simulated. */
    const stagedb_script_engine *scripts;
    /* Gets each line that the script prints, which can be any bytes, on the thread that runs it. It
     * must not call that simulation. May be NULL. */
    void (*print)(void *user, const char *line);
    void *print_user;
    uint64_t mesh_style; /* STAGEDB_MESHES_ flags */
} stagedb_stage_options;

/* clang-format off */
#define STAGEDB_STAGE_OPTIONS_INIT {sizeof(stagedb_stage_options), {NULL, NULL, NULL}, NULL, \
    NULL, NULL, 0}
/* clang-format on */

/* A blob in memory is used in place if its address is a multiple of this. */
#define STAGEDB_BLOB_ALIGNMENT 64

typedef struct stagedb_script {
    const char *file;    /* as the config names it; NULL where there is no script */
    const char *source;  /* likewise */
    stagedb_frame space; /* the frame of the positions, sizes and angles in it */
} stagedb_script;

/* The ball that a stage is meant for. Each is as in stagedb_ball_options. */
typedef struct stagedb_ball_traits {
    float radius, gravity, push, top_speed, drag, tilt, jump;
} stagedb_ball_traits;

typedef struct stagedb_stage_info {
    stagedb_frame frame;
    uint32_t object_count;   /* the designer's objects, numbered from 0 */
    uint32_t fragment_count; /* the pieces of breakable objects, numbered from object_count */
    uint32_t mesh_count;
    uint32_t material_count;
    uint64_t triangle_count; /* of the designer's objects, each instance counted */
    stagedb_box bounds;      /* at rest, around all that is visible or blocks; may be empty */
    float time_limit;        /* 0 for none */
    double duration;        /* of the longest animation by its clock, one way; 0 if nothing moves */
    char gameplay_hash[65]; /* in hexadecimal, as the blob states it */
    stagedb_script script;
    stagedb_ball_traits ball;
    uint32_t action_count; /* see <stagedb/actions.h> */
} stagedb_stage_info;

typedef struct stagedb_object {
    const char *name;
    uint32_t parent;         /* a lower index, or STAGEDB_NONE */
    stagedb_transform local; /* within its parent, at rest */
    stagedb_transform world; /* at rest */

    uint32_t mesh; /* what the designer modelled, or STAGEDB_NONE; instances share one */
    bool visible;  /* false where the mesh is only there to collide */

    stagedb_collider_kind collider;
    uint32_t collision_mesh; /* often the same as `mesh`; STAGEDB_NONE without a collider */
    uint32_t part_count;
    bool is_fragment; /* a piece of its parent, which is absent until a pose breaks that */

    stagedb_role role;
    const char *role_name;
    bool is_sensor;  /* a goal, fall-out volume, collectable or sensor: it does not block */
    uint32_t layers; /* a bit for each layer that it is on */
    uint32_t senses; /* for a sensor, the layers of the balls that it notices */
    float friction, restitution;
    float bumper;   /* the speed that a touch adds along the normal, in units a second */
    int32_t points; /* a collectable's worth */

    stagedb_loop loop;
    double duration; /* of its own animation, one way */
    uint32_t key_count;
    const stagedb_key *keys; /* by ascending time; NULL for an object that has none */
    bool is_animated;        /* it, or an object above it, has keys */

    uint32_t property_count;

    /* Levels of detail are objects. Only the finest is visible and collides, unless a config says
     * otherwise. To draw another, draw it and what is below it in place of the finest and what is
     * below that. */
    uint32_t detail_level; /* 0 unless it is a coarser level, or lies below one */
    uint32_t finest;       /* for a coarser level, the object that it stands for; or STAGEDB_NONE */
    uint32_t coarser;      /* the next level, or STAGEDB_NONE */

    /* A material can have its own friction, restitution, bumper and these next three: see
     * stagedb_stage_surface. Vectors are along the object's own axes, whatever its scale. */
    float rolling_resistance; /* the steepest slope, as rise over run, on which a ball can lie */
    float grip;               /* the share of the player's push that works on it */
    stagedb_vec3 conveyor;    /* the velocity of its surface */
    stagedb_vec3 force;       /* for a sensor, the acceleration of a ball inside it */
    int32_t needs_score;      /* if above 0, a sensor notices only a ball that has this much */
    bool enabled;             /* in a new pose */
    stagedb_motion motion;
} stagedb_object;

/* A run of a mesh's triangles that share a material: one draw call. */
typedef struct stagedb_mesh_group {
    uint32_t material; /* or STAGEDB_NONE */
    uint32_t first_triangle;
    uint32_t triangle_count;
} stagedb_mesh_group;

/* Indexed triangles in an object's own space, where cross(b - a, c - a) points out of the front,
 * unless the stage was opened with a mesh style. */
typedef struct stagedb_mesh {
    uint32_t vertex_count;
    const stagedb_vec3 *positions;
    const stagedb_vec3 *normals; /* NULL only in a mesh that is not meant to be drawn */
    const stagedb_vec2 *uvs; /* NULL if there are none; (0, 0) is a picture's lower left corner */
    uint32_t triangle_count;
    const uint32_t *indices; /* three for each triangle; trust them after stagedb_stage_verify */
    uint32_t group_count;
    const stagedb_mesh_group *groups; /* they cover all the triangles, in order */
    stagedb_box bounds;

    /* Each of these is NULL where the model has none. */
    const stagedb_vec2 *second_uvs; /* a mesh that has these has `uvs` too */
    const stagedb_vec4 *colors; /* linear red, green, blue and opacity, to multiply a material's */
    /* x, y and z point to the right in a normal map, and w * cross(normal, tangent) points up it,
     * where w is 1 or -1. Negate w under a transform that mirrors. */
    const stagedb_vec4 *tangents;
} stagedb_mesh;

/* What a surface's opacity means: that of its material, times its texture's and its vertices'. */
typedef enum stagedb_alpha_mode {
    STAGEDB_ALPHA_OPAQUE = 0, /* nothing */
    STAGEDB_ALPHA_MASK = 1,   /* the surface is cut away where it is below the cutoff */
    STAGEDB_ALPHA_BLEND = 2,
} stagedb_alpha_mode;

typedef enum stagedb_wrap {
    STAGEDB_WRAP_REPEAT = 0,
    STAGEDB_WRAP_CLAMP = 1,
    STAGEDB_WRAP_MIRROR = 2,
} stagedb_wrap;

typedef enum stagedb_sampling {
    STAGEDB_SAMPLING_UNSTATED = 0, /* the game's choice */
    STAGEDB_SAMPLING_NEAREST = 1,
    STAGEDB_SAMPLING_LINEAR = 2,
    STAGEDB_SAMPLING_NONE = 3, /* for mipmaps only: use none */
} stagedb_sampling;

/* How a texture lies on a mesh, and how it is sampled. */
typedef struct stagedb_texture_mapping {
    float transform[2][3]; /* times the column (u, v, 1), it gives the place in the picture */
    uint32_t uv_set;       /* 0 for a mesh's `uvs`; 1 for its `second_uvs`, if it has them */
    stagedb_wrap wrap_u, wrap_v;
    stagedb_sampling magnify, minify, mipmaps;
} stagedb_texture_mapping;

/* A metallic-roughness material, as in glTF: a texture multiplies its factor. Colour and emission
 * textures are sRGB. Occlusion is read from red, roughness from green and metalness from blue. */
typedef struct stagedb_material {
    const char *name;
    float color[4]; /* linear red, green, blue and opacity */
    float emission[3];
    float metallic, roughness;
    /* File names, never paths, in the textures folder of the store or pack; NULL for none. */
    const char *color_texture, *normal_texture, *emission_texture;
    const char *roughness_texture, *metallic_texture;
    const char *occlusion_texture;

    stagedb_alpha_mode alpha_mode;
    float alpha_cutoff;
    bool is_two_sided;        /* its backs are drawn too */
    float emission_strength;  /* multiplies `emission` */
    float normal_scale;       /* multiplies the x and y of the normal texture */
    float occlusion_strength; /* from 0, for none, to 1 */
    stagedb_texture_mapping color_mapping, normal_mapping, emission_mapping;
    stagedb_texture_mapping roughness_mapping, metallic_mapping, occlusion_mapping;
} stagedb_material;

/* One convex part of an object, or one piece of a cut or fractured object, in the object's space.
 * This is what another physics engine needs to make a body of it. */
typedef struct stagedb_part {
    uint32_t mesh; /* its closed surface */
    uint32_t hull; /* the mesh of its convex hull; the same mesh for a convex part */
    uint32_t plane_count;
    const stagedb_plane *planes; /* the hull's flat sides, facing outwards */
    float volume;
    stagedb_vec3 center_of_mass;
    uint32_t fragment; /* the object that it becomes when its owner breaks, or STAGEDB_NONE */
} stagedb_part;

/* Maps a blob. The time taken follows the number of objects, not of triangles. The file may be
 * deleted or renamed over while it is open, but not rewritten in place. `path` is UTF-8, and
 * `options` may be NULL. On failure *stage is NULL, and the status is ARGUMENT, NOT_FOUND, IO,
 * MEMORY, DAMAGED or VERSION. On Windows and from a network disk it is read whole,
 * into memory that is not the allocator's. */
STAGEDB_API stagedb_status stagedb_stage_open(const char *path,
                                              const stagedb_stage_options *options,
                                              stagedb_stage **stage, stagedb_error *error);

/* Likewise from bytes, which stay the caller's and must not change until the stage is closed.
 * They are copied if they are not aligned to STAGEDB_BLOB_ALIGNMENT. */
STAGEDB_API stagedb_status stagedb_stage_open_memory(const void *bytes, size_t size,
                                                     const stagedb_stage_options *options,
                                                     stagedb_stage **stage, stagedb_error *error);

/* Destroy the stage's poses first. Accepts NULL. */
STAGEDB_API void stagedb_stage_close(stagedb_stage *stage);

/* Reads the whole blob, and gives DAMAGED unless its checksum is right, every index of every mesh
 * names a vertex, all vertices, planes and keys are finite, and keys are in order. A checksum
 * shows damage, not forgery: a server should import for itself the stages that it ranks. */
STAGEDB_API stagedb_status stagedb_stage_verify(const stagedb_stage *stage, stagedb_error *error);

STAGEDB_API const stagedb_stage_info *stagedb_stage_describe(const stagedb_stage *stage);

/* These give NULL for an index that names nothing, such as STAGEDB_NONE. An object's properties
 * are sorted by name. */
STAGEDB_API const stagedb_object *stagedb_stage_object(const stagedb_stage *stage, uint32_t object);
STAGEDB_API const stagedb_mesh *stagedb_stage_mesh(const stagedb_stage *stage, uint32_t mesh);
STAGEDB_API const stagedb_material *stagedb_stage_material(const stagedb_stage *stage,
                                                           uint32_t material);
STAGEDB_API const stagedb_part *stagedb_stage_part(const stagedb_stage *stage, uint32_t object,
                                                   uint32_t part);
STAGEDB_API const stagedb_property *stagedb_stage_property(const stagedb_stage *stage,
                                                           uint32_t object, uint32_t property);

/* How an object's triangles of one material feel: as the object says, but for what the material
 * does. `material` may be STAGEDB_NONE, which on a convex collider stands for the material of most
 * of the mesh's triangles. False, and nothing is written, if there is no such object. */
STAGEDB_API bool stagedb_stage_surface(const stagedb_stage *stage, uint32_t object,
                                       uint32_t material, stagedb_surface *surface);

/* The first of the designer's objects with this name, or STAGEDB_NONE. It looks at each in turn,
 * so keep the answer. A NULL name finds nothing. */
STAGEDB_API uint32_t stagedb_stage_find_object(const stagedb_stage *stage, const char *name);

/* The first of the designer's objects, from index `first` on, with this role, or STAGEDB_NONE. */
STAGEDB_API uint32_t stagedb_stage_find_role(const stagedb_stage *stage, stagedb_role role,
                                             uint32_t first);

/* NULL if there is no such object or property, or `name` is NULL. */
STAGEDB_API const stagedb_property *stagedb_stage_find_property(const stagedb_stage *stage,
                                                                uint32_t object, const char *name);

#ifdef __cplusplus
}
#endif

#endif
