/* Polygons into triangles. */
#ifndef IMPORTER_GEOMETRY_TRIANGULATE_H
#define IMPORTER_GEOMETRY_TRIANGULATE_H

#include "importer/geometry/affine.h"

/* Points out of a polygon's front, and is twice as long as its area. */
triple polygon_cross(const vec3 *points, uint32_t count);

/* Splits a polygon of three or more finite points into `count` - 2 triangles that wind as it does,
 * and writes three indexes into `points` for each.
 *
 * The polygon may be concave, repeat points, and touch itself, as an outline does that reaches its
 * holes by slits: the triangles cover it exactly. One that crosses itself or is far from flat still
 * gets its triangles, though some may overlap.
 *
 * Past four points, the triangles are ears in the order of their clipping, with the tip second. */
void polygon_triangulate(const vec3 *points, uint32_t count, uint32_t *triangles);

#endif
