/* Checked access to the bytes of a blob that nobody vouches for. */
#include "runtime/blob/reader.h"

#include <math.h>
#include <string.h>

#include "base/error.h"

static bool range_fits(uint64_t offset, uint64_t size, uint64_t lowest, uint64_t end) {
    return offset % BLOB_ARRAY_ALIGNMENT == 0 && offset >= lowest && offset <= end &&
           size <= end - offset;
}

static stagedb_status check_identity(const void *bytes, size_t size, const char *path,
                                     stagedb_error *error) {
    size_t magic_size = size < BLOB_MAGIC_SIZE ? size : BLOB_MAGIC_SIZE;
    if (size > 0 && memcmp(bytes, BLOB_MAGIC, magic_size) != 0) {
        return ERROR_SET(error, STAGEDB_ERROR_VERSION, path, "this is not a stagedb blob");
    }
    if (size < sizeof(blob_header)) {
        return ERROR_SET(error, STAGEDB_ERROR_DAMAGED, path, "the blob is cut short, at %lu bytes",
                         (unsigned long)size);
    }
    const blob_header *header = bytes;
    if (header->version < BLOB_PLAIN_VERSION || header->version > BLOB_VERSION) {
        return ERROR_SET(error, STAGEDB_ERROR_VERSION, path,
                         "the blob has format %lu, and this stagedb reads formats up to %d",
                         (unsigned long)header->version, BLOB_VERSION);
    }
    return STAGEDB_OK;
}

static bool check_header(blob_reader *reader, size_t size) {
    const blob_header *header = reader->header;
    uint64_t directory_size = (uint64_t)header->section_count * sizeof(blob_section);
    return blob_require(reader, size >= header->size, "it is cut short") &&
           blob_require(reader, size == header->size, "it has bytes past its end") &&
           blob_require(reader,
                        range_fits(header->tables_offset, directory_size, sizeof *header, size),
                        "its directory lies outside it") &&
           blob_require(reader, header->tables_checksum == blob_tables_checksum(header),
                        "its tables do not match their checksum");
}

static void use_section(blob_reader *reader, blob_table table, const blob_section *section) {
    const blob_header *header = reader->header;
    blob_table_format format = blob_table_describe(table);
    blob_require(reader, reader->tables[table] == NULL, "a section is there twice");
    uint64_t count = section->size / format.record_size;
    bool fits = range_fits(section->offset, section->size, header->tables_offset, header->size) &&
                section->size % format.record_size == 0 && count < STAGEDB_NONE;
    if (blob_require(reader, fits, "a section lies outside its tables")) {
        reader->tables[table] = (const char *)header + section->offset;
        reader->counts[table] = (uint32_t)count;
    }
}

/* Gives a section that must be understood and is not, or NULL. */
static const blob_section *read_directory(blob_reader *reader) {
    const blob_header *header = reader->header;
    const blob_section *directory = (const void *)((const char *)header + header->tables_offset);
    for (uint32_t i = 0; i < header->section_count; i++) {
        blob_table table = blob_table_of(&directory[i]);
        if (table != BLOB_TABLE_COUNT) {
            use_section(reader, table, &directory[i]);
        } else if (directory[i].flags & BLOB_SECTION_ESSENTIAL) {
            return &directory[i];
        }
    }
    return NULL;
}

static stagedb_status refuse_section(const blob_section *section, const char *path,
                                     stagedb_error *error) {
    char tag[BLOB_TAG_SIZE + 1] = "????";
    for (size_t i = 0; i < BLOB_TAG_SIZE; i++) {
        if (section->tag[i] >= ' ' && section->tag[i] <= '~') {
            tag[i] = section->tag[i];
        }
    }
    return ERROR_SET(error, STAGEDB_ERROR_VERSION, path,
                     "the stage needs a newer stagedb: this one cannot play its section '%s'", tag);
}

static void check_tables(blob_reader *reader) {
    for (blob_table table = 0; table < BLOB_TABLE_COUNT; table++) {
        blob_require(reader,
                     reader->tables[table] != NULL ||
                         blob_table_describe(table).need != TABLE_ALWAYS,
                     "a section is missing");
    }
    blob_require(reader, reader->counts[BLOB_STAGE] == 1, "it does not hold one stage");

    /* With a NUL at the very end, any offset into the text gives a string. */
    const char *text = reader->tables[BLOB_TEXT];
    uint32_t text_size = reader->counts[BLOB_TEXT];
    blob_require(reader, text_size == 0 || text[text_size - 1] == '\0', "its text has no end");
}

stagedb_status blob_reader_start(blob_reader *reader, const void *bytes, size_t size,
                                 const char *path, stagedb_error *error) {
    *reader = (blob_reader){.header = bytes};
    stagedb_status status = check_identity(bytes, size, path, error);
    if (status != STAGEDB_OK) {
        return status;
    }
    if (check_header(reader, size)) {
        const blob_section *unknown = read_directory(reader);
        if (unknown != NULL) {
            return refuse_section(unknown, path, error);
        }
        check_tables(reader);
        reader->unclaimed_data = reader->header->tables_offset - sizeof(blob_header);
    }
    return blob_reader_status(reader, path, error);
}

stagedb_status blob_reader_status(const blob_reader *reader, const char *path,
                                  stagedb_error *error) {
    if (reader->needs_newer) {
        return ERROR_SET(error, STAGEDB_ERROR_VERSION, path,
                         "the stage needs a newer stagedb: it has an unknown option or action");
    }
    if (reader->fault == NULL) {
        return STAGEDB_OK;
    }
    return ERROR_SET(error, STAGEDB_ERROR_DAMAGED, path, "the blob is damaged: %s", reader->fault);
}

/* Together the arrays may claim no more than there is. If they could overlap without limit, a
 * small blob could keep whoever walks them all busy for hours. */
const void *blob_array(blob_reader *reader, uint64_t offset, uint64_t count, size_t item_size) {
    if (count == 0) {
        return NULL;
    }
    bool fits =
        count <= reader->unclaimed_data / item_size &&
        range_fits(offset, count * item_size, sizeof(blob_header), reader->header->tables_offset);
    if (!blob_require(reader, fits, "an array lies outside its data")) {
        return NULL;
    }
    reader->unclaimed_data -= count * item_size;
    return (const char *)reader->header + offset;
}

bool blob_require_value(blob_reader *reader, const blob_value *stored, uint32_t owner_count) {
    const double *at = stored->numbers.at;
    return blob_require(reader, fabs(at[0]) + fabs(at[1]) + fabs(at[2]) < 0x1p62,
                        "a value is not finite, or is too large") &&
           blob_require_index(reader, stored->owner, owner_count);
}

static bool is_file_name(const char *name) {
    for (size_t i = 0; name[i] != '\0'; i++) {
        if (i == BLOB_LONGEST_FILE_NAME || name[i] == '/' || name[i] == '\\' || name[i] == ':') {
            return false;
        }
    }
    return name[0] != '\0' && name[0] != '.';
}

const char *blob_file_name(blob_reader *reader, uint32_t offset) {
    if (offset == STAGEDB_NONE) {
        return NULL;
    }
    const char *name = blob_text(reader, offset);
    return blob_require(reader, is_file_name(name), "a texture's name is a path") ? name : NULL;
}
