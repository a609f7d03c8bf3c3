/* The names of a store's files, relative to its folder. A pack is laid out the same way. */
#ifndef MODELS_STORE_H
#define MODELS_STORE_H

#define STORE_DEFAULT_NAME ".stagedb"
#define STORE_CATALOG "catalog.db"

/* A file in one of these is named by the hash of its content, and never changes. */
#define STORE_BLOBS "blobs"       /* HASH.stage */
#define STORE_PREVIEWS "previews" /* HASH.png */
#define STORE_TEXTURES "textures" /* HASH.EXTENSION */

#define STORE_BLOB_EXTENSION "stage"
#define STORE_PREVIEW_EXTENSION "png"

#endif
