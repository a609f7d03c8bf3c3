/* Ramer-Douglas-Peucker and constrained Delaunay, both by GEOS. */
#include "importer/bake/mask/silhouette.h"

#include "base/program/text.h"
#include "importer/bake/mask/geos.h"
#include "importer/bake/mask/patches.h"

/* In pixels. Below this no corner of a traced outline would go. */
#define LEAST_TOLERANCE 0.1

/* GEOS keeps outlines from crossing, but before 3.13 lets one pass right over a small neighbour.
 * A result like that is tried again more finely. */
static region simplify(geos_session *geos, arena *memory, const region *traced, double tolerance) {
    GEOSGeometry *exact = geos_from_region(geos, traced);
    region result = *traced;
    bool is_valid = false;
    while (!is_valid && tolerance >= LEAST_TOLERANCE) {
        GEOSGeometry *simple =
            geos->GEOSTopologyPreserveSimplify_r(geos->context, exact, tolerance);
        is_valid = simple != NULL && geos->GEOSisValid_r(geos->context, simple) == 1;
        if (is_valid) {
            result = geos_to_region(geos, memory, simple);
        }
        geos->GEOSGeom_destroy_r(geos->context, simple);
        tolerance *= 0.75;
    }
    geos->GEOSGeom_destroy_r(geos->context, exact);
    return result;
}

static bool triangulate(geos_session *geos, arena *memory, silhouette *shape) {
    region joined = region_join_holes(memory, &shape->outlines);
    region patches = divide_into_patches(memory, &joined);
    GEOSGeometry *polygons = geos_from_region(geos, &patches);
    GEOSGeometry *triangles = geos->GEOSConstrainedDelaunayTriangulation_r(geos->context, polygons);
    if (triangles != NULL) {
        shape->triangles = geos_to_region(geos, memory, triangles);
    }
    geos->GEOSGeom_destroy_r(geos->context, triangles);
    geos->GEOSGeom_destroy_r(geos->context, polygons);
    return triangles != NULL;
}

const char *silhouette_create(arena *memory, const region *traced, double tolerance,
                              silhouette *result) {
    geos_session geos;
    if (!geos_open(&geos)) {
        return text_copy(memory, geos.failure);
    }
    result->outlines = simplify(&geos, memory, traced, tolerance);
    bool is_done = triangulate(&geos, memory, result);
    geos_close(&geos);
    return is_done ? NULL : text_copy(memory, geos.failure);
}
