/* Embree, on one thread and at full vector width. It has no sphere queries, so those are its point
 * query with a scalar test for each triangle. Its rays are not watertight, which is its fastest. */
#include <stdlib.h>

#ifdef WITH_EMBREE_4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include "base/vector.h"
#include "tests/bench/collision/scalar_tests.h"

enum {
    PACKET_SIZE = 8,
};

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
        abort();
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

#ifdef WITH_EMBREE_4
typedef struct RTCIntersectArguments cast_settings;
#define CAST_ONE(scene, settings, ray) rtcIntersect1(scene, ray, settings)
#define CAST_EIGHT(valid, scene, settings, rays) rtcIntersect8(valid, scene, rays, settings)

static cast_settings settings_for(bool is_coherent) {
    cast_settings settings;
    rtcInitIntersectArguments(&settings);
    settings.flags = is_coherent ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
    settings.feature_mask = RTC_FEATURE_FLAG_TRIANGLE;
    return settings;
}
#else
typedef struct RTCIntersectContext cast_settings;
#define CAST_ONE rtcIntersect1
#define CAST_EIGHT rtcIntersect8

static cast_settings settings_for(bool is_coherent) {
    cast_settings settings;
    rtcInitIntersectContext(&settings);
    settings.flags =
        is_coherent ? RTC_INTERSECT_CONTEXT_FLAG_COHERENT : RTC_INTERSECT_CONTEXT_FLAG_INCOHERENT;
    return settings;
}
#endif

static void start_cast(struct RTCRayHit *cast, const probe *asked) {
    vec3 from = asked->from;
    vec3 way = vec3_subtract(asked->to, from);
    cast->ray = (struct RTCRay){from.x, from.y, from.z, 0,         way.x,
                                way.y,  way.z,  0,      .tfar = 1, .mask = UINT32_MAX};
    cast->hit.geomID = RTC_INVALID_GEOMETRY_ID;
}

static float answer_for(unsigned geometry, float fraction) {
    return geometry != RTC_INVALID_GEOMETRY_ID ? fraction : MISSED;
}

static float segment(void *built, const probe *asked) {
    cast_settings settings = settings_for(false);
    struct RTCRayHit cast;
    start_cast(&cast, asked);
    CAST_ONE(((embree *)built)->scene, &settings, &cast);
    return answer_for(cast.hit.geomID, cast.ray.tfar);
}

static void one_by_one(void *built, const probe *asked, float *answers) {
    for (int index = 0; index < BATCH_SIZE; index++) {
        answers[index] = segment(built, &asked[index]);
    }
}

static void start_packet(struct RTCRayHit8 *packet, const probe *asked) {
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        vec3 way = vec3_subtract(asked[lane].to, asked[lane].from);
        struct RTCRay8 *rays = &packet->ray;
        rays->org_x[lane] = asked[lane].from.x;
        rays->org_y[lane] = asked[lane].from.y;
        rays->org_z[lane] = asked[lane].from.z;
        rays->dir_x[lane] = way.x;
        rays->dir_y[lane] = way.y;
        rays->dir_z[lane] = way.z;
        rays->tnear[lane] = rays->time[lane] = 0;
        rays->tfar[lane] = 1;
        rays->mask[lane] = UINT32_MAX;
        rays->flags[lane] = 0;
        packet->hit.geomID[lane] = RTC_INVALID_GEOMETRY_ID;
    }
}

static void in_packets(embree *peer, const probe *asked, float *answers, bool is_coherent) {
    static _Alignas(32) const int all[PACKET_SIZE] = {-1, -1, -1, -1, -1, -1, -1, -1};
    cast_settings settings = settings_for(is_coherent);
    for (int first = 0; first < BATCH_SIZE; first += PACKET_SIZE) {
        struct RTCRayHit8 packet;
        start_packet(&packet, &asked[first]);
        CAST_EIGHT(all, peer->scene, &settings, &packet);
        for (int lane = 0; lane < PACKET_SIZE; lane++) {
            answers[first + lane] = answer_for(packet.hit.geomID[lane], packet.ray.tfar[lane]);
        }
    }
}

static void in_loose_packets(void *built, const probe *asked, float *answers) {
    in_packets(built, asked, answers, false);
}

static void in_coherent_packets(void *built, const probe *asked, float *answers) {
    in_packets(built, asked, answers, true);
}

#ifdef WITH_EMBREE_4
#define STREAMS NULL /* which it dropped */
#else
#define STREAMS in_loose_stream, in_coherent_stream

static void in_stream(embree *peer, const probe *asked, float *answers, bool is_coherent) {
    cast_settings settings = settings_for(is_coherent);
    struct RTCRayHit casts[BATCH_SIZE];
    for (int index = 0; index < BATCH_SIZE; index++) {
        start_cast(&casts[index], &asked[index]);
    }
    rtcIntersect1M(peer->scene, &settings, casts, BATCH_SIZE, sizeof *casts);
    for (int index = 0; index < BATCH_SIZE; index++) {
        answers[index] = answer_for(casts[index].hit.geomID, casts[index].ray.tfar);
    }
}

static void in_loose_stream(void *built, const probe *asked, float *answers) {
    in_stream(built, asked, answers, false);
}

static void in_coherent_stream(void *built, const probe *asked, float *answers) {
    in_stream(built, asked, answers, true);
}
#endif

#define WAYS                                                                                       \
    { one_by_one, in_loose_packets, in_coherent_packets, STREAMS }

__attribute__((visibility("default"))) const contender embree_contenders[EMBREE_QUALITIES] = {
    [EMBREE_MEDIUM] = {build_medium, destroy, {overlap, sweep, segment, segment}, WAYS},
    [EMBREE_HIGH] = {build_high, destroy, {overlap_once, sweep, segment, segment}, WAYS},
};
