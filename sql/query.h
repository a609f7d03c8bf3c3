/* SQL with its values beside it. The text is always the program's own and the values are always
 * bound, so nothing that a user typed is ever parsed as SQL. */
#ifndef SQL_QUERY_H
#define SQL_QUERY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct sql_bytes {
    const void *bytes;
    size_t size;
} sql_bytes;

typedef enum sql_type {
    SQL_NULL,
    SQL_INTEGER,
    SQL_REAL,
    SQL_TEXT,
    SQL_BYTES,
} sql_type;

/* Text and bytes are not copied: they must last as long as the statement runs. */
typedef struct sql_value {
    sql_type type;
    union {
        int64_t integer;
        double real;
        const char *text;
        sql_bytes bytes;
    };
} sql_value;

static inline sql_value sql_integer(int64_t integer) {
    return (sql_value){.type = SQL_INTEGER, .integer = integer};
}

/* The top half of the range is stored as negative numbers, and reads back as it was. */
static inline sql_value sql_unsigned(uint64_t integer) {
    return sql_integer((int64_t)integer);
}

static inline sql_value sql_real(double real) {
    return (sql_value){.type = SQL_REAL, .real = real};
}

static inline sql_value sql_text(const char *text) {
    return (sql_value){.type = text != NULL ? SQL_TEXT : SQL_NULL, .text = text};
}

static inline sql_value sql_blob(sql_bytes bytes) {
    return (sql_value){.type = bytes.bytes != NULL ? SQL_BYTES : SQL_NULL, .bytes = bytes};
}

/* clang-format off */
#define SQL_VALUE(value) _Generic((value),                                                         \
    char *: sql_text, const char *: sql_text, float: sql_real, double: sql_real,                   \
    uint64_t: sql_unsigned, sql_bytes: sql_blob, default: sql_integer)(value)
/* clang-format on */

/* A statement or a part of one. A NULL text stands for a query that grew past its limits. */
typedef struct sql {
    const char *text;
    const sql_value *values;
    size_t value_count;
} sql;

/* SQL("WHERE path = ? AND size > ?", path, 0): a string literal and up to four values, which are
 * bound according to their C types. The result lasts to the end of the enclosing block. */
#define SQL(...) SQL_PICK(__VA_ARGS__, SQL_4, SQL_3, SQL_2, SQL_1, SQL_0, )(__VA_ARGS__)
#define SQL_PICK(text, a, b, c, d, picked, ...) picked
#define SQL_OF(text, count, ...) ((sql){"" text, (const sql_value[]){__VA_ARGS__}, count})
#define SQL_0(text) ((sql){"" text, NULL, 0})
#define SQL_1(text, a) SQL_OF(text, 1, SQL_VALUE(a))
#define SQL_2(text, a, b) SQL_OF(text, 2, SQL_VALUE(a), SQL_VALUE(b))
#define SQL_3(text, a, b, c) SQL_OF(text, 3, SQL_VALUE(a), SQL_VALUE(b), SQL_VALUE(c))
#define SQL_4(text, a, b, c, d)                                                                    \
    SQL_OF(text, 4, SQL_VALUE(a), SQL_VALUE(b), SQL_VALUE(c), SQL_VALUE(d))

#define ALL_ROWS SQL("")

enum {
    QUERY_TEXT_LIMIT = 8192,
    QUERY_VALUE_LIMIT = 160,
};

/* Joins parts that are chosen at run time. It allocates nothing. */
typedef struct query {
    size_t length, value_count;
    bool has_condition, is_too_long;
    char text[QUERY_TEXT_LIMIT];
    sql_value values[QUERY_VALUE_LIMIT];
} query;

void query_start(query *builder);

/* Appends a part, after a space. */
void query_add(query *builder, sql part);

/* Appends a name or a keyword out of the program's own tables, with no space. */
void query_add_text(query *builder, const char *text);

/* Appends "WHERE condition" the first time, and "AND condition" after that. */
void query_where(query *builder, sql condition);

/* The result points into the builder. */
sql query_finish(query *builder);

#endif
