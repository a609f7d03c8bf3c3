/* The collider's block: its ids, its edge flags, its size, and what damage to it can do. */
#include <stdlib.h>

#include "base/transform.h"
#include "importer/bvh/bvh.h"
#include "runtime/collision/paths/choice.h"
#include "runtime/pose/pose.h"
#include "tests/support/awkward_scene.h"
#include "tests/support/suite.h"

static collider open_block(bvh_block block) {
    collider opened;
    ck_assert(collider_open(block.bytes, block.size, &opened));
    return opened;
}

static bvh_block build_block(const vec3 *corners, uint32_t count) {
    scene *source = build_scene(test_memory);
    build_triangles(source, corners, count);
    return bvh_build(test_memory, source->meshes.items);
}

static vec3 *corners_of(const scene_mesh *mesh) {
    vec3 *corners = ARENA_NEW(test_memory, vec3, 3 * (size_t)mesh->triangle_count);
    for (size_t index = 0; index < 3 * (size_t)mesh->triangle_count; index++) {
        corners[index] = mesh->positions[mesh->indices[index]];
    }
    return corners;
}

static const scene_mesh *awkward_mesh(int kind) {
    scene *source = build_scene(test_memory);
    build_awkward_mesh(source, (mesh_kind)kind, &(random_source){5});
    return source->meshes.items;
}

/* What another export of the same faces may differ in. */
static void shuffle(vec3 *corners, uint32_t count, random_source *random) {
    for (size_t index = 0; index < count; index++) {
        vec3 *other = &corners[3 * (size_t)random_below(random, count)];
        vec3 turned[3] = {other[1], other[2], other[0]};
        turned[0].z = turned[0].z == 0 ? -0.0F : turned[0].z;
        memmove(other, &corners[3 * index], sizeof turned);
        memcpy(&corners[3 * index], turned, sizeof turned);
    }
}

START_TEST(the_block_depends_on_the_geometry_alone) {
    const scene_mesh *mesh = awkward_mesh(_i);
    bvh_block first = bvh_build(test_memory, mesh);
    vec3 *corners = corners_of(mesh);
    shuffle(corners, mesh->triangle_count, &(random_source){6});
    bvh_block second = build_block(corners, mesh->triangle_count);
    ck_assert_uint_eq((uintptr_t)first.bytes % COLLIDER_ALIGNMENT, 0);
    ck_assert_uint_eq(first.size, second.size);
    ck_assert(memcmp(first.bytes, second.bytes, first.size) == 0);
}
END_TEST

/* Twins are far apart, the first face's vertices are not the first, and others are used by none. */
START_TEST(the_order_of_vertices_and_unused_ones_change_nothing) {
    random_source random = {(uint64_t)_i};
    scene *source = build_scene(test_memory);
    build_level(source, _i == 0 ? 12000 : 3000, 1);
    scene_mesh mesh = *source->meshes.items;
    bvh_block expected = bvh_build(test_memory, &mesh);
    const vec3 *corners = corners_of(&mesh);
    uint32_t corner_count = 3 * mesh.triangle_count;
    mesh.vertex_count = corner_count + 100;
    mesh.positions = ARENA_NEW(test_memory, vec3, mesh.vertex_count);
    mesh.indices = ARENA_NEW(test_memory, uint32_t, mesh.vertex_count);
    for (uint32_t index = 0; index < mesh.vertex_count; index++) {
        uint32_t other = random_below(&random, index + 1);
        mesh.indices[index] = mesh.indices[other];
        mesh.indices[other] = index;
    }
    for (uint32_t index = 0; index < mesh.vertex_count; index++) {
        mesh.positions[mesh.indices[index]] =
            index < corner_count ? corners[index] : random_point(&random, 1000);
    }
    bvh_block built = bvh_build(test_memory, &mesh);
    ck_assert_uint_eq(built.size, expected.size);
    ck_assert(memcmp(built.bytes, expected.bytes, built.size) == 0);
}
END_TEST

static int compare_corners(const void *a, const void *b) {
    for (int index = 0; index < 9; index++) {
        float first = vec3_axis(((const vec3 *)a)[index / 3], index % 3);
        float second = vec3_axis(((const vec3 *)b)[index / 3], index % 3);
        if (first != second) {
            return first < second ? -1 : 1;
        }
    }
    return 0;
}

static void turn_to_least(vec3 corners[3]) {
    const vec3 round[5] = {corners[0], corners[1], corners[2], corners[0], corners[1]};
    for (int turn = 1; turn < 3; turn++) {
        if (compare_corners(&round[turn], corners) < 0) {
            memcpy(corners, &round[turn], 3 * sizeof *corners);
        }
    }
}

