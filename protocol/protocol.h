/* What the pipeline and stagedb-import say to each other.
 *
 * The importer reads a request from stdin, writes its files into the request's output folder, and
 * writes a result to stdout, whether or not the stage was good. It then waits for the next request,
 * until its input ends. To end without an answer is a fault of the machine or the importer, and
 * the last line on stderr says which.
 *
 * For stages with .blend files it is started with `--blender PROGRAM`, and keeps that running.
 *
 * A result names no path, so that it still holds when the stage is moved, renamed or copied. */
#ifndef PROTOCOL_PROTOCOL_H
#define PROTOCOL_PROTOCOL_H

#include "base/hash.h"
#include "base/program/diagnostic.h"
#include "base/program/picture_style.h"
#include "base/program/reference.h"

/* The project's limits, which the importer enforces on what it reads. */
typedef struct import_limits {
    uint64_t file_bytes;
    uint64_t triangles; /* counting every instance */
    uint64_t objects;
    uint64_t depth;
    uint64_t triangle_budget; /* past this a stage gets a warning; 0 for none */
} import_limits;

typedef struct import_request {
    const char *root;     /* the stage folder's real path */
    const char *output;   /* an empty folder */
    const char *folder;   /* the stage's own folder, relative to the root */
    text_list models;     /* relative to the root */
    const char *settings; /* the part of the config that shapes the blob, in canonical form */
    stagedb_frame target;
    import_limits limits;
    picture_style thumbnail; /* a side of 0 is the usual one */
    uint64_t memory_bytes;   /* for this one import; 0 for no limit */
} import_request;

/* An anchor stands in for a path: it is a model's index in the request, or one of these. */
enum {
    ANCHOR_CONFIG = -1,
    ANCHOR_BLENDER = -2, /* for the input that the pipeline adds, with its version's hash */
    ANCHOR_SCRIPT = -3,  /* only for a problem: the file that the config's `script` names */
    ANCHOR_NAMES = -4,   /* for one that it adds where the models' names count, with their hash */
};

/* A file that the import read or looked for. The models themselves come first. */
typedef struct import_input {
    int anchor;
    const char
        *written; /* as given to reference_resolve, from the anchor's folder; "" for a model */
    reference_state state;
    content_hash hash; /* of the bytes that were read; empty where none were */
} import_input;

typedef enum artifact_kind {
    ARTIFACT_BLOB,
    ARTIFACT_TEXTURE,
    ARTIFACT_PREVIEW,
    ARTIFACT_PAR, /* the pipeline makes these itself */
    ARTIFACT_KIND_COUNT,
} artifact_kind;

/* A file in the output folder, named by its content hash and an extension. */
typedef struct import_artifact {
    artifact_kind kind;
    const char *name;
} import_artifact;

/* Where it is in the output folder. One picture can be of two kinds. */
char *import_artifact_path(arena *memory, const char *output, const import_artifact *artifact);

typedef struct import_problem {
    diagnostic_code code;
    int anchor;
    text_position position; /* with ANCHOR_CONFIG, a place in the request's settings */
    const char *message;
} import_problem;

/* A stage that failed has an error among its problems, and no artifacts. */
typedef struct import_result {
    ARRAY(import_input) inputs;
    ARRAY(import_artifact) artifacts;
    ARRAY(import_problem) problems;
} import_result;

/* Encoding appends to `out`. Decoding gives false for bytes that are cut short or changed, and
 * its strings point into `bytes`. */
void import_request_encode(arena *memory, const import_request *request, buffer *out);
bool import_request_decode(arena *memory, const buffer *bytes, import_request *request);
void import_result_encode(arena *memory, const import_result *result, buffer *out);

/* Decodes the result at `*offset` and moves past it, since a manifest holds several. */
bool import_result_decode(arena *memory, const buffer *bytes, size_t *offset,
                          import_result *result);

#endif
