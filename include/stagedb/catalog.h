/* The catalog of a store or a pack: finding stages and courses, and learning what has changed.
 *
 * It only reads, needs no daemon and no permission to write, and never waits for a build. Each
 * call sees whole stages, from one moment. If the store is rebuilt, the handle follows it.
 *
 * A catalog belongs to one thread at a time; open one for each thread that needs one. Results come
 * in lists, which are copies: a list never changes, outlives its catalog and may be shared between
 * threads. Later releases may add fields at the end of the records that it gives by pointer.
 *
 * Pointers must not be NULL unless a call says so. A call that fails sets its result to NULL or 0,
 * and gives ARGUMENT, LIMIT, MEMORY, IO, DAMAGED or VERSION, or NOT_FOUND where it says so. */
#ifndef STAGEDB_CATALOG_H
#define STAGEDB_CATALOG_H

#include <stagedb/stage.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct stagedb_catalog stagedb_catalog;
typedef struct stagedb_list stagedb_list;

typedef struct stagedb_catalog_options {
    size_t size;
    stagedb_allocator allocator; /* for the handle and its lists; SQLite's own memory bypasses it */

    /* Packs to lay over the store, such as DLC and mods. Each adds its stages and courses, and
     * replaces those of the same id before it. Every call then sees them all as one catalog. */
    const char *const *overlays;
    size_t overlay_count;
} stagedb_catalog_options;

/* The store or one of its overlays. */
typedef struct stagedb_pack {
    const char *path;    /* absolute, unless there is no such folder */
    stagedb_error error; /* unless its status is STAGEDB_OK, why this overlay is left out */
} stagedb_pack;

/* The difficulty of a stage that states none, and the open end of a range. */
#define STAGEDB_NO_DIFFICULTY (-1)

/* A limit that lets every stage through. */
#define STAGEDB_NO_LIMIT SIZE_MAX

/* A query takes up to this many tags, and as many properties. */
#define STAGEDB_MOST_FILTERS 16

/* Stages that tie are in the order of their ids. */
typedef enum stagedb_sort {
    STAGEDB_SORT_DEFAULT = 0,    /* the course's own order if the query names one, else by id */
    STAGEDB_SORT_ID = 1,         /* byte by byte */
    STAGEDB_SORT_NAME = 2,       /* Stage 2 before Stage 10, ignoring case, accents and width */
    STAGEDB_SORT_DIFFICULTY = 3, /* easiest first, and those without one last */
} stagedb_sort;

/* Asks for a property whose text is `text`, or, if that is NULL, for a number in a range. */
typedef struct stagedb_property_filter {
    const char *name;
    const char *text;
    double minimum, maximum; /* both included; INFINITY leaves an end open */
} stagedb_property_filter;

/* Start from STAGEDB_QUERY_INIT, which asks for everything. A stage must pass every filter that is
 * set. Text is matched exactly, except by `search`. */
typedef struct stagedb_query {
    size_t size;
    const char *id;
    const char *gameplay_hash;
    const char *course; /* a stage that comes twice in it is listed twice */
    const char *world;
    const char *author;
    const char *const *tags;
    size_t tag_count;
    const stagedb_property_filter *properties;
    size_t property_count;
    int32_t minimum_difficulty, maximum_difficulty; /* both included */
    const char *search; /* a part of the name in any language, ignoring case, accents and width */

    /* Such as "ja" or "pt-BR": chooses names and descriptions, and so the order by name. "pt-BR"
     * falls back to "pt", any other "pt-", text of no language, English, then the first given. */
    const char *language;
    stagedb_sort sort;
    bool reverse;
    size_t offset, limit;
} stagedb_query;

/* clang-format off */
#define STAGEDB_CATALOG_OPTIONS_INIT {sizeof(stagedb_catalog_options), {NULL, NULL, NULL}, NULL, 0}
#define STAGEDB_QUERY_INIT {sizeof(stagedb_query), NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, 0, \
    STAGEDB_NO_DIFFICULTY, STAGEDB_NO_DIFFICULTY, NULL, NULL, STAGEDB_SORT_DEFAULT, false, 0,      \
    STAGEDB_NO_LIMIT}
/* clang-format on */

/* What the catalog knows of a stage. */
typedef struct stagedb_entry {
    const char *id;
    const char *name;
    const char *description; /* "" for none */
    const char *world;       /* or NULL */
    int32_t difficulty;      /* or STAGEDB_NO_DIFFICULTY */
    double time_limit;       /* 0 for none */
    const char *const *tags; /* in the order written, as the authors are */
    size_t tag_count;
    const char *const *authors;
    size_t author_count;
    const stagedb_property *properties; /* sorted by name */
    size_t property_count;

    uint32_t object_count;
    uint64_t triangle_count;
    const char *gameplay_hash;
    const char *blob;    /* an absolute path, for stagedb_stage_open */
    const char *preview; /* the absolute path of a PNG file, or NULL */
    const char *path;    /* its config or model, relative to the stage folder; NULL in a pack */
    bool is_stale;       /* its files now fail to import, and this is the last good version */
    const char *pack;    /* the absolute path of the store or the overlay that it comes from */

    /* The fastest run that a build found with the stage's own ball, on this gameplay hash. Only
     * with `solve` in stagedb.yaml; in a store it comes later than the stage, as an update. */
    double par_time;        /* in seconds; 0 for none */
    const char *par_replay; /* the absolute path of that run, or NULL */
} stagedb_entry;

typedef struct stagedb_course {
    const char *id;
    const char *name;
    const char *description; /* "" for none */
    size_t stage_count;      /* the entries that name a stage; select them with `course` */
    size_t missing_count;    /* the entries that do not; in a pack, only those of its base */
} stagedb_course;