START_TEST(ids_follow_the_sorted_corners_whatever_the_materials) {
    scene_mesh mesh = *awkward_mesh(_i);
    vec3 *sorted = corners_of(&mesh);
    mesh.materials = ARENA_NEW(test_memory, uint32_t, mesh.triangle_count);
    for (uint32_t index = 0; index < mesh.triangle_count; index++) {
        turn_to_least(&sorted[3 * (size_t)index]);
        mesh.materials[index] = index;
    }
    vec3 *painted = (vec3 *)arena_copy(test_memory, sorted, 3 * sizeof(vec3) * mesh.triangle_count);
    qsort(sorted, mesh.triangle_count, 3 * sizeof *sorted, compare_corners);
    collider built = open_block(bvh_build(test_memory, &mesh));
    stagedb_triangle read;
    for (uint32_t id = 0; id < mesh.triangle_count; id++) {
        ck_assert(collider_triangle(&built, id, &read));
        ck_assert_int_eq(compare_corners(read.corners, &sorted[3 * (size_t)id]), 0);
        ck_assert_int_eq(compare_corners(read.corners, &painted[3 * (size_t)read.material]), 0);
    }
    ck_assert(!collider_triangle(&built, mesh.triangle_count, &read));
}
END_TEST

/* Every triangle below has the hinge from (0, 0, 0) to (0, 1, 0); the first faces up. */
START_TEST(an_edge_is_exposed_unless_it_is_flat_or_in_a_valley) {
    const vec3 start = {0, 0, 0};
    const vec3 end = {0, 1, 0};
    const struct {
        vec3 others[6];
        uint32_t count;
        bool is_exposed;
    } cases[] = {
        {{{0, 0, 0}}, 0, true},                                     /* open */
        {{end, start, {1, 0, 0}}, 1, false},                        /* flat */
        {{end, start, {1, 0, -0.07F}}, 1, false},                   /* convex by 4 degrees */
        {{end, start, {1, 0, -0.1F}}, 1, true},                     /* by 6 */
        {{end, start, {0, 0, 1}}, 1, false},                        /* the foot of a wall */
        {{end, start, {-1, 0, 0}}, 1, true},                        /* back to back */
        {{start, end, {1, 0, 0}}, 1, true},                         /* wound the other way */
        {{end, start, {0, 2, 0}}, 1, true},                         /* beside no area */
        {{end, start, {1, 0, 0}, end, start, {0, 0, -1}}, 2, true}, /* three faces */
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        vec3 corners[9] = {{-1, 0, 0}, start, end};
        memcpy(&corners[3], cases[index].others, sizeof cases[index].others);
        collider built = open_block(build_block(corners, 1 + cases[index].count));
        stagedb_triangle first;
        ck_assert(collider_triangle(&built, 0, &first));
        ck_assert_msg(first.exposed_edges == (cases[index].is_exposed ? 7 : 5), "case %zu", index);
    }
}
END_TEST

static int depth_of(const collider *mesh, uint32_t child) {
    int deepest = 0;
    if (child == CHILD_NONE || child_is_leaf(child)) {
        return 0;
    }
    for (int lane = 0; lane < TREE_WIDTH; lane++) {
        int depth = depth_of(mesh, mesh->tree.nodes[child_node(child)].children[lane]);
        deepest = depth > deepest ? depth : deepest;
    }
    return 1 + deepest;
}

/* A fan whose blades shrink geometrically, which makes a tree lopsided. */
static bvh_block build_lopsided(uint32_t count) {
    vec3 *corners = ARENA_NEW(test_memory, vec3, 3 * (size_t)count);
    float size = 1000;
    for (size_t index = 0; index < count; index++) {
        size *= 0.997F;
        corners[3 * index + 1] = (vec3){size, 0, size};
        corners[3 * index + 2] = (vec3){0, size, size};
    }
    return build_block(corners, count);
}

START_TEST(a_block_is_small_and_shallow) {
    for (uint32_t count = 0; count < 20000; count += 1 + count / 2) {
        scene *source = build_scene(test_memory);
        build_level(source, count, count);
        const bvh_block blocks[] = {bvh_build(test_memory, source->meshes.items),
                                    build_lopsided(count)};
        for (int index = 0; index < 2; index++) {
            collider built = open_block(blocks[index]);
            size_t fixed = built.triangle_count < 100 ? 192 : 0;
            ck_assert_uint_le(blocks[index].size, 68 * (size_t)built.triangle_count + fixed);
            ck_assert_int_le(depth_of(&built, built.tree.root), TREE_MAX_DEPTH);
        }
    }
}
END_TEST

/* A fan, and then rays that are none. */
static void cast_many(const stagedb_pose *pose, vec3 from, vec3 to, random_source *random) {
    stagedb_ray rays[24];
    for (size_t index = 0; index < COUNT_OF(rays); index++) {
        vec3 origin = index < 12 ? from : vec3_add(from, random_point(random, 1));
        vec3 direction = vec3_add_scaled(vec3_subtract(to, from), random_direction(random), 0.001F);
        rays[index] = (stagedb_ray){origin, direction, INFINITY};
    }
    bool has_hit[COUNT_OF(rays)];
    stagedb_hit hits[COUNT_OF(rays)];
    stagedb_cast_rays(pose, rays, COUNT_OF(rays), NULL, has_hit, hits);
}

