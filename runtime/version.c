/* The running library's version. */
#include <stagedb/types.h>

const char *stagedb_version(void) {
    return STAGEDB_VERSION;
}
