/* Running a statement that a user wrote. It may read the database, and do nothing else. */
#ifndef SQL_INQUIRY_H
#define SQL_INQUIRY_H

#include "sql/database.h"

typedef struct inquiry_reader {
    void *user;
    /* First for each column, and then for each value of each row. Nothing outlasts the call. */
    void (*column)(void *user, const char *name);
    void (*value)(void *user, sql_value value);
} inquiry_reader;

/* `db` must be a reader, and is of no other use afterwards. A statement that is wrong, that would
 * write, or that is followed by another, is STAGEDB_ERROR_ARGUMENT. */
stagedb_status database_inquire(database *db, const char *statement, const inquiry_reader *reader,
                                stagedb_error *error);

#endif
