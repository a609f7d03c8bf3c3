/* The bytes of a blob, for both its reader and its writer. docs/formats.md explains them.
 *
 *     header | data: vertices, indices, colliders, keys, planes | directory | sections
 *                                                               ^ tables_offset
 *
 * Numbers are little-endian, offsets count from the blob's start, and padding is zero. A record
 * never grows: a later release adds a section, and says whether a reader may pass over it. */
#ifndef RUNTIME_BLOB_FORMAT_H
#define RUNTIME_BLOB_FORMAT_H

#include <assert.h>

#include <stagedb/actions.h>

#include "base/hash.h"
#include "base/object_values.h"
#include "runtime/blob/attributes.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "blobs are read in place, which takes a little-endian machine"
#endif

/* As in PNG, the first byte is not ASCII, so that no tool takes a blob for text. */
#define BLOB_MAGIC "\x89stagedb"

enum {
    /* A reader of the first version passes over every tag that it does not know, whatever its
     * flags. So a blob has the second if, and only if, it holds an essential section. */
    BLOB_PLAIN_VERSION = 1,
    BLOB_VERSION = 2,
    BLOB_SECTION_ESSENTIAL = 1, /* a flag: a reader that does not know the tag refuses the blob */

    /* Those that a mesh's, a material's or an object's own record holds. The rest have sections. */
    BLOB_MESH_STREAMS = STREAM_UVS + 1,
    BLOB_MATERIAL_TEXTURES = TEXTURE_METALLIC + 1,
    BLOB_OBJECT_VALUES = OBJECT_VALUE_points + 1,

    BLOB_MAGIC_SIZE = 8,
    BLOB_TAG_SIZE = 4,
    BLOB_ARRAY_ALIGNMENT = 16, /* of all but colliders, which have STAGEDB_BLOB_ALIGNMENT */
    BLOB_GAMEPLAY_HASH_SIZE = 32,
    BLOB_LONGEST_FILE_NAME = 255,

    /* These bound the work of one step. An action reaches its target and all that is below it. */
    BLOB_MOST_ACTIONS = 100000,
    BLOB_MOST_REACH = 4000000,
};

typedef struct blob_header {
    char magic[BLOB_MAGIC_SIZE];
    uint32_t version;
    uint32_t section_count;
    uint64_t size;
    uint64_t tables_offset;
    uint64_t data_checksum;
    uint64_t padding[2];
    uint64_t tables_checksum;
} blob_header;

/* An entry of the directory. */
typedef struct blob_section {
    char tag[BLOB_TAG_SIZE];
    uint32_t flags;
    uint64_t offset, size;
} blob_section;

/* In the records below, a name is an offset into the TEXT section. */

typedef struct blob_stage {
    uint32_t frame;
    uint32_t object_count; /* the designer's; the objects after them are fragments */
    float time_limit;
    uint32_t padding;
    stagedb_box bounds;
    unsigned char gameplay_hash[BLOB_GAMEPLAY_HASH_SIZE];
} blob_stage;

/* Each object takes the next parts and properties of their sections. */
typedef struct blob_object {
    uint32_t name, role_name;
    uint32_t parent;
    uint32_t mesh, collision_mesh;
    uint8_t visible, collider, role, loop;
    stagedb_transform local;
    uint32_t layers, senses;
    float friction, restitution, bumper;
    int32_t points;
    uint32_t part_count, property_count, key_count;
    uint32_t padding;
    uint64_t keys;
    double duration;
} blob_object;

/* Each mesh takes the next groups of their section. What it lacks has the offset 0. */
typedef struct blob_mesh {
    uint32_t vertex_count, triangle_count, group_count;
    uint32_t padding;
    uint64_t streams[BLOB_MESH_STREAMS], indices;
    uint64_t collider, collider_size;
    stagedb_box bounds;
} blob_mesh;

/* A texture that it lacks is STAGEDB_NONE. */
typedef struct blob_material {
    uint32_t name;
    float color[4], emission[3];
    float metallic, roughness;
    uint32_t textures[BLOB_MATERIAL_TEXTURES];
} blob_material;

/* A further stream of a mesh. One whose number a reader does not know is passed over. */
typedef struct blob_stream {
    uint32_t mesh, stream;
    uint64_t values;
} blob_stream;

