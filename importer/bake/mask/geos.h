/* The GEOS library, which is loaded on demand: linking it would slow the start of every import. */
#ifndef IMPORTER_BAKE_MASK_GEOS_H
#define IMPORTER_BAKE_MASK_GEOS_H

#include <geos_c.h>

#include "importer/bake/rings.h"

#define GEOS_CALLS(CALL)                                                                           \
    CALL(GEOS_init_r)                                                                              \
    CALL(GEOS_finish_r)                                                                            \
    CALL(GEOSContext_setErrorMessageHandler_r)                                                     \
    CALL(GEOSCoordSeq_copyFromBuffer_r)                                                            \
    CALL(GEOSCoordSeq_getSize_r)                                                                   \
    CALL(GEOSCoordSeq_getXY_r)                                                                     \
    CALL(GEOSGeom_createLinearRing_r)                                                              \
    CALL(GEOSGeom_createPolygon_r)                                                                 \
    CALL(GEOSGeom_createCollection_r)                                                              \
    CALL(GEOSGeom_destroy_r)                                                                       \
    CALL(GEOSGeom_getCoordSeq_r)                                                                   \
    CALL(GEOSGetNumGeometries_r)                                                                   \
    CALL(GEOSGetGeometryN_r)                                                                       \
    CALL(GEOSGetExteriorRing_r)                                                                    \
    CALL(GEOSGetNumInteriorRings_r)                                                                \
    CALL(GEOSGetInteriorRingN_r)                                                                   \
    CALL(GEOSisValid_r)                                                                            \
    CALL(GEOSTopologyPreserveSimplify_r)                                                           \
    CALL(GEOSConstrainedDelaunayTriangulation_r)

typedef struct geos_session {
    GEOSContextHandle_t context;
    char failure[256]; /* why the latest call failed */
#define DECLARE_CALL(name) __typeof__(name) *(name);
    GEOS_CALLS(DECLARE_CALL)
#undef DECLARE_CALL
} geos_session;

/* Does not load the library. */
const char *geos_version(arena *memory);

/* The session must stay where it is until it is closed. False fills in its `failure`. */
bool geos_open(geos_session *geos);
void geos_close(geos_session *geos);

/* The rings as a collection of polygons, which the caller destroys. Each hole must have an owner.
 */
GEOSGeometry *geos_from_region(geos_session *geos, const region *shape);

/* The rings of a polygon or of a collection of them, each the right way round. */
region geos_to_region(geos_session *geos, arena *memory, const GEOSGeometry *polygons);

#endif
