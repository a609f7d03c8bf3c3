/* Seeded properties of cuts, fractures, convex parts and masks. STAGEDB_ROUNDS multiplies the
 * cases.
 */
#include <stdlib.h>

#include "base/random.h"
#include "tests/support/baking.h"
#include "tests/support/scratch.h"

enum {
    SHAPE_KINDS = 6,
    FIRST_SMOOTH_KIND = 3, /* from here on, no two faces of a shape meet at only an edge */
};

typedef struct trial {
    arena memory;
    random_source random;
    int number;
    const fbx_mesh *mesh;
    double volume;
} trial;

static int case_count(int usual) {
    const char *rounds = getenv("STAGEDB_ROUNDS");
    return usual * (rounds != NULL ? (int)strtol(rounds, NULL, 10) : 1);
}

/* With cavities, tunnels, loose blocks, and blocks that touch at an edge or a corner. */
static const fbx_mesh *random_blocks(trial *work, uint32_t side) {
    buffer picture = {0};
    for (uint32_t i = 1; i <= side * side * side; i++) {
        bool is_filled = i == 1 || random_below(&work->random, 10) < 7;
        const char *end = i % (side * side) == 0 ? "|" : i % side == 0 ? "/" : "";
        buffer_format(&work->memory, &picture, "%c%s", is_filled ? '#' : '.', end);
    }
    return fbx_blocks(&work->memory, picture.bytes);
}

/* Faces that were flat are now so only as far as floats can tell. */
static const fbx_mesh *tilt(trial *work, const fbx_mesh *mesh) {
    triple angles;
    for (int axis = 0; axis < 3; axis++) {
        angles.at[axis] = random_between(&work->random, 0, 360);
    }
    affine turn = affine_compose((triple){{7, -3, 2}}, quaternion_from_degrees(angles, "XYZ"),
                                 (triple){{1, 1, 1}});
    vec3 *positions = ARENA_NEW(&work->memory, vec3, mesh->vertex_count);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        positions[i] = triple_to_vec3(affine_point(&turn, triple_from_vec3(mesh->positions[i])));
    }
    fbx_mesh *tilted = (fbx_mesh *)arena_copy(&work->memory, mesh, sizeof *mesh);
    tilted->positions = positions;
    return tilted;
}

static const fbx_mesh *random_shape(trial *work) {
    static const vec2 pipe[] = {{1, 0}, {1.5F, 0}, {1.5F, 3}, {1, 3}};
    static const vec2 moated_cup[] = {{0, 0}, {3, 0}, {3, 2},    {2.5F, 2}, {2.5F, 1},
                                      {2, 1}, {2, 2}, {1.5F, 2}, {1, 0.5F}, {0, 0.5F}};
    size_t sides = 4 + random_below(&work->random, 13);
    switch (work->number % SHAPE_KINDS) {
    case 0:
        return random_blocks(work, 3);
    case 1:
        return random_blocks(work, 5);
    case 2:
        return tilt(work, random_blocks(work, 4));
    case 3:
        return fbx_torus(&work->memory, sides, 8);
    case 4:
        return tilt(work, fbx_lathe(&work->memory, pipe, COUNT_OF(pipe), sides));
    default:
        return fbx_lathe(&work->memory, moated_cup, COUNT_OF(moated_cup), sides);
    }
}

static void trial_start(trial *work, int number) {
    *work = (trial){.random = {(uint64_t)number}, .number = number};
    work->mesh = random_shape(work);
    const import_job *plain = bake_mesh(&work->memory, work->mesh, "");
    work->volume = mesh_examine(mesh_at(plain, thing_of(plain)->mesh)).volume;
}

static triple random_vertex(trial *work) {
    uint32_t vertex = random_below(&work->random, (uint32_t)work->mesh->vertex_count);
    return triple_from_vec3(work->mesh->positions[vertex]);
}

static const char *spell(trial *work, triple v) {
    return text_format(&work->memory, "[%.9g, %.9g, %.9g]", v.at[0], v.at[1], v.at[2]);
}

/* Through three vertices, along a face, or anywhere. */
static const char *random_plane(trial *work, bool *is_general) {
    uint32_t kind = random_below(&work->random, 3);
    size_t quad = random_below(&work->random, (uint32_t)work->mesh->polygon_count);
    triple points[3];
    for (size_t i = 0; i < 3; i++) {
        points[i] =
            kind == 0 ? triple_from_vec3(work->mesh->positions[4 * quad + i]) : random_vertex(work);
        for (int axis = 0; axis < 3 && kind == 2; axis++) {
            points[i].at[axis] += random_between(&work->random, -0.3F, 0.3F);
        }
    }
    triple normal =
        triple_cross(triple_subtract(points[1], points[0]), triple_subtract(points[2], points[0]));
    normal = triple_length(normal) > 1e-3 ? normal : (triple){{0, 0, 1}};
    *is_general = kind == 2;
    return text_format(&work->memory, "point: %s, normal: %s", spell(work, points[0]),
                       spell(work, normal));
}

