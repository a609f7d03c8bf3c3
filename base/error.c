/* Filling a caller's stagedb_error. */
#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_fill(stagedb_error *error, stagedb_status status, const char *file, const char *format,
                ...) {
    if (error == NULL) {
        return;
    }
    error->status = status;
    error->line = 0;
    snprintf(error->file, sizeof error->file, "%s", file != NULL ? file : "");

    va_list values;
    va_start(values, format);
    vsnprintf(error->message, sizeof error->message, format, values);
    va_end(values);
}

stagedb_status error_from_errno(stagedb_error *error, const char *file, const char *action) {
    int cause = errno;
    stagedb_status status = cause == ENOENT ? STAGEDB_ERROR_NOT_FOUND : STAGEDB_ERROR_IO;
    return ERROR_SET(error, status, file, "cannot %s: %s", action, strerror(cause));
}
