/* Bullet's quantised tree, asked directly rather than through a world, which is its fastest. */
#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>
#include <btBulletCollisionCommon.h>

#include "tests/bench/collision/scalar_tests.h"

namespace {

struct bullet {
    btTriangleIndexVertexArray mesh;
    btBvhTriangleMeshShape *shape = nullptr;
    btSphereShape ball{BALL_RADIUS};
};

btVector3 vector_from(stagedb_vec3 v) {
    return {v.x, v.y, v.z};
}

btTransform place_at(stagedb_vec3 v) {
    return btTransform(btMatrix3x3::getIdentity(), vector_from(v));
}

struct overlap_counter : btTriangleCallback {
    stagedb_vec3 center{};
    int count = 0;

    void processTriangle(btVector3 *triangle, int, int) override {
        stagedb_vec3 corners[3];
        for (int corner = 0; corner < 3; corner++) {
            corners[corner] = {triangle[corner].x(), triangle[corner].y(), triangle[corner].z()};
        }
        count += ball_touches(corners, center);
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

float overlap(void *built, const probe *asked) {
    overlap_counter counter;
    counter.center = asked->from;
    btVector3 center = vector_from(asked->from);
    btVector3 half(BALL_RADIUS, BALL_RADIUS, BALL_RADIUS);
    static_cast<bullet *>(built)->shape->processAllTriangles(&counter, center - half,
                                                             center + half);
    return static_cast<float>(counter.count);
}

float sweep(void *built, const probe *asked) {
    auto *peer = static_cast<bullet *>(built);
    first_on_sweep first(&peer->ball, place_at(asked->from), place_at(asked->to),
                         btTransform::getIdentity(), 0);
    btVector3 half(BALL_RADIUS, BALL_RADIUS, BALL_RADIUS);
    peer->shape->performConvexcast(&first, vector_from(asked->from), vector_from(asked->to), -half,
                                   half);
    return first.m_hitFraction < 1 ? first.m_hitFraction : MISSED;
}

float segment(void *built, const probe *asked) {
    first_on_segment first(vector_from(asked->from), vector_from(asked->to));
    static_cast<bullet *>(built)->shape->performRaycast(&first, first.m_from, first.m_to);
    return first.m_hitFraction < 1 ? first.m_hitFraction : MISSED;
}

} // namespace

const contender bullet_contender = {build, destroy, {overlap, sweep, segment, segment}};
