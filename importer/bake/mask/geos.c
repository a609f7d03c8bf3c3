/* Loading GEOS, and moving outlines to and from its types. */
#include "importer/bake/mask/geos.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "base/program/path.h"
#include "base/program/text.h"
#include "geos_path.h"

/* Its C interface has had this name since 2006, and only grows. */
static const char LIBRARY[] = "libgeos_c.so.1";

typedef ARRAY(GEOSGeometry *) geometry_list;

/* The library can be upgraded under a finished build. The name of its file then says so. */
const char *geos_version(arena *memory) {
    const char *file = path_real(memory, GEOS_PATH);
    return text_format(memory, "%s (%s)", GEOS_VERSION, file != NULL ? path_name(file) : LIBRARY);
}

static void note_failure(const char *message, void *session) {
    geos_session *geos = session;
    snprintf(geos->failure, sizeof geos->failure, "%s", message);
}

/* ISO C has no cast from dlsym's result to a function. */
static bool find_call(void *library, const char *name, void *call) {
    void *address = dlsym(library, name);
    memcpy(call, &address, sizeof address);
    return address != NULL;
}

bool geos_open(geos_session *geos) {
    *geos = (geos_session){0};
    void *library = dlopen(LIBRARY, RTLD_LAZY);
#define FIND_CALL(name) &&find_call(library, #name, &geos->name)
    if (!(library != NULL GEOS_CALLS(FIND_CALL))) {
        note_failure(dlerror(), geos);
        return false;
    }
#undef FIND_CALL
    geos->context = geos->GEOS_init_r();
    geos->GEOSContext_setErrorMessageHandler_r(geos->context, note_failure, geos);
    return true;
}

void geos_close(geos_session *geos) {
    geos->GEOS_finish_r(geos->context);
}

/* With good arguments, only memory can fail GEOS's constructors. */
static void *or_exit(void *made) {
    if (made == NULL) {
        memory_exhausted();
    }
    return made;
}

static GEOSGeometry *make_ring(geos_session *geos, arena *memory, const region *shape,
                               const ring *outline) {
    point2 *points = ARENA_NEW(memory, point2, outline->count + 1);
    for (size_t i = 0; i <= outline->count; i++) {
        points[i] = shape->points.items[outline->items[i % outline->count]];
    }
    GEOSCoordSequence *sequence = or_exit(geos->GEOSCoordSeq_copyFromBuffer_r(
        geos->context, &points->x, (unsigned)outline->count + 1, false, false));
    return or_exit(geos->GEOSGeom_createLinearRing_r(geos->context, sequence));
}

GEOSGeometry *geos_from_region(geos_session *geos, const region *shape) {
    arena scratch = {0};
    size_t count = shape->rings.count;
    const uint32_t *owners = region_find_owners(&scratch, shape);
    geometry_list *holes = ARENA_NEW(&scratch, geometry_list, count);
    for (size_t i = 0; i < count; i++) {
        if (owners[i] != i) {
            ARRAY_PUSH(&scratch, &holes[owners[i]],
                       make_ring(geos, &scratch, shape, &shape->rings.items[i]));
        }
    }
    geometry_list polygons = {0};
    for (size_t i = 0; i < count; i++) {
        if (owners[i] == i) {
            GEOSGeometry *outer = make_ring(geos, &scratch, shape, &shape->rings.items[i]);
            ARRAY_PUSH(&scratch, &polygons,
                       or_exit(geos->GEOSGeom_createPolygon_r(geos->context, outer, holes[i].items,
                                                              (unsigned)holes[i].count)));
        }
    }
    GEOSGeometry *all = or_exit(geos->GEOSGeom_createCollection_r(
        geos->context, GEOS_MULTIPOLYGON, polygons.items, (unsigned)polygons.count));
    arena_release(&scratch);
    return all;
}

static void reverse(ring *outline) {
    for (size_t low = 0, high = outline->count - 1; low < high; low++, high--) {
        uint32_t point = outline->items[low];
        outline->items[low] = outline->items[high];
        outline->items[high] = point;
    }
}

static void read_ring(geos_session *geos, arena *memory, const GEOSGeometry *line, bool is_hole,
                      region *shape) {
    const GEOSCoordSequence *sequence = geos->GEOSGeom_getCoordSeq_r(geos->context, line);
    unsigned count = 0;
    geos->GEOSCoordSeq_getSize_r(geos->context, sequence, &count);
    ring outline = {0};
    for (unsigned i = 1; i < count; i++) {
        point2 point;
        geos->GEOSCoordSeq_getXY_r(geos->context, sequence, i - 1, &point.x, &point.y);
        ARRAY_PUSH(memory, &outline, (uint32_t)shape->points.count);
        ARRAY_PUSH(memory, &shape->points, point);
    }
    if (outline.count > 0 && (ring_area(shape, &outline) < 0) != is_hole) {
        reverse(&outline);
    }
    ARRAY_PUSH(memory, &shape->rings, outline);
}

region geos_to_region(geos_session *geos, arena *memory, const GEOSGeometry *polygons) {
    GEOSContextHandle_t context = geos->context;
    region shape = {0};
    for (int i = 0; i < geos->GEOSGetNumGeometries_r(context, polygons); i++) {
        const GEOSGeometry *polygon = geos->GEOSGetGeometryN_r(context, polygons, i);
        read_ring(geos, memory, geos->GEOSGetExteriorRing_r(context, polygon), false, &shape);
        for (int hole = 0; hole < geos->GEOSGetNumInteriorRings_r(context, polygon); hole++) {
            read_ring(geos, memory, geos->GEOSGetInteriorRingN_r(context, polygon, hole), true,
                      &shape);
        }
    }
    return shape;
}
