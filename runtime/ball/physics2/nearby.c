/* Searching the scenery: ranges first, then each object that is really near, in its own space. */
#include "runtime/ball/physics2/nearby.h"

#include "runtime/ball/physics2/scenery.h"
#include "runtime/ball/run/sensing.h"
#include "runtime/collision/path.h"
#include "runtime/collision/query.h"

enum {
    WORK_PER_PLACING = 8,
    WORK_PER_FACET = 3,
};

typedef struct hunt hunt;

/* `moving` is NULL for a still object. */
typedef void object_visitor(hunt *quest, uint32_t object, const motion *moving);

/* For all that a sphere touches as its centre goes between two points, and objects move. */
struct hunt {
    nearby *around;
    triple from, to;
    double radius, seconds;
    stagedb_box box;
    object_visitor *on_solid, *on_sensor; /* either may be NULL */

    facet_visitor *on_facet; /* NULL to keep them */
    void *user;

    /* The object in hand. */
    uint32_t object;
    const motion *moving;
    const world_object *placed;
    bool is_in_place; /* its own space is the world's, and `place` is not set */
    affine place;
};

static inline stagedb_box box_along(triple from, triple to, double radius) {
    stagedb_box way = box_between(triple_round(from), triple_round(to));
    float rounding = (box_magnitude(way) + (float)radius) * ROUNDING_SHARE;
    return box_grow(way, vec3_all((float)radius + rounding));
}

static const collider *collider_of(const ball_step *step, uint32_t object) {
    return step->simulation->pose->stage->objects[object].collider;
}

/* Gives `spare`, or one that is kept for the whole span, or NULL if it stays clear of the search.
 */
static const motion *find_motion(const hunt *quest, uint32_t object, motion *spare) {
    nearby *around = quest->around;
    const ball_step *step = around->step;
    const motion *moving = spare;
    for (size_t i = 0; i < around->motion_count; i++) {
        moving = around->motions[i].object == object ? &around->motions[i] : moving;
    }
    if (moving == spare) {
        motion_sample(spare, step, object, around->times);
        motion_measure(spare,
                       (around->times.to - around->times.from) / step->simulation->options.rate);
    }
    step->ball->work += WORK_PER_PLACING;
    if (!box_meets(quest->box, motion_bounds(moving, collider_of(step, object)->bounds))) {
        return NULL;
    }
    if (moving == spare && around->motion_count < MOTIONS_KEPT) {
        around->motions[around->motion_count] = *spare;
        return &around->motions[around->motion_count++];
    }
    around->has_all = around->has_all && moving != spare;
    return moving;
}

static object_visitor *visitor_for(const hunt *quest, uint32_t object) {
    const ball_step *step = quest->around->step;
    const stagedb_object *record = simulation_object(step->simulation, object);
    if (record->layers == 0 || !pose_is_active(step->simulation->pose, object)) {
        return NULL;
    }
    if (record->is_sensor) {
        return sensing_notices(step->ball, object) ? quest->on_sensor : NULL;
    }
    return (record->layers & step->ball->settings.layers) != 0 ? quest->on_solid : NULL;
}

static void visit_range(void *user, uint32_t object) {
    hunt *quest = user;
    const ball_step *step = quest->around->step;
    const prop *own = &step->simulation->scenery->props[object];
    if (++step->ball->work > step->ball->work_limit || !box_meets(quest->box, own->range)) {
        return;
    }
    object_visitor *visit = visitor_for(quest, object);
    if (visit != NULL && !own->is_mover) {
        visit(quest, object, NULL);
    } else if (visit != NULL && box_meets(quest->box, scenery_range(step->simulation, object))) {
        motion spare;
        const motion *moving = find_motion(quest, object, &spare);
        if (moving != NULL) {
            visit(quest, object, moving);
        }
    }
}

static inline void search_scenery(hunt *quest) {
    const scenery *set = quest->around->step->simulation->scenery;
    quest->box = box_along(quest->from, quest->to, quest->radius);
    if (set->ranges.tree.root != CHILD_NONE) {
        set->path->visit_members(&set->ranges.tree, &quest->box, visit_range, quest);
    }
}

/* Takes an object in hand, where it is as the leg begins. `room` is for a mover. Gives where the
 * search ends relative to it: a fast wall that meets a resting ball is a fast ball at a resting
 * wall. */