/* For a material that differs in these from material_default and alpha_mode_for. */
typedef struct blob_finish {
    uint32_t material;
    uint8_t alpha_mode, is_two_sided, padding[2];
    float alpha_cutoff, emission_strength, normal_scale, occlusion_strength;
} blob_finish;

/* For a further texture, or one with a mapping of its own. An unknown use is passed over. */
typedef struct blob_texture {
    uint32_t material, name;
    float transform[2][3];
    uint8_t use, uv_set, wrap_u, wrap_v, magnify, minify, mipmaps, padding;
} blob_texture;

/* For an object whose level of detail is not 0. They ascend by `finest`, and then by level. */
typedef struct blob_level {
    uint32_t object, level, finest;
} blob_level;

/* A further value of an object, where it is not the usual one; or a value that a material has. */
typedef struct blob_value {
    uint32_t owner, value;
    value_numbers numbers;
} blob_value;

/* At most one. Its source is Lua 5.4, and its space is the frame of the numbers in that. */
typedef struct blob_script {
    uint32_t file, source;
    uint32_t space;
    uint32_t padding;
} blob_script;

/* At most one, where the ball is not the plain one. */
typedef struct blob_ball {
    stagedb_ball_traits traits;
    uint32_t padding;
} blob_ball;

/* For an object with keys whose motion is not the plain one. */
typedef struct blob_clock {
    uint32_t object, playing;
    double period, phase;
} blob_clock;

/* They ascend by object, and then by trigger. */
typedef struct blob_action {
    uint32_t object, target, signal;
    uint8_t trigger, kind, padding[6];
    stagedb_vec3 vector;
    double amount, delay;
} blob_action;

typedef struct blob_part {
    uint32_t mesh, hull, fragment;
    uint32_t plane_count;
    uint64_t planes;
    float volume;
    stagedb_vec3 center_of_mass;
} blob_part;

typedef struct blob_property {
    uint32_t name, text;
    uint32_t type;
    uint32_t padding;
    double numbers[3];
} blob_property;

static_assert(sizeof(blob_header) == 64, "the format is fixed");
static_assert(sizeof(blob_section) == 24, "the format is fixed");
static_assert(sizeof(blob_stage) == 72, "the format is fixed");
static_assert(sizeof(blob_object) == 128, "the format is fixed");
static_assert(sizeof(blob_mesh) == 88, "the format is fixed");
static_assert(sizeof(blob_material) == 60, "the format is fixed");
static_assert(sizeof(blob_stream) == 16, "the format is fixed");
static_assert(sizeof(blob_finish) == 24, "the format is fixed");
static_assert(sizeof(blob_texture) == 40, "the format is fixed");
static_assert(sizeof(blob_level) == 12, "the format is fixed");
static_assert(sizeof(blob_value) == 32, "the format is fixed");
static_assert(sizeof(blob_script) == 16, "the format is fixed");
static_assert(sizeof(blob_ball) == 32, "the format is fixed");
static_assert(sizeof(blob_clock) == 24, "the format is fixed");
static_assert(sizeof(blob_action) == 48, "the format is fixed");
static_assert(sizeof(blob_part) == 40, "the format is fixed");
static_assert(sizeof(blob_property) == 40, "the format is fixed");
static_assert(sizeof(stagedb_mesh_group) == 12, "stored as it is");
static_assert(sizeof(stagedb_key) == 56, "stored as it is");
static_assert(sizeof(stagedb_plane) == 16, "stored as it is");

typedef enum blob_table {
    BLOB_STAGE,
    BLOB_OBJECTS,
    BLOB_MESHES,
    BLOB_GROUPS,
    BLOB_MATERIALS,
    BLOB_PARTS,
    BLOB_PROPERTIES,
    BLOB_TEXT,
    BLOB_STREAMS,
    BLOB_FINISHES,
    BLOB_TEXTURES,
    BLOB_LEVELS,
    BLOB_VALUES,
    BLOB_SCRIPT,
    BLOB_BALL,
    BLOB_SURFACES,
    BLOB_CLOCKS,
    BLOB_ACTIONS,
    BLOB_NEIGHBOURS,
    BLOB_TABLE_COUNT,
} blob_table;

/* All but the first kind are left out of a blob where they would be empty. */
typedef enum blob_table_need {
    TABLE_ALWAYS,
    TABLE_OPTIONAL,  /* the stage plays the same for a reader that passes over it */
    TABLE_ESSENTIAL, /* it does not, so the gameplay hash must cover what the table says */
} blob_table_need;

