/* Bullet with its defaults, which leave out continuous collision and the mending of inner edges.
 * Both would only slow it. */
#include "tests/bench/ball/bullet_ball.h"

#include <btBulletDynamicsCommon.h>

struct bullet_world {
    btTriangleIndexVertexArray mesh;
    btBvhTriangleMeshShape mesh_shape;
    btSphereShape ball_shape;
    btRigidBody level, ball;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld dynamics{&dispatcher, &broadphase, &solver, &configuration};

    /* Bullet only reads the arrays, but does not say so. */
    bullet_world(const triangle_soup &soup, float radius)
        : mesh(static_cast<int>(soup.triangle_count),
               reinterpret_cast<int *>(const_cast<uint32_t *>(soup.indices)), 3 * sizeof(uint32_t),
               static_cast<int>(soup.vertex_count), const_cast<float *>(&soup.positions->x),
               sizeof(stagedb_vec3)),
          mesh_shape(&mesh, true), ball_shape(radius), level(0, nullptr, &mesh_shape),
          ball(1, nullptr, &ball_shape, btVector3(1, 1, 1) * 0.4F * radius * radius) {
    }
};

bullet_world *bullet_world_create(const triangle_soup *soup, float radius) {
    auto *world = new bullet_world(*soup, radius);
    world->level.setFriction(0.6F);
    world->level.setRestitution(0.3F);
    world->ball.setFriction(1);
    world->ball.setRestitution(1);
    world->ball.setActivationState(DISABLE_DEACTIVATION);
    world->dynamics.setGravity({0, 0, -9.80665F});
    world->dynamics.setForceUpdateAllAabbs(false);
    world->dynamics.addRigidBody(&world->level);
    world->dynamics.addRigidBody(&world->ball);
    return world;
}

void bullet_world_destroy(bullet_world *world) {
    delete world;
}

stagedb_vec3 bullet_world_roll(bullet_world *world, stagedb_vec3 position, stagedb_vec3 velocity,
                               int steps) {
    btRigidBody &ball = world->ball;
    ball.setCenterOfMassTransform(
        btTransform(btMatrix3x3::getIdentity(), {position.x, position.y, position.z}));
    ball.setLinearVelocity({velocity.x, velocity.y, velocity.z});
    ball.setAngularVelocity({0, 0, 0});
    for (int step = 0; step < steps; step++) {
        world->dynamics.stepSimulation(1.0F / 60, 0);
    }
    const btVector3 &end = ball.getCenterOfMassPosition();
    return {end.x(), end.y(), end.z()};
}