static inline triple take_object(hunt *quest, uint32_t object, const motion *moving,
                                 world_object *room) {
    const nearby *around = quest->around;
    quest->object = object;
    quest->moving = moving;
    if (moving == NULL) {
        quest->placed = &around->step->simulation->scenery->props[object].placed;
        quest->is_in_place = quest->placed->in_world.is_identity;
        if (!quest->is_in_place) {
            quest->place = affine_from_transform(&quest->placed->in_world.to_world);
        }
        return quest->to;
    }
    double share = (around->now - around->times.from) / (around->times.to - around->times.from);
    quest->place = motion_place(moving, share);
    const triple *axes = quest->place.axes;
    stagedb_transform rounded =
        transform_from_columns(triple_round(axes[0]), triple_round(axes[1]), triple_round(axes[2]),
                               triple_round(quest->place.origin));
    world_object_start(room, collider_of(around->step, object), &rounded);
    quest->placed = room;
    quest->is_in_place = false;
    return triple_add_scaled(quest->to, motion_velocity(moving, around->midway), -quest->seconds);
}

/* False for a triangle without an area. */
static bool place_facet(const hunt *quest, const stagedb_triangle *source, facet *triangle) {
    const vec3 *local = source->corners;
    bool is_mirrored = quest->placed->in_world.is_mirrored;
    triple a = triple_from_vec3(local[0]);
    triple b = triple_from_vec3(local[is_mirrored ? 2 : 1]);
    triple c = triple_from_vec3(local[is_mirrored ? 1 : 2]);
    if (!quest->is_in_place) {
        a = affine_point(&quest->place, a);
        b = affine_point(&quest->place, b);
        c = affine_point(&quest->place, c);
    }
    triple cross = triple_cross(triple_subtract(b, a), triple_subtract(c, a));
    double length = triple_length(cross);
    triangle->corners[0] = a;
    triangle->corners[1] = b;
    triangle->corners[2] = c;
    triangle->front = triple_scale(cross, 1 / length);
    return length > 0 && length < INFINITY;
}

static bool stays_behind(const nearby *around, const facet *still) {
    double height = triple_dot(triple_subtract(around->midway, still->corners[0]), still->front);
    return height < -around->slack - around->step->tolerance;
}

static void visit_triangle(void *user, uint32_t id, const stagedb_triangle *source) {
    const hunt *quest = user;
    nearby *around = quest->around;
    bool is_kept = quest->on_facet == NULL;
    if (is_kept && around->facet_count == FACETS_KEPT) {
        around->has_all = false;
        return;
    }
    facet passing;
    facet *triangle = is_kept ? &around->facets[around->facet_count] : &passing;
    around->step->ball->work += WORK_PER_FACET;
    if (!place_facet(quest, source, triangle)) {
        return;
    }
    if (is_kept && quest->moving == NULL && stays_behind(around, triangle)) {
        return;
    }
    triangle->id = (stagedb_triangle_id){quest->object, id};
    triangle->material = source->material;
    triangle->motion = quest->moving;
    facet_look_from(triangle, around->step->ball->position, around->step->tolerance);
    if (is_kept) {
        around->facet_count++;
    } else {
        quest->on_facet(quest->user, triangle);
    }
}

static void visit_triangles(hunt *quest, uint32_t object, const motion *moving) {
    const ball_step *step = quest->around->step;
    world_object room;
    triple to = take_object(quest, object, moving, &room);
    double growth = moving != NULL ? 2 * moving->turn * step->radius : 0;
    near_query query = {
        .object = quest->placed,
        .from = triple_round(quest->from),
        .to = triple_round(to),
        .radius = (float)(quest->radius + growth),
        .visit = visit_triangle,
        .user = quest,
    };
    if (quest->placed->live_layers != 0) {
        step->simulation->scenery->path->visit_near(&query);
    }
    step->ball->work += 1 + query.leaf_count;
}

/* Seen from a turning object, the ball's way is bent, and so is the way of the object's own points.
 */
static void note_stray(nearby *around, const motion *moving) {
    if (moving != NULL && moving->turn > 0) {
        triple surface = motion_velocity(moving, around->midway);
        double speed = triple_length(triple_subtract(around->step->ball->velocity, surface)) +
                       triple_length(surface) / 2;
        double lost = moving->turn >= 1 ? INFINITY : moving->turn * speed * around->seconds / 4;
        around->stray = double_max(lost, around->stray);
    }
}

