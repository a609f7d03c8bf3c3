/* Filling a caller's stagedb_error, so that a failure is one `return ERROR_SET(...)`. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stagedb/types.h>

#include "base/macros.h"

/* `error` and `file` may be NULL. */
void error_fill(stagedb_error *error, stagedb_status status, const char *file, const char *format,
                ...) PRINTF_LIKE(4, 5);

/* Fills the error and gives `status`. A macro, so that the analyser sees which status it is. */
#define ERROR_SET(error, status, file, ...) (error_fill(error, status, file, __VA_ARGS__), (status))

#define ERROR_NO_MEMORY(error) ERROR_SET(error, STAGEDB_ERROR_MEMORY, NULL, "out of memory")

/* Reports errno as "cannot ACTION: reason". Gives NOT_FOUND for a missing file, else IO. */
stagedb_status error_from_errno(stagedb_error *error, const char *file, const char *action);

#endif