static const import_job *bake_soundly(trial *work, const char *options) {
    const import_job *job = bake_thing(&work->memory, options, STAGEDB_FRAME_BLENDER);
    assert_parts_sound(job, text_format(&work->memory, "case %d: %s", work->number, options));
    return job;
}

static void assert_volume(const trial *work, double volume, double expected) {
    ck_assert_msg(fabs(volume - expected) <= 1e-4 * work->volume, "case %d: a volume of %g, not %g",
                  work->number, volume, expected);
}

static void assert_two_faces_at_each_edge(const trial *work, const import_job *job) {
    const scene_object *thing = thing_of(job);
    for (size_t i = 0; work->number % SHAPE_KINDS >= FIRST_SMOOTH_KIND && i < thing->parts.count;
         i++) {
        ck_assert_msg(mesh_examine(mesh_at(job, thing->parts.items[i].mesh)).shared_edges == 0,
                      "case %d: part %zu is pinched", work->number, i);
    }
}

START_TEST(slices_are_closed_and_add_up) {
    int cut_count = 0;
    for (int number = 0; number < case_count(120); number++) {
        trial work;
        trial_start(&work, number);
        bool is_general;
        const char *cut = random_plane(&work, &is_general);
        const import_job *job = bake_soundly(&work, text_format(&work.memory, "slice: {%s}", cut));
        if (thing_of(job)->parts.count == 0) {
            assert_contains(import_problems_text(job), "[cut-misses]");
        } else {
            cut_count++;
            ck_assert_uint_eq(thing_of(job)->parts.count, 2);
            assert_volume(&work, volume_of_parts(job), work.volume);
        }
        if (is_general) {
            assert_two_faces_at_each_edge(&work, job);
        }
        arena_release(&work.memory);
    }
    ck_assert_int_gt(cut_count, case_count(80));
}

START_TEST(fractures_have_their_number_of_closed_pieces) {
    for (int number = 0; number < case_count(24); number++) {
        trial work;
        trial_start(&work, number);
        uint32_t count = 2 + random_below(&work.random, 30);
        const import_job *job = bake_soundly(
            &work, text_format(&work.memory, "fracture: {pieces: %u, seed: %d}", count, number));
        ck_assert_uint_eq(thing_of(job)->parts.count, count);
        assert_volume(&work, volume_of_parts(job), work.volume);
        assert_two_faces_at_each_edge(&work, job);
        arena_release(&work.memory);
    }
}

/* A square of one metre whose corner is a vertex, so on blocks its walls run along faces. */
static const char *random_hole(trial *work, triple *inside) {
    int axis = (int)random_below(&work->random, 3);
    triple corners[4];
    corners[0] = corners[1] = corners[2] = corners[3] = random_vertex(work);
    corners[1].at[(axis + 1) % 3] = corners[2].at[(axis + 1) % 3] += 1;
    corners[3].at[(axis + 2) % 3] = corners[2].at[(axis + 2) % 3] += 1;
    triple direction = {0};
    direction.at[axis] = 1;
    direction.at[(axis + 1) % 3] = 0.5 * random_below(&work->random, 2);
    *inside = triple_add(triple_lerp(corners[0], corners[2], 0.47), triple_scale(direction, 0.31));
    return text_format(&work->memory, "{outline: [%s, %s, %s, %s], direction: %s}",
                       spell(work, corners[0]), spell(work, corners[1]), spell(work, corners[2]),
                       spell(work, corners[3]), spell(work, direction));
}

START_TEST(cuts_of_cuts_stay_closed) {
    for (int number = 0; number < case_count(24); number++) {
        trial work;
        trial_start(&work, number);
        bool is_general;
        triple insides[2];
        const char *cut = random_plane(&work, &is_general);
        const char *first = random_hole(&work, &insides[0]);
        const char *second = random_hole(&work, &insides[1]);
        const char *cuts =
            text_format(&work.memory, "slice: {%s}, holes: [%s, %s]", cut, first, second);
        const import_job *job = bake_soundly(&work, cuts);
        const scene_mesh *whole = mesh_at(job, thing_of(job)->mesh);
        ck_assert_int_eq(mesh_winding(whole, insides[0]), 0);
        ck_assert_int_eq(mesh_winding(whole, insides[1]), 0);
        job = bake_soundly(&work, text_format(&work.memory, "%s, fracture: {pieces: 40}", cuts));
        assert_volume(&work, volume_of_parts(job), mesh_examine(whole).volume);
        arena_release(&work.memory);
    }
}