static void gather_solid(hunt *quest, uint32_t object, const motion *moving) {
    note_stray(quest->around, moving);
    if (quest->around->has_all) {
        visit_triangles(quest, object, moving);
    }
}

static void gather_sensor(hunt *quest, uint32_t object, const motion *moving) {
    (void)object;
    note_stray(quest->around, moving);
    quest->around->has_sensors = true;
}

void nearby_start(nearby *around, ball_step *step, span times) {
    around->step = step;
    around->times = times;
    around->motion_count = 0;
}

/* The slack allows for the acceleration twice, since friction can add as much again. A ball that
 * flies further than its own width would have more to keep than a search along its way finds. */
FLATTEN void nearby_gather(nearby *around, double now) {
    const ball_step *step = around->step;
    const stagedb_ball *ball = step->ball;
    double seconds = (around->times.to - now) / step->simulation->options.rate;
    around->now = now;
    around->seconds = seconds;
    triple midway = triple_add_scaled(ball->position, ball->velocity, seconds / 2);
    around->midway = midway;
    around->slack =
        (triple_length(ball->velocity) / 2 + triple_length(step->acceleration) * seconds) *
            seconds +
        step->tolerance;
    around->looked_from = ball->position;
    around->has_all = around->slack <= step->radius;
    around->has_sensors = false;
    around->facet_count = 0;
    around->stray = 0;
    hunt quest;
    quest.around = around;
    quest.from = midway;
    quest.to = midway;
    quest.radius = step->radius + step->tolerance + around->slack;
    quest.seconds = seconds;
    quest.on_solid = gather_solid;
    quest.on_sensor = gather_sensor;
    quest.on_facet = NULL;
    search_scenery(&quest);
}

static hunt hunt_along(nearby *around, const triple *way, double seconds) {
    const ball_step *step = around->step;
    return (hunt){
        .around = around,
        .from = step->ball->position,
        .to = triple_add(step->ball->position, *way),
        .radius = step->radius + step->tolerance,
        .seconds = seconds,
    };
}

void nearby_search(nearby *around, const triple *way, double seconds, facet_visitor *visit,
                   void *user) {
    hunt quest = hunt_along(around, way, seconds);
    quest.on_solid = visit_triangles;
    quest.on_facet = visit;
    quest.user = user;
    search_scenery(&quest);
}

void nearby_look_again(nearby *around) {
    around->looked_from = around->step->ball->position;
    for (size_t i = 0; i < around->facet_count; i++) {
        facet_look_from(&around->facets[i], around->looked_from, around->step->tolerance);
    }
}

/* The ball is swept a little smaller, so that rounding cannot bring back a sensor that it has just
 * left. */
static void sweep_sensor(hunt *quest, uint32_t object, const motion *moving) {
    ball_step *step = quest->around->step;
    if (!sensing_approach(step, object)) {
        return;
    }
    world_object room;
    triple to = take_object(quest, object, moving, &room);
    if (moving == NULL) {
        room = *quest->placed;
    }
    collision_world alone = collision_world_of(&room, step->simulation->scenery->path);
    const vec3 ends[] = {triple_round(quest->from), triple_round(to)};
    bool is_backwards = !sensing_is_open(step, object);
    stagedb_hit hit;
    if (query_cast_sphere(&alone, ends[is_backwards], ends[!is_backwards],
                          (float)(step->radius - step->tolerance), NULL, &hit)) {
        double length = quest->seconds * step->simulation->options.rate;
        double share = is_backwards ? 1 - hit.fraction : hit.fraction;
        sensing_cross(step, object, quest->around->now + share * length);
    }
}

void nearby_sense(nearby *around, const triple *way, double share) {
    hunt quest = hunt_along(around, way, share * around->seconds);
    quest.on_sensor = sweep_sensor;
    search_scenery(&quest);
}

bool nearby_is_in_sensor(const ball_step *step, uint32_t sensor) {
    const stagedb_simulation *simulation = step->simulation;
    if (!pose_is_active(simulation->pose, sensor)) {
        return false;
    }
    stagedb_transform world = scenery_world(simulation, sensor, 1, &step->ball->work);
    world_object placed;
    world_object_start(&placed, collider_of(step, sensor), &world);
    collision_world alone = collision_world_of(&placed, simulation->scenery->path);
    triple center = step->ball->position;
    return box_meets(box_along(center, center, step->radius), placed.bounds) &&
           volume_meets_sphere(&alone, NULL, triple_round(center), (float)step->radius);
}
