/* One import: a list of steps over a scene. */
#ifndef IMPORTER_IMPORT_H
#define IMPORTER_IMPORT_H

#include "importer/job.h"

/* Runs every step, and stops after one that reports an error. It writes no file. */
import_job *import_run(arena *memory, const import_request *request);

/* The names and versions of the libraries that shape a blob or its thumbnail. */
const char *import_libraries(arena *memory);

#endif
