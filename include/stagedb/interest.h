/* Area of interest: which balls a server should tell each player about.
 *
 * A ball's neighbours are itself and all the balls that share a sensor with it. The sensors are
 * either the designer's, or overlapping cells that cover all of space.
 *
 * A handle belongs to one thread at a time. Pointers must not be NULL unless a call says so. */
#ifndef STAGEDB_INTEREST_H
#define STAGEDB_INTEREST_H

#include <stagedb/ball.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct stagedb_interest stagedb_interest;

typedef struct stagedb_interest_options {
    size_t size;
    /* The spacing of a grid of cubes, in units. 0 uses the objects whose role is `sensor`. */
    float cell_size;
    /* How far each cube overlaps the next, from 0 to `cell_size`. Balls whose centres are no
     * further apart than this are always neighbours. */
    float cell_overlap;
    /* Leaves out a ball that is hidden, centre to centre, by a solid on the layers of the ball that
     * looks. */
    bool needs_sight;
    stagedb_allocator allocator;
} stagedb_interest_options;

/* clang-format off */
#define STAGEDB_INTEREST_OPTIONS_INIT {sizeof(stagedb_interest_options), 0, 0, false, \
    {NULL, NULL, NULL}}
/* clang-format on */

/* `options` may be NULL. On failure *interest is NULL, and the status is ARGUMENT or MEMORY. */
STAGEDB_API stagedb_status stagedb_interest_create(const stagedb_interest_options *options,
                                                   stagedb_interest **interest,
                                                   stagedb_error *error);

/* Accepts NULL. */
STAGEDB_API void stagedb_interest_destroy(stagedb_interest *interest);

/* Notes where balls of one simulation are after a step, in time that follows their number. From
 * now on each is known by its index in `balls`, where NULL is an empty seat. It allocates only to
 * grow. After a failure, which is ARGUMENT or MEMORY, it knows no balls. */
STAGEDB_API stagedb_status stagedb_interest_update(stagedb_interest *interest,
                                                   stagedb_ball *const *balls, uint32_t count,
                                                   stagedb_error *error);

/* Returns how many neighbours a ball had at the last update, in time that follows that number, and
 * writes the lowest `capacity` of them in ascending order. An index that names no ball has none.
 * `found` may be NULL if `capacity` is 0. With `needs_sight`, the balls' pose must still exist. */
STAGEDB_API size_t stagedb_interest_neighbors(stagedb_interest *interest, uint32_t ball,
                                              uint32_t *found, size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