typedef struct blob_table_format {
    char tag[BLOB_TAG_SIZE + 1];
    size_t record_size;
    blob_table_need need;
} blob_table_format;

static inline blob_table_format blob_table_describe(blob_table table) {
    static const blob_table_format formats[BLOB_TABLE_COUNT] = {
        [BLOB_STAGE] = {"STAG", sizeof(blob_stage), TABLE_ALWAYS},
        [BLOB_OBJECTS] = {"OBJS", sizeof(blob_object), TABLE_ALWAYS},
        [BLOB_MESHES] = {"MESH", sizeof(blob_mesh), TABLE_ALWAYS},
        [BLOB_GROUPS] = {"GRPS", sizeof(stagedb_mesh_group), TABLE_ALWAYS},
        [BLOB_MATERIALS] = {"MATS", sizeof(blob_material), TABLE_ALWAYS},
        [BLOB_PARTS] = {"PART", sizeof(blob_part), TABLE_ALWAYS},
        [BLOB_PROPERTIES] = {"PROP", sizeof(blob_property), TABLE_ALWAYS},
        [BLOB_TEXT] = {"TEXT", 1, TABLE_ALWAYS},
        [BLOB_STREAMS] = {"STRM", sizeof(blob_stream), TABLE_OPTIONAL},
        [BLOB_FINISHES] = {"FINI", sizeof(blob_finish), TABLE_OPTIONAL},
        [BLOB_TEXTURES] = {"TEXS", sizeof(blob_texture), TABLE_OPTIONAL},
        [BLOB_LEVELS] = {"LODS", sizeof(blob_level), TABLE_OPTIONAL},
        [BLOB_VALUES] = {"VALS", sizeof(blob_value), TABLE_ESSENTIAL},
        [BLOB_SCRIPT] = {"LUAS", sizeof(blob_script), TABLE_ESSENTIAL},
        [BLOB_BALL] = {"BALL", sizeof(blob_ball), TABLE_ESSENTIAL},
        [BLOB_SURFACES] = {"SURF", sizeof(blob_value), TABLE_ESSENTIAL},
        [BLOB_CLOCKS] = {"CLKS", sizeof(blob_clock), TABLE_ESSENTIAL},
        [BLOB_ACTIONS] = {"ACTS", sizeof(blob_action), TABLE_ESSENTIAL},
        [BLOB_NEIGHBOURS] = {"NEAR", sizeof(uint32_t), TABLE_OPTIONAL},
    };
    return formats[table];
}

/* BLOB_TABLE_COUNT for a tag that this release does not know. */
static inline blob_table blob_table_of(const blob_section *section) {
    blob_table table = 0;
    while (table < BLOB_TABLE_COUNT &&
           memcmp(section->tag, blob_table_describe(table).tag, BLOB_TAG_SIZE) != 0) {
        table++;
    }
    return table;
}

/* The first address from `room` on where a blob can be used in place. */
static inline void *blob_align(void *room) {
    return (char *)room + (0 - (uintptr_t)room) % STAGEDB_BLOB_ALIGNMENT;
}

/* Both checksums are of a whole blob whose header has a sound size and tables_offset. */

static inline uint64_t blob_data_checksum(const blob_header *header) {
    return hash_bytes(header + 1, (size_t)header->tables_offset - sizeof *header, 0);
}

/* It covers the rest of the header too. */
static inline uint64_t blob_tables_checksum(const blob_header *header) {
    uint64_t seed = hash_bytes(header, offsetof(blob_header, tables_checksum), 0);
    const char *tables = (const char *)header + header->tables_offset;
    return hash_bytes(tables, (size_t)(header->size - header->tables_offset), seed);
}

static inline bool motion_is_plain(const stagedb_motion *motion) {
    return motion->period == 0 && motion->phase == 0 && motion->playing;
}

static inline bool action_is_for_clock(stagedb_action_kind kind) {
    return kind <= STAGEDB_ACTION_REVERSE;
}

/* As against the ball, or nothing. */
static inline bool action_changes_stage(stagedb_action_kind kind) {
    return kind <= STAGEDB_ACTION_BREAK;
}

static inline bool role_is_sensor(stagedb_role role) {
    return role == STAGEDB_ROLE_GOAL || role == STAGEDB_ROLE_FALLOUT ||
           role == STAGEDB_ROLE_COLLECTABLE || role == STAGEDB_ROLE_SENSOR;
}

#endif