START_TEST(convex_parts_are_convex_and_cover_the_shape) {
    for (int number = 0; number < case_count(6); number++) {
        trial work;
        trial_start(&work, number);
        const import_job *job = bake_soundly(&work, "collider: convex-parts, max_parts: 12");
        const scene_object *thing = thing_of(job);
        ck_assert_uint_le(thing->parts.count, 12);
        for (int i = 0; i < 100; i++) {
            triple point = random_vertex(&work);
            for (int axis = 0; axis < 3; axis++) {
                point.at[axis] += random_between(&work.random, -0.4F, 0.4F);
            }
            ck_assert_int_ge(mesh_winding(mesh_at(job, thing->collision_mesh), point),
                             mesh_winding(mesh_at(job, thing->mesh), point));
        }
        arena_release(&work.memory);
    }
}

enum {
    SIDE = 48,
};

/* Discs and boxes of either colour, some across the border, and then speckles. */
static void paint(random_source *random, uint8_t greys[SIDE][SIDE], uint32_t speckles) {
    memset(greys, 255, (size_t)SIDE * SIDE);
    for (int shape = 0; shape < 12; shape++) {
        int middle_x = (int)random_below(random, SIDE);
        int middle_y = (int)random_below(random, SIDE);
        int radius = 2 * (13 - shape);
        bool is_round = random_below(random, 2) == 0;
        for (int i = 0; i < SIDE * SIDE; i++) {
            int x = abs(i % SIDE - middle_x);
            int y = abs(i / SIDE - middle_y);
            if (is_round ? x * x + y * y < radius * radius : x < radius && y < radius / 2) {
                greys[i / SIDE][i % SIDE] = shape % 2 == 0 ? 0 : 255;
            }
        }
    }
    for (uint32_t i = 0; i < speckles; i++) {
        uint32_t at = random_below(random, SIDE * SIDE);
        greys[at / SIDE][at % SIDE] ^= 255;
    }
}

static bool is_dark(uint8_t greys[SIDE][SIDE], int x, int y) {
    return x >= 0 && y >= 0 && x < SIDE && y < SIDE && greys[y][x] == 0;
}

START_TEST(a_mask_has_the_area_of_its_pixels) {
    static const double tolerances[] = {0, 1, 0.5, 3};
    static const uint32_t speckles[] = {0, 30, 600};
    for (int number = 0; number < case_count(24); number++) {
        arena memory = {0};
        uint8_t greys[SIDE][SIDE];
        paint(&(random_source){(uint64_t)number}, greys, speckles[number % 3]);
        write_grey_png("a.png", greys[0], SIDE, SIDE);
        double tolerance = tolerances[number % 4];
        const import_job *job = import_stage(
            &memory, "",
            text_format(&memory,
                        "masks: [{name: Thing, image: a.png, pixel_size: 1, tolerance: %g}]",
                        tolerance));
        mesh_facts facts = mesh_examine(mesh_at(job, thing_of(job)->mesh));
        ck_assert_msg(facts.open_edges + facts.shared_edges == 0, "case %d is not closed", number);

        double area = 0, outline = 0, necks = 0;
        for (int i = 0; i < (SIDE + 1) * (SIDE + 1); i++) {
            int x = i % (SIDE + 1);
            int y = i / (SIDE + 1);
            bool here = is_dark(greys, x, y);
            int changes = (here != is_dark(greys, x - 1, y)) + (here != is_dark(greys, x, y - 1));
            area += here;
            outline += changes;
            necks += changes == 2 && here == is_dark(greys, x - 1, y - 1);
        }
        ck_assert_msg(fabs(facts.volume - area - necks / 16) <= 1e-6 + tolerance * outline / 2,
                      "case %d has an area of %g for %g pixels", number, facts.volume, area);
        arena_release(&memory);
    }
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, slices_are_closed_and_add_up);
    tcase_add_test(tests, fractures_have_their_number_of_closed_pieces);
    tcase_add_test(tests, cuts_of_cuts_stay_closed);
    tcase_add_test(tests, convex_parts_are_convex_and_cover_the_shape);
    tcase_add_test(tests, a_mask_has_the_area_of_its_pixels);
}
