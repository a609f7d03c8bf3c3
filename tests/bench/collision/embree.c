/* Embree, on one thread and at full vector width. It has no sphere queries, so those are its point
 * query with a scalar test for each triangle. Its rays are not watertight, which is its fastest. */
#include <stdlib.h>

#include <embree3/rtcore.h>

#include "base/program/memory.h"
#include "base/vector.h"
#include "tests/bench/collision/scalar_tests.h"

typedef struct embree {
    RTCScene scene;
    triangle_soup soup;
    /* A high-quality tree may list a triangle twice, so each remembers the last query to see it. */
    uint32_t *last_seen;
    uint32_t query_number;
    const probe *asked;
    float answer;
} embree;

static RTCDevice device(void) {
    static RTCDevice shared;
    if (shared == NULL) {
        shared = rtcNewDevice("threads=1,frequency_level=simd256");
    }
    return shared;
}

static void *build(const triangle_soup *soup, enum RTCBuildQuality quality) {
    embree *built = malloc(sizeof *built);
    uint32_t *last_seen = calloc(soup->triangle_count, sizeof *last_seen);
    if (built == NULL || last_seen == NULL) {
        memory_exhausted();
    }
    *built = (embree){.scene = rtcNewScene(device()), .soup = *soup, .last_seen = last_seen};
    RTCGeometry geometry = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               soup->positions, 0, sizeof(vec3), soup->vertex_count);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, soup->indices,
                               0, 3 * sizeof(uint32_t), soup->triangle_count);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(built->scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcSetSceneBuildQuality(built->scene, quality);
    rtcCommitScene(built->scene);
    return built;
}

static void *build_medium(const triangle_soup *soup) {
    return build(soup, RTC_BUILD_QUALITY_MEDIUM);
}

static void *build_high(const triangle_soup *soup) {
    return build(soup, RTC_BUILD_QUALITY_HIGH);
}

static void destroy(void *built) {
    embree *peer = built;
    rtcReleaseScene(peer->scene);
    free(peer->last_seen);
    free(peer);
}

static void read_corners(const embree *peer, size_t triangle, vec3 corners[3]) {
    for (size_t corner = 0; corner < 3; corner++) {
        corners[corner] = peer->soup.positions[peer->soup.indices[3 * triangle + corner]];
    }
}

static bool count_overlap(struct RTCPointQueryFunctionArguments *arguments) {
    embree *peer = arguments->userPtr;
    vec3 corners[3];
    read_corners(peer, arguments->primID, corners);
    peer->answer += (float)ball_touches(corners, peer->asked->from);
    return false;
}

static bool count_overlap_once(struct RTCPointQueryFunctionArguments *arguments) {
    embree *peer = arguments->userPtr;
    bool is_new = peer->last_seen[arguments->primID] != peer->query_number;
    peer->last_seen[arguments->primID] = peer->query_number;
    return is_new && count_overlap(arguments);
}

static bool take_arrival(struct RTCPointQueryFunctionArguments *arguments) {
    embree *peer = arguments->userPtr;
    vec3 corners[3];
    read_corners(peer, arguments->primID, corners);
    peer->answer = ball_arrival(corners, peer->asked, peer->answer);
    return false;
}

/* Visits the triangles near the smallest sphere that holds the ball all along its way. */
static float visit_way(embree *peer, const probe *asked, RTCPointQueryFunction visit,
                       float initial) {
    vec3 middle = vec3_lerp(asked->from, asked->to, 0.5F);
    float radius = BALL_RADIUS + vec3_length(vec3_subtract(asked->to, middle));
    struct RTCPointQuery query = {.x = middle.x, .y = middle.y, .z = middle.z, .radius = radius};
    struct RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    peer->query_number++;
    peer->asked = asked;
    peer->answer = initial;
    rtcPointQuery(peer->scene, &query, &context, visit, peer);
    return peer->answer;
}

static float overlap(void *built, const probe *asked) {
    return visit_way(built, asked, count_overlap, 0);
}

static float overlap_once(void *built, const probe *asked) {
    return visit_way(built, asked, count_overlap_once, 0);
}

static float sweep(void *built, const probe *asked) {
    return visit_way(built, asked, take_arrival, MISSED);
}

static float segment(void *built, const probe *asked) {
    vec3 from = asked->from;
    vec3 way = vec3_subtract(asked->to, from);
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    struct RTCRayHit cast;
    cast.ray = (struct RTCRay){from.x, from.y, from.z, 0,         way.x,
                               way.y,  way.z,  0,      .tfar = 1, .mask = UINT32_MAX};
    cast.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    rtcIntersect1(((embree *)built)->scene, &context, &cast);
    return cast.hit.geomID != RTC_INVALID_GEOMETRY_ID ? cast.ray.tfar : MISSED;
}

const contender embree_medium_contender = {
    build_medium, destroy, {overlap, sweep, segment, segment}};
const contender embree_high_contender = {
    build_high, destroy, {overlap_once, sweep, segment, segment}};
