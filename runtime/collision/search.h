/* Where a query looks, and which arguments it takes. */
#ifndef RUNTIME_COLLISION_SEARCH_H
#define RUNTIME_COLLISION_SEARCH_H

#include "base/options.h"
#include "runtime/collision/world.h"

/* A flag of a search that no filter can set. Replays of physics 1 rest on a sphere's cast that can
 * miss an edge which it starts on, and hit a line which it is only near. */
#define SEARCH_AS_PHYSICS_1 0x80000000U

/* What every query has: a filter, ready to apply. */
typedef struct search {
    const collision_world *world;
    uint32_t only; /* the one object to look at, or STAGEDB_NONE */
    uint32_t ignored;
    uint64_t layers; /* a layer_set */
    uint32_t flags;
} search;

/* A query in local space must name its object, or it looks at no layer and finds nothing. */
static inline search filtered_search(const collision_world *world, const stagedb_filter *filter) {
    stagedb_filter known = STAGEDB_FILTER_INIT;
    if (filter->size >= sizeof known) {
        known = *filter;
    } else {
        sized_struct_copy(&known, filter);
    }
    bool has_object = known.object != STAGEDB_NONE;
    uint32_t layers = has_object || !(known.flags & STAGEDB_FILTER_LOCAL) ? known.layers : 0;
    bool wants_solids = !(known.flags & STAGEDB_FILTER_NO_SOLIDS);
    bool wants_sensors = !wants_solids || known.flags & STAGEDB_FILTER_SENSORS;
    return (search){
        .world = world,
        .only = has_object || wants_sensors ? known.object : world->only_solid,
        .ignored = known.ignored,
        .layers = layer_set(wants_solids ? layers : 0, wants_sensors ? layers : 0),
        .flags = known.flags & ~SEARCH_AS_PHYSICS_1,
    };
}

static inline search search_for(const collision_world *world, const stagedb_filter *filter) {
    if (filter != NULL) {
        return filtered_search(world, filter);
    }
    return (search){world, world->only_solid, STAGEDB_NONE, layer_set(UINT32_MAX, 0), 0};
}

static inline const placement *search_placement(const search *scope, const world_object *object) {
    return scope->flags & STAGEDB_FILTER_LOCAL ? &object->in_itself : &object->in_world;
}

static inline bool is_point(vec3 point) {
    return vec3_dot(point, point) <= STAGEDB_MOST_DISTANCE * STAGEDB_MOST_DISTANCE;
}

#endif