/* Gives how many triangles the whole of space holds, which a cycle must not make endless. */
static size_t ask_everything(const stagedb_pose *pose, random_source *random) {
    vec3 from = vec3_add(random_point(random, 8), vec3_all(8));
    vec3 to = vec3_add(from, random_point(random, random_below(random, 2) == 0 ? 0.3F : 20));
    stagedb_hit hit;
    stagedb_triangle_id found[8] = {{0, 0}};
    stagedb_cast_segment(pose, from, to, NULL, &hit);
    cast_many(pose, from, to, random);
    stagedb_cast_sphere(pose, from, to, 2, NULL, &hit);
    stagedb_closest_point(pose, from, INFINITY, NULL, &hit);
    stagedb_overlap_sphere(pose, from, 30, NULL, found, 8);
    stagedb_step_candidates(pose, &(stagedb_step_shape){to, 2, from, to}, NULL, NULL, found, 8);
    stagedb_triangle_closest_point(pose, (stagedb_triangle_id){0, random_below(random, 400)}, from,
                                   NULL, &hit);
    return stagedb_box_candidates(pose, box_around(from, vec3_all(INFINITY)), NULL, found, 8);
}

static uint32_t hostile_word(const collider *mesh, random_source *random) {
    const uint32_t words[] = {
        child_from_node(random_below(random, mesh->tree.node_count + 1)),
        child_from_leaf(mesh->triangle_count - random_below(random, 9), 8),
        0x7fc00000, /* NaN */
        0x7f800000, /* infinity */
        0x80008000, /* the widest bounds */
        UINT32_MAX,
    };
    uint32_t choice = random_below(random, 8);
    return choice < sizeof words / sizeof *words ? words[choice] : (uint32_t)random_next(random);
}

static void ask_on_every_path(const collider *mesh, random_source *random) {
    stagedb_transform place = awkward_transform((pose_kind)random_below(random, 2), random);
    arena memory = {0};
    stagedb_pose pose = {.collision = collision_world_create(&memory, 1, collision_path_at(0))};
    collision_world_add(pose.collision, 0, mesh, &place, 1, false, false);
    ck_assert(collision_world_finish(pose.collision, &memory, NULL));
    for (size_t index = 0; collision_path_at(index) != NULL; index++) {
        pose.collision->path = collision_path_at(index);
        ck_assert_uint_le(ask_everything(&pose, random), 64 * ((size_t)mesh->tree.node_count + 1));
    }
    arena_release(&memory);
}

/* The block has an allocation of its own, so that the sanitizers see any read past it. */
START_TEST(a_damaged_block_is_refused_or_answers_in_bounded_time) {
    random_source random = {7};
    scene *source = build_scene(test_memory);
    build_level(source, 300, 1);
    bvh_block block = bvh_build(test_memory, source->meshes.items);
    collider sound = open_block(block);
    size_t tree_words = (size_t)((const char *)sound.corners - (const char *)block.bytes) / 4;
    for (int trial = 0; trial < 600; trial++) {
        uint32_t *words = (uint32_t *)arena_copy(test_memory, block.bytes, block.size);
        for (int blow = 0; blow < 1 << trial % 8; blow++) {
            uint32_t at =
                random_below(&random, (uint32_t)(blow % 2 == 0 ? tree_words : block.size / 4));
            words[at] = hostile_word(&sound, &random);
        }
        collider damaged;
        if (collider_open(words, block.size, &damaged)) {
            ask_on_every_path(&damaged, &random);
        }
    }
    for (size_t size = 0; size < block.size; size += 4) {
        ck_assert(!collider_open(block.bytes, size, &sound));
    }
}
END_TEST

/* Every child is the next node, or the root again, and holds all of space. */
START_TEST(a_tree_of_cycles_or_shared_nodes_ends) {
    scene *source = build_scene(test_memory);
    build_level(source, 3000, 1);
    collider mesh = open_block(bvh_build(test_memory, source->meshes.items));
    tree_node *nodes = ARENA_NEW(test_memory, tree_node, mesh.tree.node_count);
    for (uint32_t seat = 0; seat < mesh.tree.node_count * TREE_WIDTH; seat++) {
        tree_node *node = &nodes[seat / TREE_WIDTH];
        node_set_box(node, seat % TREE_WIDTH, grid_box_from(&mesh.tree.grid, mesh.bounds));
        node->children[seat % TREE_WIDTH] = child_from_node(_i == 0 ? 0 : seat / TREE_WIDTH + 1);
    }
    mesh.tree.nodes = nodes;
    ask_on_every_path(&mesh, &(random_source){8});
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_block_depends_on_the_geometry_alone, 0, MESH_KIND_COUNT);
    tcase_add_loop_test(tests, the_order_of_vertices_and_unused_ones_change_nothing, 0, 8);
    tcase_add_loop_test(tests, ids_follow_the_sorted_corners_whatever_the_materials, 0,
                        MESH_KIND_COUNT);
    tcase_add_test(tests, an_edge_is_exposed_unless_it_is_flat_or_in_a_valley);
    tcase_add_test(tests, a_block_is_small_and_shallow);
    tcase_add_test(tests, a_damaged_block_is_refused_or_answers_in_bounded_time);
    tcase_add_loop_test(tests, a_tree_of_cycles_or_shared_nodes_ends, 0, 2);
}