typedef enum stagedb_facet_kind {
    STAGEDB_FACET_TAG = 0,
    STAGEDB_FACET_WORLD = 1,
    STAGEDB_FACET_AUTHOR = 2,
} stagedb_facet_kind;

/* One line of a filter menu. */
typedef struct stagedb_facet {
    const char *value;
    size_t stage_count;
} stagedb_facet;

/* Later releases may add kinds: pass over those that you do not know. */
typedef enum stagedb_change_kind {
    STAGEDB_CHANGE_START_OVER = 0, /* anything may have changed, so query again */
    STAGEDB_CHANGE_ADDED = 1,
    STAGEDB_CHANGE_UPDATED = 2, /* compare `blob` to see whether it must be opened again */
    STAGEDB_CHANGE_REMOVED = 3,
} stagedb_change_kind;

typedef struct stagedb_change {
    stagedb_change_kind kind;
    const char *id; /* "" with START_OVER */
    bool is_course; /* `id` is a course's, not a stage's */
} stagedb_change;

/* How far a caller has followed the changes. Start with zeros. It may be copied and saved. */
typedef struct stagedb_cursor {
    uint64_t store, position;
} stagedb_cursor;

/* `store` is a pack, or a store such as "stages/.stagedb". `options` may be NULL. Gives NOT_FOUND
 * if nothing has been built there, and VERSION for a newer release's or another program's file.
 * An overlay in another frame gives ARGUMENT. One that is missing or damaged costs only itself:
 * it is left out, and stagedb_catalog_pack says why. */
STAGEDB_API stagedb_status stagedb_catalog_open(const char *store,
                                                const stagedb_catalog_options *options,
                                                stagedb_catalog **catalog, stagedb_error *error);

/* Lists and stages that came from it stay valid. Accepts NULL. */
STAGEDB_API void stagedb_catalog_close(stagedb_catalog *catalog);

/* The absolute path of the folder of the files that materials name. The catalog owns the text. */
STAGEDB_API const char *stagedb_catalog_texture_folder(const stagedb_catalog *catalog);

/* With overlays a texture may be in any of them. This gives the folder that has the file which a
 * material names, or NULL. The catalog owns the text. */
STAGEDB_API const char *stagedb_catalog_find_texture_folder(const stagedb_catalog *catalog,
                                                            const char *texture);

/* The store for index 0, then each overlay, and then NULL. The catalog owns the record, whose error
 * changes when the pack is replaced. */
STAGEDB_API const stagedb_pack *stagedb_catalog_pack(const stagedb_catalog *catalog, size_t index);

/* A list of entries, without opening any blob. A NULL query asks for all. A filter that nothing
 * passes, such as an unknown id or course, gives an empty list. */
STAGEDB_API stagedb_status stagedb_catalog_select(stagedb_catalog *catalog,
                                                  const stagedb_query *filters,
                                                  stagedb_list **entries, stagedb_error *error);

/* How many entries a query would give without its offset and limit. `filters` may be NULL. */
STAGEDB_API stagedb_status stagedb_catalog_count(stagedb_catalog *catalog,
                                                 const stagedb_query *filters, size_t *count,
                                                 stagedb_error *error);

/* A list of the tags, worlds or authors in use, sorted as names are. With a query, only the stages
 * that pass its filters are counted. `filters` may be NULL. */
STAGEDB_API stagedb_status stagedb_catalog_facets(stagedb_catalog *catalog, stagedb_facet_kind kind,
                                                  const stagedb_query *filters,
                                                  stagedb_list **facets, stagedb_error *error);

/* A list of all courses, by id. `language` is as in a query, and may be NULL. */
STAGEDB_API stagedb_status stagedb_catalog_courses(stagedb_catalog *catalog, const char *language,
                                                   stagedb_list **courses, stagedb_error *error);

/* Opens a stage's current version, as stagedb_stage_open does. It stays valid until it is closed,
 * whatever becomes of the store. `options` may be NULL. An unknown id gives NOT_FOUND. */
STAGEDB_API stagedb_status stagedb_catalog_open_stage(stagedb_catalog *catalog, const char *id,
                                                      const stagedb_stage_options *options,
                                                      stagedb_stage **stage, stagedb_error *error);

/* A list of what has changed since the cursor `seen`, which it moves on. Call it every frame: it
 * never waits, and while nothing changes it allocates nothing and sets *changes to NULL. An id
 * comes once, with the net effect. START_OVER comes alone: for a zeroed cursor, when the store was
 * rebuilt or the pack replaced, and when the cursor is more than 16,384 changes behind. With
 * overlays every change is a START_OVER. */
STAGEDB_API stagedb_status stagedb_catalog_poll(stagedb_catalog *catalog, stagedb_cursor *seen,
                                                stagedb_list **changes, stagedb_error *error);

/* A NULL list is an empty one, in all of the calls below. */
STAGEDB_API size_t stagedb_list_count(const stagedb_list *list);

/* A record, which lasts as long as the list. NULL past its end, or if it holds another kind. */
STAGEDB_API const stagedb_entry *stagedb_list_entry(const stagedb_list *list, size_t index);
STAGEDB_API const stagedb_facet *stagedb_list_facet(const stagedb_list *list, size_t index);
STAGEDB_API const stagedb_course *stagedb_list_course(const stagedb_list *list, size_t index);
STAGEDB_API const stagedb_change *stagedb_list_change(const stagedb_list *list, size_t index);

STAGEDB_API void stagedb_list_destroy(stagedb_list *list);

/* NULL if the stage has no such property. */
STAGEDB_API const stagedb_property *stagedb_entry_find_property(const stagedb_entry *entry,
                                                                const char *name);

#ifdef __cplusplus
}
#endif

#endif
