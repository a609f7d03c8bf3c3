/* The nested records that an FBX file is made of, whether binary or text.
 * Arrays stay packed until they are asked for, so what is not used costs nothing. */
#ifndef IMPORTER_FORMATS_FBX_RECORDS_H
#define IMPORTER_FORMATS_FBX_RECORDS_H

#include "base/program/text.h"

enum {
    FBX_DEEPEST_RECORD = 32, /* real files stay under 10 */
    /* FBX 6 writes an array as a record's many values. More numbers than this become one array. */
    FBX_MOST_LOOSE_NUMBERS = 16,
};

typedef enum fbx_value_kind {
    FBX_NUMBER,
    FBX_TEXT,
    FBX_ARRAY,
} fbx_value_kind;

typedef enum fbx_packing {
    FBX_WRITTEN, /* as text */
    FBX_PLAIN,
    FBX_DEFLATED,
    FBX_TAGGED, /* each item follows the letter of its own type */
} fbx_packing;

typedef struct fbx_value {
    fbx_value_kind kind;
    uint8_t packing; /* an fbx_packing; a text is written or plain */
    char item_type;  /* of a plain or deflated array */
    bool big_endian; /* of an array */
    int64_t integer; /* a whole number, exactly; for an array, its length */
    double number;
    const char *bytes; /* of a text or an array, in the file */
    size_t size;
} fbx_value;

typedef struct fbx_record {
    const char *name; /* in the file, without a NUL */
    uint32_t name_size;
    uint32_t value_count;
    const fbx_value *values;
    struct fbx_record *first_child, *next;
} fbx_record;

typedef enum fbx_outcome {
    FBX_WHOLE,
    FBX_INCOMPLETE,
    FBX_MALFORMED,
} fbx_outcome;

/* Each makes the file's records the children of `root`, which holds what came before any fault. */
fbx_outcome fbx_parse_binary(arena *memory, const buffer *contents, fbx_record *root);
fbx_outcome fbx_parse_text(arena *memory, const buffer *contents, fbx_record *root);

/* The size of a binary number whose type has this letter, in either case; 0 if there is none. */
size_t fbx_type_size(char type);
fbx_value fbx_binary_number(const char *bytes, char type, bool big_endian);

/* The calls below take NULL for a record that has nothing in it, and so can be chained. */
bool fbx_is(const fbx_record *record, const char *name);
const fbx_record *fbx_first_child(const fbx_record *record);
const fbx_record *fbx_child(const fbx_record *record, const char *name);

/* The record itself, or the next after it, that has this name. */
const fbx_record *fbx_seek(const fbx_record *record, const char *name);

/* NULL where the record has no value of that kind at that index. */
const fbx_value *fbx_value_at(const fbx_record *record, uint32_t index, fbx_value_kind kind);

int64_t fbx_integer(const fbx_record *record, uint32_t index, int64_t fallback);
double fbx_number(const fbx_record *record, uint32_t index, double fallback);
bool fbx_text_is(const fbx_record *record, uint32_t index, const char *text);
bool fbx_value_is(const fbx_value *value, const char *text);

/* Up to any NUL in it; "" where there is none. */
char *fbx_text(arena *memory, const fbx_record *record, uint32_t index);

/* How many numbers a record claims to hold. A few bytes can claim millions, so hold this to a limit
 * before unpacking them. */
size_t fbx_array_length(const fbx_record *record);

/* Each gives that many items, however they are written, or NULL where they are damaged. */
double *fbx_doubles(arena *memory, const fbx_record *record);
float *fbx_floats(arena *memory, const fbx_record *record);
int32_t *fbx_integers(arena *memory, const fbx_record *record);

#endif
