/* Every query against brute force, on each awkward mesh in each awkward pose.
 *
 * There are two judges. One tries every triangle in doubles, by other formulas, and allows for
 * rounding. The other is the scalar path with all its culling switched off, and allows for nothing.
 */
#include "base/macros.h"
#include "base/transform.h"
#include "base/triple.h"
#include "runtime/collision/paths/choice.h"
#include "runtime/collision/triangle.h"
#include "runtime/pose/pose.h"
#include "tests/support/awkward_scene.h"
#include "tests/support/suite.h"

enum {
    TRIALS = 96,
    CONTACT_TRIALS = 640,
    WAYS_FROM_CONTACT = 12,
    CAPACITY = 4096,
    RAY_COUNT = 300,
};

/* Check records every assertion that passes, which is too slow for these loops. */
#define require(condition)                                                                         \
    ((condition) ? (void)0 : ck_abort_msg("trial %d: %s", world.trial, #condition))

typedef struct known_triangle {
    stagedb_triangle_id id;
    vec3 corners[3];
    float tolerance; /* eight roundings of the numbers that placed it */
} known_triangle;

typedef struct trial {
    vec3 from, to;
    float radius;
    vec3 half_axis; /* zero but for a capsule */
    stagedb_filter filter;
} trial;

typedef struct id_set {
    size_t count;
    stagedb_triangle_id ids[CAPACITY];
} id_set;

static struct {
    random_source random;
    stagedb_pose *pose, *blind_pose;
    ARRAY(known_triangle) triangles;
    int trial;
} world;

static void stop_culling(collision_world *blind) {
    blind->path = &collision_path_scalar;
    for (uint32_t index = 0; index < blind->object_count; index++) {
        collision_world_place(blind, index);
        blind->objects[index].in_world.stretch = vec3_all(INFINITY);
    }
    const object_tree *objects = &blind->trees[STILL_SOLIDS];
    stagedb_box everywhere = box_around(vec3_all(0), vec3_all(INFINITY));
    for (uint32_t seat = 0; seat < objects->tree.node_count * TREE_WIDTH; seat++) {
        node_set_box(&objects->nodes[seat / TREE_WIDTH], seat % TREE_WIDTH,
                     grid_box_from(&objects->tree.grid, everywhere));
    }
}

static void learn_triangles(uint32_t object) {
    const world_object *placed = collision_world_object(world.pose->collision, object);
    float magnitude = placed->in_world.margin / (2 * ROUNDING_SHARE);
    stagedb_triangle read;
    for (stagedb_triangle_id id = {object, 0}; stagedb_triangle_read(world.pose, id, NULL, &read);
         id.triangle++) {
        known_triangle known = {
            id, {read.corners[0], read.corners[1], read.corners[2]}, 4 * FLT_EPSILON * magnitude};
        ARRAY_PUSH(test_memory, &world.triangles, known);
    }
}

static void set_up(int kind) {
    world.random = (random_source){(uint64_t)kind};
    scene *source = build_scene(test_memory);
    build_awkward_objects(source, build_awkward_mesh(source, (mesh_kind)kind, &world.random),
                          &world.random);
    world.pose = open_scene_pose(source);
    world.blind_pose = open_scene_pose(source);
    stop_culling(world.blind_pose->collision);
    world.triangles.count = 0;
    for (uint32_t object = 0; object < source->objects.count; object++) {
        learn_triangles(object);
    }
}

/* Aims at a corner, an edge or a face, from near or far, and now and then along an axis. */
static trial trial_at(const vec3 corners[3]) {
    random_source *random = &world.random;
    vec3 target = corners[0];
    for (uint32_t corner = random_below(random, 3); corner > 0; corner--) {
        target = vec3_lerp(target, corners[corner], random_between(random, 0, 1));
    }
    float reach = 30.0F / (float)(1U << random_below(random, 9));
    vec3 offset = random_point(random, reach);
    offset = random_below(random, 4) == 0 ? (vec3){0, 0, offset.z} : offset;
    trial next = {.from = vec3_add(target, offset), .filter = STAGEDB_FILTER_INIT};
    next.to = vec3_add_scaled(target, offset, random_between(random, -2, 0.3F));
    next.radius = random_between(random, 0.01F, float_min(reach, 1.5F));
    return next;
}

static const vec3 *random_corners(void) {
    require(world.triangles.count > 0);
    return world.triangles.items[random_below(&world.random, (uint32_t)world.triangles.count)]
        .corners;
}

static trial next_trial(void) {
    return trial_at(random_corners());
}

/* Along an edge, in the face, across it, upright, along `other`, or anywhere. */
static vec3 awkward_direction(const vec3 corners[3], vec3 other) {
    random_source *random = &world.random;
    uint32_t corner = random_below(random, 3);
    const vec3 directions[] = {
        vec3_subtract(corners[corner], corners[(corner + 1) % 3]),
        vec3_subtract(vec3_lerp(corners[1], corners[2], 0.3F), corners[0]),
        triple_direction(triple_triangle_cross(corners)),
        {0, 0, 1},
        other,
        random_direction(random),
    };
    vec3 chosen = directions[random_below(random, COUNT_OF(directions))];
    return vec3_scale(triple_direction(triple_from_vec3(chosen)),
                      random_below(random, 2) == 0 ? 1.0F : -1.0F);
}

/* Now and then the axis, the radius or the way has no length, or next to none. */
static trial next_capsule_trial(void) {
    random_source *random = &world.random;
    const vec3 *corners = random_corners();
    trial next = trial_at(corners);
    vec3 way = vec3_subtract(next.to, next.from);
    if (world.trial % 2 == 0) {
        vec3 middle = vec3_add_scaled(vec3_lerp(corners[0], corners[1], 0.5F),
                                      random_direction(random), next.radius);
        way = vec3_scale(awkward_direction(corners, way), 4 * next.radius + vec3_length(way));
        next.from = vec3_add_scaled(middle, way, -0.8F);
    }
    next.to = world.trial % 11 == 0 ? next.from : vec3_add(next.from, way);
    float half_length = world.trial % 13 == 0 ? 1e-9F : random_between(random, 0, 3 * next.radius);
    next.half_axis = vec3_scale(awkward_direction(corners, way), half_length);
    next.half_axis.z += vec3_equal(next.half_axis, vec3_all(0)) ? 1e-30F : 0;
    next.radius = world.trial % 7 == 0 ? 0 : next.radius;
    return next;
}

static float tolerance_for(const known_triangle *known, const trial *asked) {
    return known->tolerance +
           4 * FLT_EPSILON *
               (vec3_magnitude(asked->from) + vec3_magnitude(asked->half_axis) + asked->radius);
}

static float distance_to(const known_triangle *known, vec3 point) {
    return triangle_closest_point(known->corners, point).distance;
}

/* From the trial's centre or axis, at a fraction of its way. */
static float distance_at(const known_triangle *known, const trial *asked, float fraction) {
    vec3 center = vec3_lerp(asked->from, asked->to, fraction);
    if (vec3_equal(asked->half_axis, vec3_all(0))) {
        return distance_to(known, center);
    }
    return fmaxf(triangle_closest_to_axis(known->corners, center, asked->half_axis).distance, 0);
}

static const known_triangle *triangle_of(const stagedb_hit *hit) {
    size_t per_object = world.triangles.count / POSE_KIND_COUNT;
    require(hit->object < POSE_KIND_COUNT && hit->triangle < per_object);
    return &world.triangles.items[hit->object * per_object + hit->triangle];
}

static bool is_same_hit(const stagedb_hit *a, const stagedb_hit *b) {
    return a->object == b->object && a->triangle == b->triangle && a->fraction == b->fraction &&
           a->distance == b->distance && vec3_equal(a->position, b->position) &&
           vec3_equal(a->normal, b->normal) && a->is_back == b->is_back;
}

typedef bool hit_finder(const stagedb_pose *pose, const trial *asked, stagedb_hit *hit);

/* Every path must give the blind pose's answer, with and without culling and a hit to fill. */
static bool agreed_hit(hit_finder *find, trial asked, stagedb_hit *hit) {
    bool found = false;
    for (int culls = 1; culls >= 0; culls--) {
        asked.filter.flags = culls ? STAGEDB_FILTER_CULL_BACK : 0;
        found = find(world.blind_pose, &asked, hit);
        for (size_t index = 0; collision_path_at(index) != NULL; index++) {
            world.pose->collision->path = collision_path_at(index);
            stagedb_hit other;
            require(find(world.pose, &asked, &other) == found);
            require(!found || is_same_hit(hit, &other));
            require(find(world.pose, &asked, NULL) == found);
        }
    }
    if (found) {
        const known_triangle *known = triangle_of(hit);
        require(distance_to(known, hit->position) <= 2 * tolerance_for(known, &asked));
        require(fabsf(vec3_length(hit->normal) - 1) < 1e-6F);
    }
    return found;
}

static bool find_on_segment(const stagedb_pose *pose, const trial *asked, stagedb_hit *hit) {
    return stagedb_cast_segment(pose, asked->from, asked->to, &asked->filter, hit);
}

static bool find_on_ray(const stagedb_pose *pose, const trial *asked, stagedb_hit *hit) {
    vec3 direction = vec3_subtract(asked->to, asked->from);
    return stagedb_cast_ray(pose, asked->from, direction, &asked->filter, hit);
}

static bool find_on_sweep(const stagedb_pose *pose, const trial *asked, stagedb_hit *hit) {
    return stagedb_cast_sphere(pose, asked->from, asked->to, asked->radius, &asked->filter, hit);
}

static bool find_on_capsules_way(const stagedb_pose *pose, const trial *asked, stagedb_hit *hit) {
    return stagedb_cast_capsule(pose, asked->from, asked->to, asked->half_axis, asked->radius,
                                &asked->filter, hit);
}

static bool find_closest(const stagedb_pose *pose, const trial *asked, stagedb_hit *hit) {
    float reach = world.trial % 2 == 0 ? INFINITY : asked->radius;
    return stagedb_closest_point(pose, asked->from, reach, &asked->filter, hit);
}

/* Whether the line, up to `limit`, goes through the triangle by more than rounding could undo. */
static bool clearly_crosses(const known_triangle *known, const trial *asked, double limit) {
    double tolerance = 2 * tolerance_for(known, asked);
    triple way = triple_from_vec3(vec3_subtract(asked->to, asked->from));
    triple cross = triple_triangle_cross(known->corners);
    double start = triple_dot(cross, triple_between(known->corners[0], asked->from));
    double end = start + limit * triple_dot(cross, way);
    double margin = tolerance * triple_length(cross);
    bool crosses = fmin(start, end) < -margin && fmax(start, end) > margin;
    for (int corner = 0; corner < 3; corner++) {
        triple side = triple_cross(
            way, triple_between(known->corners[corner], known->corners[(corner + 1) % 3]));
        double inside = triple_dot(side, triple_between(known->corners[corner], asked->from));
        crosses = crosses && (end > start ? inside : -inside) > tolerance * triple_length(side);
    }
    return crosses;
}

static void check_lines(hit_finder *find, double length) {
    int hit_count = 0;
    for (world.trial = 0; world.trial < TRIALS; world.trial++) {
        trial asked = next_trial();
        stagedb_hit hit;
        bool found = agreed_hit(find, asked, &hit);
        hit_count += found;
        require(!found || vec3_dot(hit.normal, vec3_subtract(asked.to, asked.from)) <= 1e-5F);
        for (size_t index = 0; index < world.triangles.count; index++) {
            require(!clearly_crosses(&world.triangles.items[index], &asked,
                                     found ? hit.fraction : length));
        }
    }
    ck_assert_int_gt(hit_count, TRIALS / 10);
}

START_TEST(segments_and_rays_hit_the_first_triangle) {
    set_up(_i);
    check_lines(find_on_segment, 1);
    check_lines(find_on_ray, 1e9);
}
END_TEST

/* Fans of any size, wide and narrow, between rays that have nothing in common. */
static void make_rays(stagedb_ray rays[RAY_COUNT]) {
    random_source *random = &world.random;
    const float reaches[] = {1, 1, 1, INFINITY, 0.5F, 0, -1, NAN};
    for (size_t index = 0; index < RAY_COUNT;) {
        trial aim = next_trial();
        vec3 way = vec3_subtract(aim.to, aim.from);
        float width = vec3_length(way) / (float)(8U << random_below(random, 16));
        uint32_t size = random_below(random, 8) == 0 ? 1 + random_below(random, 70) : 1;
        for (; size > 0 && index < RAY_COUNT; size--) {
            vec3 direction = vec3_add(way, random_point(random, size % 5 == 0 ? 0 : width));
            direction.x = random_below(random, 100) == 0 ? NAN : direction.x;
            rays[index++] = (stagedb_ray){aim.from, direction,
                                          reaches[random_below(random, COUNT_OF(reaches))]};
        }
    }
}

static bool find_within_reach(const stagedb_ray *ray, const stagedb_filter *filter,
                              stagedb_hit *hit) {
    return stagedb_cast_ray(world.blind_pose, ray->origin, ray->direction, filter, hit) &&
           hit->fraction <= ray->reach;
}

/* Gives how many hit. */
static size_t check_many_rays(const stagedb_ray rays[RAY_COUNT], const stagedb_filter *filter) {
    static stagedb_hit expected[RAY_COUNT], hits[RAY_COUNT];
    bool is_expected[RAY_COUNT], has_hit[RAY_COUNT];
    size_t hit_count = 0;
    for (size_t index = 0; index < RAY_COUNT; index++) {
        is_expected[index] = find_within_reach(&rays[index], filter, &expected[index]);
        hit_count += is_expected[index];
    }
    for (size_t path = 0; collision_path_at(path) != NULL; path++) {
        world.pose->collision->path = collision_path_at(path);
        require(stagedb_cast_rays(world.pose, rays, RAY_COUNT, filter, has_hit, NULL) == hit_count);
        require(memcmp(has_hit, is_expected, sizeof has_hit) == 0);
        memset(hits, 0, sizeof hits);
        require(stagedb_cast_rays(world.pose, rays, RAY_COUNT, filter, has_hit, hits) == hit_count);
        require(memcmp(has_hit, is_expected, sizeof has_hit) == 0);
        for (size_t index = 0; index < RAY_COUNT; index++) {
            require(
                is_same_hit(&hits[index], has_hit[index] ? &expected[index] : &(stagedb_hit){0}));
        }
    }
    return hit_count;
}

START_TEST(many_rays_in_one_call_hit_what_each_does_alone) {
    set_up(_i);
    stagedb_filter filters[4] = {STAGEDB_FILTER_INIT, STAGEDB_FILTER_INIT, STAGEDB_FILTER_INIT,
                                 STAGEDB_FILTER_INIT};
    filters[1].flags = STAGEDB_FILTER_CULL_BACK;
    filters[2].object = POSE_MIRRORED;
    filters[3].ignored = POSE_IDENTITY;
    size_t hit_count = 0;
    for (world.trial = 0; world.trial < 8; world.trial++) {
        stagedb_ray rays[RAY_COUNT];
        make_rays(rays);
        hit_count += check_many_rays(rays, &filters[world.trial % 4]);
    }
    ck_assert_uint_gt(hit_count, RAY_COUNT / 4);
    ck_assert_uint_eq(stagedb_cast_rays(world.pose, NULL, 0, NULL, NULL, NULL), 0);
}
END_TEST

/* The distance to a triangle is convex along a line, so a ternary search finds its least. */
static float least_distance(const known_triangle *known, const trial *asked, float limit) {
    float low = 0;
    float high = limit;
    for (int round = 0; round < 24; round++) {
        float early = low + (high - low) * 0.4F;
        float late = high - (high - low) * 0.4F;
        if (distance_at(known, asked, early) < distance_at(known, asked, late)) {
            high = late;
        } else {
            low = early;
        }
    }
    return distance_at(known, asked, low);
}

static stagedb_box bounds_of(const known_triangle *known) {
    return box_add_point(box_between(known->corners[0], known->corners[1]), known->corners[2]);
}

static void require_free_way(const trial *asked, float limit) {
    stagedb_box way = box_grow(box_between(asked->from, vec3_lerp(asked->from, asked->to, limit)),
                               vec3_add(vec3_absolute(asked->half_axis), vec3_all(asked->radius)));
    for (size_t index = 0; index < world.triangles.count; index++) {
        const known_triangle *known = &world.triangles.items[index];
        require(!box_meets(way, bounds_of(known)) ||
                least_distance(known, asked, limit) >=
                    asked->radius - 2 * tolerance_for(known, asked));
    }
}

/* True if it stopped on the way, at `hit`. */
static bool check_sweep(hit_finder *find, const trial *asked, stagedb_hit *hit) {
    if (!agreed_hit(find, *asked, hit)) {
        require_free_way(asked, 1);
        return false;
    }
    const known_triangle *known = triangle_of(hit);
    require(distance_at(known, asked, hit->fraction) <=
            asked->radius + 2 * tolerance_for(known, asked));
    if (hit->fraction > 0) {
        require_free_way(asked, hit->fraction);
    }
    return hit->fraction > 0;
}

START_TEST(a_sphere_stops_at_its_first_touch) {
    set_up(_i);
    int stopped_on_the_way = 0;
    for (world.trial = 0; world.trial < TRIALS; world.trial++) {
        trial asked = next_trial();
        stagedb_hit hit;
        stopped_on_the_way += check_sweep(find_on_sweep, &asked, &hit);
    }
    ck_assert_int_gt(stopped_on_the_way, TRIALS / 10);
}
END_TEST

/* As a character goes on from where it stopped: into what it touches, or all but along it. */
static trial trial_from_contact(trial before, const stagedb_hit *hit) {
    vec3 way = awkward_direction(triangle_of(hit)->corners, hit->normal);
    float slope = 1.0F / (float)(1U << random_below(&world.random, 16));
    way = vec3_add_scaled(way, hit->normal, -vec3_dot(way, hit->normal) - slope);
    before.from = vec3_lerp(before.from, before.to, hit->fraction);
    before.to = vec3_add(before.from, way);
    return before;
}

START_TEST(a_capsule_stops_at_its_first_touch) {
    set_up(_i);
    int stopped_on_the_way = 0;
    for (world.trial = 0; world.trial < TRIALS; world.trial++) {
        trial asked = next_capsule_trial();
        stagedb_hit hit;
        if (check_sweep(find_on_capsules_way, &asked, &hit)) {
            stopped_on_the_way++;
            asked = trial_from_contact(asked, &hit);
            check_sweep(find_on_capsules_way, &asked, &hit);
        }
    }
    ck_assert_int_gt(stopped_on_the_way, TRIALS / 10);
}
END_TEST

static void require_blind_answer(hit_finder *find, trial asked) {
    stagedb_hit hit, blind_hit;
    bool found = find(world.pose, &asked, &hit);
    require(find(world.blind_pose, &asked, &blind_hit) == found);
    require(!found || is_same_hit(&hit, &blind_hit));
}

/* Without culling, other triangles share each one's batch. That can matter only within rounding of
 * a touch, which is rare even here, so this takes many trials and the fastest path alone. */
START_TEST(a_cast_from_contact_does_not_depend_on_what_else_is_tried) {
    set_up(_i);
    world.blind_pose->collision->path = collision_path_at(0);
    for (world.trial = 0; world.trial < CONTACT_TRIALS; world.trial++) {
        trial asked = next_capsule_trial();
        asked.half_axis = world.trial % 4 == 3 ? vec3_all(0) : asked.half_axis;
        stagedb_hit hit;
        bool has_stopped = find_on_capsules_way(world.pose, &asked, &hit) && hit.fraction > 0;
        for (int way = 0; has_stopped && way < WAYS_FROM_CONTACT; way++) {
            require_blind_answer(find_on_capsules_way, trial_from_contact(asked, &hit));
        }
    }
}
END_TEST

START_TEST(no_triangle_is_nearer_than_the_closest_point) {
    set_up(_i);
    for (world.trial = 0; world.trial < TRIALS; world.trial++) {
        trial asked = next_trial();
        stagedb_hit hit;
        bool found = agreed_hit(find_closest, asked, &hit);
        require(found || world.trial % 2 != 0);
        float least =
            found ? hit.distance - tolerance_for(triangle_of(&hit), &asked) : asked.radius;
        for (size_t index = 0; index < world.triangles.count; index++) {
            const known_triangle *known = &world.triangles.items[index];
            require(distance_to(known, asked.from) >= least - tolerance_for(known, &asked));
        }
    }
}
END_TEST

/* The judge's own judge. A point of a convex shape is nearest if no corner lies beyond it. */
START_TEST(a_triangles_closest_point_has_no_corner_beyond_it) {
    set_up(_i);
    for (size_t index = 0; index < world.triangles.count; index++) {
        const known_triangle *known = &world.triangles.items[index];
        vec3 point = vec3_add(known->corners[index % 3], random_point(&world.random, 2));
        triangle_point nearest = triangle_closest_point(known->corners, point);
        float tolerance = known->tolerance + 1e-6F;
        require(box_meets(bounds_of(known), box_around(nearest.position, vec3_all(tolerance))));
        double furthest = -INFINITY;
        for (int corner = 0; corner < 3; corner++) {
            triple to_corner = triple_between(point, known->corners[corner]);
            furthest = fmax(furthest, triple_dot(to_corner, triple_from_vec3(nearest.normal)));
        }
        require(fabs(furthest + nearest.distance) <= tolerance);
    }
}
END_TEST

/* The same for an axis: the two points are as far apart as it says, and so are the two shapes along
 * the normal. Where the distance is negative, the axis goes through the point. */
START_TEST(a_triangle_and_an_axis_are_no_nearer_than_their_closest_points) {
    set_up(_i);
    for (size_t index = 0; index < world.triangles.count; index++) {
        const known_triangle *known = &world.triangles.items[index];
        vec3 center = vec3_add(known->corners[index % 3], random_point(&world.random, 1));
        vec3 half_axis = awkward_direction(known->corners, vec3_all(0));
        triangle_point nearest = triangle_closest_to_axis(known->corners, center, half_axis);
        float tolerance = known->tolerance + 2e-6F;
        const vec3 axis[3] = {vec3_subtract(center, half_axis), vec3_add(center, half_axis),
                              vec3_add(center, half_axis)};
        require(distance_to(known, nearest.position) <= tolerance);
        require(fabsf(triangle_closest_point(axis, nearest.position).distance -
                      fmaxf(nearest.distance, 0)) <= tolerance);
        triple normal = triple_from_vec3(nearest.normal);
        double furthest = -INFINITY;
        for (int corner = 0; corner < 3; corner++) {
            furthest =
                fmax(furthest, triple_dot(triple_between(center, known->corners[corner]), normal));
        }
        require(fabs(furthest + fabs(triple_dot(triple_from_vec3(half_axis), normal)) +
                     nearest.distance) <= tolerance);
    }
}
END_TEST

typedef size_t lister(const stagedb_pose *pose, const trial *asked, id_set *found);

static size_t list_overlaps(const stagedb_pose *pose, const trial *asked, id_set *found) {
    return stagedb_overlap_sphere(pose, asked->from, asked->radius, NULL, found->ids, CAPACITY);
}

static size_t list_in_capsule(const stagedb_pose *pose, const trial *asked, id_set *found) {
    return stagedb_overlap_capsule(pose, asked->from, asked->half_axis, asked->radius, NULL,
                                   found->ids, CAPACITY);
}

static size_t list_in_box(const stagedb_pose *pose, const trial *asked, id_set *found) {
    stagedb_box box = box_between(asked->from, asked->to);
    return stagedb_box_candidates(pose, box, NULL, found->ids, CAPACITY);
}

static size_t list_for_step(const stagedb_pose *pose, const trial *asked, id_set *found) {
    stagedb_step_shape shape = {asked->to, asked->radius, asked->from, asked->to};
    return stagedb_step_candidates(pose, &shape, NULL, NULL, found->ids, CAPACITY);
}

static void require_list(lister *list, const trial *asked, const id_set *expected) {
    static id_set other;
    for (size_t index = 0; collision_path_at(index) != NULL; index++) {
        world.pose->collision->path = collision_path_at(index);
        require(list(world.pose, asked, &other) == expected->count);
        require(memcmp(other.ids, expected->ids, expected->count * sizeof *other.ids) == 0);
    }
}

/* Reads the set in step with the triangles, which also shows that it ascends. */
static bool take(const id_set *found, size_t *next, const known_triangle *known) {
    bool is_next = *next < found->count && found->ids[*next].object == known->id.object &&
                   found->ids[*next].triangle == known->id.triangle;
    *next += is_next;
    return is_next;
}

static void check_overlaps(lister *list, trial (*make_trial)(void), float tolerances) {
    static id_set found;
    size_t total = 0;
    for (world.trial = 0; world.trial < TRIALS; world.trial++) {
        trial asked = make_trial();
        found.count = list(world.blind_pose, &asked, &found);
        require_list(list, &asked, &found);
        size_t next = 0;
        for (size_t index = 0; index < world.triangles.count; index++) {
            const known_triangle *known = &world.triangles.items[index];
            float gap = distance_at(known, &asked, 0) - asked.radius;
            require((take(&found, &next, known) ? gap : -gap) <=
                    tolerances * tolerance_for(known, &asked));
        }
        require(next == found.count);
        total += found.count;
    }
    ck_assert_uint_gt(total, TRIALS / 10);
}

START_TEST(a_sphere_overlaps_what_is_within_its_radius) {
    set_up(_i);
    check_overlaps(list_overlaps, next_trial, 1);
}
END_TEST

/* It is tested in a frame of its own, as a moving sphere is, and has that one's tolerance. */
START_TEST(a_capsule_overlaps_what_is_within_its_radius) {
    set_up(_i);
    check_overlaps(list_in_capsule, next_capsule_trial, 2);
}
END_TEST

static bool has_point_in(const known_triangle *known, stagedb_box box) {
    vec3 middle = vec3_lerp(box.lower, box.upper, 0.5F);
    vec3 nearest = triangle_closest_point(known->corners, middle).position;
    bool has_point = box_contains(box, box_around(nearest, vec3_all(known->tolerance)));
    for (int corner = 0; corner < 3; corner++) {
        has_point = has_point || box_meets(box, box_around(known->corners[corner], vec3_all(0)));
    }
    return has_point;
}

START_TEST(a_boxs_candidates_hold_all_that_meets_it) {
    set_up(_i);
    static id_set found;
    for (world.trial = 0; world.trial < TRIALS; world.trial++) {
        trial asked = next_trial();
        stagedb_box box = box_between(asked.from, asked.to);
        found.count = list_in_box(world.pose, &asked, &found);
        require_list(list_in_box, &asked, &found);
        size_t next = 0;
        for (size_t index = 0; index < world.triangles.count; index++) {
            const known_triangle *known = &world.triangles.items[index];
            require(take(&found, &next, known) ? box_meets(box, bounds_of(known))
                                               : !has_point_in(known, box));
        }
        require(next == found.count);
    }
}
END_TEST

START_TEST(a_steps_candidates_hold_all_that_its_sphere_or_segment_meets) {
    set_up(_i);
    static id_set found;
    for (world.trial = 0; world.trial < TRIALS; world.trial++) {
        trial asked = next_trial();
        found.count = list_for_step(world.pose, &asked, &found);
        require_list(list_for_step, &asked, &found);
        stagedb_hit hit;
        const known_triangle *first =
            find_on_segment(world.pose, &asked, &hit) ? triangle_of(&hit) : NULL;
        size_t next = 0;
        for (size_t index = 0; index < world.triangles.count; index++) {
            const known_triangle *known = &world.triangles.items[index];
            require(take(&found, &next, known) ||
                    (distance_to(known, asked.to) > asked.radius && known != first &&
                     !clearly_crosses(known, &asked, 1)));
        }
        require(next == found.count);
    }
}
END_TEST

void add_tests(TCase *tests) {
    const TTest *const properties[] = {
        segments_and_rays_hit_the_first_triangle,
        many_rays_in_one_call_hit_what_each_does_alone,
        a_sphere_stops_at_its_first_touch,
        a_capsule_stops_at_its_first_touch,
        a_cast_from_contact_does_not_depend_on_what_else_is_tried,
        no_triangle_is_nearer_than_the_closest_point,
        a_triangles_closest_point_has_no_corner_beyond_it,
        a_triangle_and_an_axis_are_no_nearer_than_their_closest_points,
        a_sphere_overlaps_what_is_within_its_radius,
        a_capsule_overlaps_what_is_within_its_radius,
        a_boxs_candidates_hold_all_that_meets_it,
        a_steps_candidates_hold_all_that_its_sphere_or_segment_meets,
    };
    for (size_t index = 0; index < sizeof properties / sizeof(const TTest *); index++) {
        tcase_add_loop_test(tests, properties[index], 0, MESH_KIND_COUNT);
    }
}
