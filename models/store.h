/* The names of a store's files, relative to its folder. A pack is laid out the same way. */
#ifndef MODELS_STORE_H
#define MODELS_STORE_H

#include <stdbool.h>

#define STORE_DEFAULT_NAME ".stagedb"
#define STORE_CATALOG "catalog.db"

/* A file in one of these is named by the hash of its content, and never changes. */
#define STORE_BLOBS "blobs"       /* HASH.stage */
#define STORE_PREVIEWS "previews" /* HASH.png */
#define STORE_TEXTURES "textures" /* HASH.EXTENSION */
#define STORE_PARS "pars"         /* HASH.replay */

/* Whether a name is a hash with perhaps an extension. Any other in a store's folders is not ours.
 */
bool store_name_is_hashed(const char *name);

/* Whether a path is that of a file in one of those folders, such as "blobs/HASH.stage". */
bool store_file_is_artifact(const char *file);

#endif
