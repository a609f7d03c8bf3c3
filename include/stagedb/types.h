/* What every stagedb header shares: the version, errors, allocation and geometric values.
 *
 * Lengths are in the units of the stage's frame (see stagedb_frame), and times in seconds.
 * Text is UTF-8 and ends in NUL. The libraries never print, exit or keep global state.
 *
 * A struct that begins with `size` may grow in later releases. Start it from its _INIT macro, never
 * from zeros. Where a call accepts NULL for one, that means the same as the macro. Any other struct
 * keeps its size for ever, unless its header says otherwise. */
#ifndef STAGEDB_TYPES_H
#define STAGEDB_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define STAGEDB_VERSION_MAJOR 0
#define STAGEDB_VERSION_MINOR 2
#define STAGEDB_VERSION_PATCH 0
#define STAGEDB_VERSION "0.2.0"

#ifndef STAGEDB_API
#if defined(__GNUC__) && !defined(_WIN32)
#define STAGEDB_API __attribute__((visibility("default")))
#else
#define STAGEDB_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The index of no object, mesh, material or triangle. */
#define STAGEDB_NONE UINT32_MAX

/* What a call that can fail returns. Later releases may add values. */
typedef enum stagedb_status {
    STAGEDB_OK = 0,
    STAGEDB_ERROR_ARGUMENT = 1,  /* the call itself is wrong */
    STAGEDB_ERROR_MEMORY = 2,    /* an allocation failed */
    STAGEDB_ERROR_IO = 3,        /* the system refused to read or write */
    STAGEDB_ERROR_NOT_FOUND = 4, /* no such file, stage or course */
    STAGEDB_ERROR_DAMAGED = 5,   /* the bytes are not what stagedb wrote */
    STAGEDB_ERROR_VERSION = 6,   /* written by a newer stagedb, or by another program */
    STAGEDB_ERROR_LIMIT = 7,     /* past a documented limit */
    STAGEDB_ERROR_REJECTED = 8,  /* a replay is well formed, but is not verified */
    STAGEDB_ERROR_SCRIPT = 9,    /* a stage's script failed, or nothing is there to run it */
} stagedb_status;

/* Why a call failed. Every call that takes one accepts NULL, and writes it only on failure. */
typedef struct stagedb_error {
    stagedb_status status;
    int line;          /* counted from 1; 0 where there is none */
    char file[512];    /* empty where no file is at fault */
    char message[512]; /* one English sentence, without the file */
} stagedb_error;

/* Where a handle gets its memory. All zeros means malloc and free. `allocate` returns memory
 * aligned as malloc's is, or NULL. `release` is never given NULL. */
typedef struct stagedb_allocator {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory);
    void *user;
} stagedb_allocator;

/* Axes, handedness and unit. The comments give what the Blender point (x, y, z) becomes. */
typedef enum stagedb_frame {
    STAGEDB_FRAME_UNREAL = 0,  /* left-handed, Z up, centimetres: (100x, -100y, 100z) */
    STAGEDB_FRAME_UNITY = 1,   /* left-handed, Y up, metres: (-x, z, -y) */
    STAGEDB_FRAME_GODOT = 2,   /* right-handed, Y up, metres: (x, z, -y) */
    STAGEDB_FRAME_BLENDER = 3, /* right-handed, Z up, metres: (x, y, z) */
} stagedb_frame;

typedef struct stagedb_vec2 {
    float x, y;
} stagedb_vec2;

typedef struct stagedb_vec3 {
    float x, y, z;
} stagedb_vec3;

typedef struct stagedb_vec4 {
    float x, y, z, w;
} stagedb_vec4;

typedef struct stagedb_quaternion {
    float x, y, z, w;
} stagedb_quaternion;

/* An affine map for column vectors: rows[i][3] is the translation. It may mirror and shear. */
typedef struct stagedb_transform {
    float rows[3][4];
} stagedb_transform;

/* An axis-aligned box. It is empty where `lower` exceeds `upper`. */
typedef struct stagedb_box {
    stagedb_vec3 lower, upper;
} stagedb_box;

/* The points p with dot(normal, p) = distance. The normal has unit length. */
typedef struct stagedb_plane {
    stagedb_vec3 normal;
    float distance;
} stagedb_plane;

/* STAGEDB_VERSION of the library that is running, which may be newer than these headers. */
STAGEDB_API const char *stagedb_version(void);

#ifdef __cplusplus
}
#endif

#endif
