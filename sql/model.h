/* A model is a struct and a table, described once as a list of their common fields:
 *
 *     typedef struct pet { const char *name; int64_t age; const char *owner; } pet;
 *     static const field pet_fields[] = {KEY(pet, name), FIELD(pet, age), OPTIONAL(pet, owner)};
 *     const model pet_model = MODEL("pets", pet, pet_fields);
 *
 *     model_insert(db, &pet_model, &(pet){"Rex", 3, NULL});
 *     model_delete(db, &pet_model, SQL("WHERE age > ?", 20));
 *
 * `clauses` is what follows the table's name, or ALL_ROWS. Failures stick: see sql/database.h. */
#ifndef SQL_MODEL_H
#define SQL_MODEL_H

#include "base/allocator.h"
#include "sql/database.h"

typedef enum field_type {
    FIELD_BOOL,
    FIELD_INT32,
    FIELD_UINT32, /* and enums */
    FIELD_INT64,
    FIELD_UINT64,
    FIELD_DOUBLE,
    FIELD_TEXT,
    FIELD_BYTES,
} field_type;

typedef enum field_kind {
    FIELD_REQUIRED,
    FIELD_OPTIONAL, /* NULL stands for a NULL pointer, or for -1 in a signed number */
    FIELD_KEY,      /* the primary key, or a part of it */
    FIELD_SERIAL,   /* an INTEGER PRIMARY KEY, which the database chooses if it is 0 */
} field_kind;

typedef struct field {
    const char *column;
    size_t offset;
    field_type type;
    field_kind kind;
} field;

typedef struct model {
    const char *table;
    size_t record_size;
    const field *fields;
    size_t field_count;
} model;

/* clang-format off */
#define FIELD_TYPE(value) _Generic((value),                                                        \
    bool: FIELD_BOOL, int32_t: FIELD_INT32, uint32_t: FIELD_UINT32, int64_t: FIELD_INT64,          \
    uint64_t: FIELD_UINT64, double: FIELD_DOUBLE, const char *: FIELD_TEXT, sql_bytes: FIELD_BYTES)
#define COLUMN(column, record, member, kind)                                                       \
    {column, offsetof(record, member), FIELD_TYPE(((record *)NULL)->member), kind}
#define MODEL(table, record, fields) {table, sizeof(record), fields, COUNT_OF(fields)}
/* clang-format on */

/* For a column that is named like its member. */
#define FIELD(record, member) COLUMN(#member, record, member, FIELD_REQUIRED)
#define OPTIONAL(record, member) COLUMN(#member, record, member, FIELD_OPTIONAL)
#define KEY(record, member) COLUMN(#member, record, member, FIELD_KEY)
#define SERIAL(record, member) COLUMN(#member, record, member, FIELD_SERIAL)

/* Gives the new row's serial number, in a table that has one. */
int64_t model_insert(database *db, const model *type, const void *record);

/* Inserts, or else updates the row of the same key. Rows that refer to it stay. */
void model_put(database *db, const model *type, const void *record);

/* Overwrites the other fields in the row of the same key, and says whether there is one. */
bool model_update(database *db, const model *type, const void *record);

/* These give a number of rows. */
int64_t model_delete(database *db, const model *type, sql clauses);
int64_t model_count(database *db, const model *type, sql clauses);

/* An array of records, copied into `memory`. Members that are no field are zero. */
void *model_select(database *db, const model *type, sql clauses, arena *memory, size_t *count);

/* Fills the fields of `record` from the first row, and says whether there is one. */
bool model_find(database *db, const model *type, sql clauses, arena *memory, void *record);

/* A digest of a record's fields, to tell whether it has changed. See hash_bytes for `seed`. */
uint64_t model_hash(const model *type, const void *record, uint64_t seed);

/* Reads rows one at a time, without copying:
 *
 *     for (cursor rows = model_scan(db, &pet_model, ALL_ROWS); cursor_next(&rows, &one);) */
typedef struct cursor {
    database *db;
    const model *type;
    struct cached_statement *statement;
} cursor;

cursor model_scan(database *db, const model *type, sql clauses);

/* Likewise where the model's table is one part of a join: `from` begins with FROM. */
cursor model_scan_from(database *db, const model *type, sql from);

/* For any SELECT whose columns are the model's fields, in their order. */
cursor cursor_open(database *db, const model *type, sql statement);

/* Text in `record` lasts until the next call. After the last row the cursor closes itself. */
bool cursor_next(cursor *rows, void *record);

/* Copies the remaining rows into `memory`, as model_select does. */
void *cursor_collect(cursor *rows, arena *memory, size_t *count);

typedef struct text_span {
    const char *const *items;
    size_t count;
} text_span;

/* The rows of a SELECT of one column of text, copied into `memory`. */
text_span database_texts(database *db, sql statement, arena *memory);

/* Memory for what is read from a database. Running out is the connection's failure. */
void *database_allocate(database *db, arena *memory, size_t count, size_t item_size);

/* For leaving early. Closing twice is harmless. */
void cursor_close(cursor *rows);

#endif
