/* Checked access to the bytes of a blob that nobody vouches for.
 *
 * The first fault is remembered, and the calls go on giving harmless values, so that a record is
 * read straight through and the fault is looked at once. */
#ifndef RUNTIME_BLOB_READER_H
#define RUNTIME_BLOB_READER_H

#include "runtime/blob/format.h"

typedef struct blob_reader {
    const blob_header *header;
    const void *tables[BLOB_TABLE_COUNT]; /* NULL for one that the blob leaves out */
    uint32_t counts[BLOB_TABLE_COUNT];
    uint32_t taken[BLOB_TABLE_COUNT];
    uint64_t unclaimed_data; /* bytes that no array has claimed yet */
    const char *fault;       /* NULL while all is well */
    bool needs_newer;        /* it holds what a ball would feel, and this release does not know */
} blob_reader;

/* Checks the header, the tables' checksum and the directory. `bytes` must be aligned. `path` is
 * for messages, and may be NULL. */
stagedb_status blob_reader_start(blob_reader *reader, const void *bytes, size_t size,
                                 const char *path, stagedb_error *error);

/* Gives DAMAGED if there was a fault, and VERSION if it needs a newer reader. */
stagedb_status blob_reader_status(const blob_reader *reader, const char *path,
                                  stagedb_error *error);

static inline bool blob_require(blob_reader *reader, bool condition, const char *fault) {
    if (!condition && reader->fault == NULL) {
        reader->fault = fault;
    }
    return condition;
}

static inline bool blob_require_index(blob_reader *reader, uint32_t index, uint32_t count) {
    return blob_require(reader, index < count, "an index names nothing");
}

/* `index` if it is below `count`, and otherwise STAGEDB_NONE. */
static inline uint32_t blob_optional_index(blob_reader *reader, uint32_t index, uint32_t count) {
    return index == STAGEDB_NONE || blob_require_index(reader, index, count) ? index : STAGEDB_NONE;
}

/* Takes the next `count` records of a table, and gives the index of the first. */
static inline uint32_t blob_take(blob_reader *reader, blob_table table, uint32_t count) {
    uint32_t first = reader->taken[table];
    if (blob_require(reader, count <= reader->counts[table] - first, "a section is too short")) {
        reader->taken[table] += count;
    }
    return first;
}

/* An array in the data, or NULL if it is empty. */
const void *blob_array(blob_reader *reader, uint64_t offset, uint64_t count, size_t item_size);

/* Whether its owner is one of `owner_count`, and value_store can take its numbers. */
bool blob_require_value(blob_reader *reader, const blob_value *stored, uint32_t owner_count);

/* Never NULL. */
static inline const char *blob_text(blob_reader *reader, uint32_t offset) {
    if (!blob_require(reader, offset < reader->counts[BLOB_TEXT], "a name lies outside its text")) {
        return "";
    }
    return (const char *)reader->tables[BLOB_TEXT] + offset;
}

/* A name that cannot lead out of a folder, or NULL for STAGEDB_NONE. */
const char *blob_file_name(blob_reader *reader, uint32_t offset);

#endif
