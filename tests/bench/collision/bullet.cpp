/* Bullet's quantised tree, asked directly rather than through a world, which is its fastest. */
#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>
#include <btBulletCollisionCommon.h>

#include "tests/bench/collision/scalar_tests.h"

namespace {

struct bullet {
    btTriangleIndexVertexArray mesh;
    btBvhTriangleMeshShape *shape = nullptr;
    btSphereShape ball{BALL_RADIUS};
    btCapsuleShapeZ capsule{BALL_RADIUS, 2 * CAPSULE_HALF_LENGTH};
};

btVector3 vector_from(stagedb_vec3 v) {
    return {v.x, v.y, v.z};
}

btTransform place_at(stagedb_vec3 v) {
    return btTransform(btMatrix3x3::getIdentity(), vector_from(v));
}

using touch_test = bool(const stagedb_vec3 corners[3], stagedb_vec3 center);

template <touch_test touches> struct overlap_counter : btTriangleCallback {
    stagedb_vec3 center{};
    int count = 0;

    void processTriangle(btVector3 *triangle, int, int) override {
        stagedb_vec3 corners[3];
        for (int corner = 0; corner < 3; corner++) {
            corners[corner] = {triangle[corner].x(), triangle[corner].y(), triangle[corner].z()};
        }
        count += touches(corners, center);
    }
};

struct first_on_segment : btTriangleRaycastCallback {
    using btTriangleRaycastCallback::btTriangleRaycastCallback;

    btScalar reportHit(const btVector3 &, btScalar fraction, int, int) override {
        return fraction;
    }
};

struct first_on_sweep : btTriangleConvexcastCallback {
    using btTriangleConvexcastCallback::btTriangleConvexcastCallback;

    btScalar reportHit(const btVector3 &, const btVector3 &, btScalar fraction, int, int) override {
        m_hitFraction = fraction;
        return fraction;
    }
};

void *build(const triangle_soup *soup) {
    btIndexedMesh part;
    part.m_numTriangles = static_cast<int>(soup->triangle_count);
    part.m_triangleIndexBase = reinterpret_cast<const unsigned char *>(soup->indices);
    part.m_triangleIndexStride = 3 * sizeof(uint32_t);
    part.m_numVertices = static_cast<int>(soup->vertex_count);
    part.m_vertexBase = reinterpret_cast<const unsigned char *>(soup->positions);
    part.m_vertexStride = sizeof(stagedb_vec3);
    auto *built = new bullet;
    built->mesh.addIndexedMesh(part);
    built->shape = new btBvhTriangleMeshShape(&built->mesh, true);
    return built;
}

void destroy(void *built) {
    delete static_cast<bullet *>(built)->shape;
    delete static_cast<bullet *>(built);
}

template <touch_test touches>
float count_overlaps(void *built, const probe *asked, float half_length) {
    overlap_counter<touches> counter;
    counter.center = asked->from;
    btVector3 center = vector_from(asked->from);
    btVector3 half(BALL_RADIUS, BALL_RADIUS, BALL_RADIUS + half_length);
    static_cast<bullet *>(built)->shape->processAllTriangles(&counter, center - half,
                                                             center + half);
    return static_cast<float>(counter.count);
}

float overlap(void *built, const probe *asked) {
    return count_overlaps<ball_touches>(built, asked, 0);
}

float capsule_overlap(void *built, const probe *asked) {
    return count_overlaps<capsule_touches>(built, asked, CAPSULE_HALF_LENGTH);
}

float cast(bullet *peer, const btConvexShape *moving, const probe *asked, float half_length) {
    first_on_sweep first(moving, place_at(asked->from), place_at(asked->to),
                         btTransform::getIdentity(), 0);
    btVector3 half(BALL_RADIUS, BALL_RADIUS, BALL_RADIUS + half_length);
    peer->shape->performConvexcast(&first, vector_from(asked->from), vector_from(asked->to), -half,
                                   half);
    return first.m_hitFraction < 1 ? first.m_hitFraction : MISSED;
}

float sweep(void *built, const probe *asked) {
    auto *peer = static_cast<bullet *>(built);
    return cast(peer, &peer->ball, asked, 0);
}

float capsule_sweep(void *built, const probe *asked) {
    auto *peer = static_cast<bullet *>(built);
    return cast(peer, &peer->capsule, asked, CAPSULE_HALF_LENGTH);
}

float segment(void *built, const probe *asked) {
    first_on_segment first(vector_from(asked->from), vector_from(asked->to));
    static_cast<bullet *>(built)->shape->performRaycast(&first, first.m_from, first.m_to);
    return first.m_hitFraction < 1 ? first.m_hitFraction : MISSED;
}

} // namespace

const contender bullet_contender = {
    build, destroy, {overlap, sweep, segment, segment, capsule_overlap, capsule_sweep}, {}};
