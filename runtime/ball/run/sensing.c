/* A ball is in a sensor while any of it overlaps the sensor's surface or what that encloses. */
#include "runtime/ball/run/sensing.h"

#include "base/macros.h"
#include "runtime/collision/query.h"

enum {
    GROUPS_PER_WORK = 8,
};

static uint64_t bit_of(uint32_t number) {
    return UINT64_C(1) << number % 64;
}

bool stagedb_ball_has_collected(const stagedb_ball *ball, uint32_t object) {
    const stagedb_simulation *simulation = ball->simulation;
    if (object >= simulation->pose->stage->object_count ||
        !simulation_object(simulation, object)->is_sensor) {
        return false;
    }
    uint32_t number = simulation->sensor_numbers[object];
    return (ball->sensors[number / 64].collected & bit_of(number)) != 0;
}

bool sensing_notices(const stagedb_ball *ball, uint32_t object) {
    const stagedb_object *record = simulation_object(ball->simulation, object);
    return record->is_sensor && (record->senses & ball->settings.layers) != 0 &&
           !stagedb_ball_has_collected(ball, object);
}

bool sensing_is_open(const ball_step *step, uint32_t sensor) {
    int32_t needed = simulation_object(step->simulation, sensor)->needs_score;
    return needed <= 0 || step->score >= needed;
}

bool sensing_approach(ball_step *step, uint32_t sensor) {
    uint32_t number = step->simulation->sensor_numbers[sensor];
    sensor_bits *bits = &step->ball->sensors[number / 64];
    step->is_near_sensor = true;
    step->ball->work += WORK_PER_SENSOR;
    bits->nearby |= bit_of(number);
    uint64_t settled = bits->inside | (sensing_is_open(step, sensor) ? bits->crossed : 0);
    return (settled & bit_of(number)) == 0;
}

static void note_ending(ball_step *step, uint32_t sensor, double time) {
    stagedb_role role = simulation_object(step->simulation, sensor)->role;
    bool is_first = step->ending == STAGEDB_NONE || time < step->ending_time ||
                    (time == step->ending_time && sensor < step->ending);
    if (is_first && (role == STAGEDB_ROLE_GOAL || role == STAGEDB_ROLE_FALLOUT)) {
        step->ending = sensor;
        step->ending_time = time;
    }
}

void sensing_cross(ball_step *step, uint32_t sensor, double time) {
    uint32_t number = step->simulation->sensor_numbers[sensor];
    step->ball->sensors[number / 64].crossed |= bit_of(number);
    if (sensing_is_open(step, sensor)) {
        step->first_entry = double_min(time, step->first_entry);
        note_ending(step, sensor, time);
    } else {
        step->last_miss = double_max(time, step->last_miss);
    }
}

/* Points count from the next step on, and a script's come only with the advance. So a crossing that
 * lacked them holds for one more step, unless it was over before the ball came to its first coin.
 */
static bool does_miss_hold(const ball_step *step) {
    return step->first_entry <= step->last_miss || step->first_entry == INFINITY;
}

static void update_sensor(ball_step *step, uint32_t number, sensor_test *test) {
    uint32_t sensor = step->simulation->sensors[number];
    const stagedb_object *record = simulation_object(step->simulation, sensor);
    sensor_bits *bits = &step->ball->sensors[number / 64];
    uint64_t bit = bit_of(number);
    bool was_inside = (bits->inside & bit) != 0;
    bool was_missed = (bits->missed & bit) != 0;
    bits->missed &= ~bit;
    if (!was_inside && !sensing_is_open(step, sensor)) {
        bits->missed |= does_miss_hold(step) ? bits->crossed & bit : 0;
        return;
    }
    bool is_inside = test(step, sensor);
    bool has_entered = !was_inside && (is_inside || was_missed || (bits->crossed & bit) != 0);
    bool has_left = (was_inside || has_entered) && !is_inside;
    if (step->simulation->mechanism != NULL && (has_entered || has_left)) {
        step->ball->has_news = true;
        bits->entered |= has_entered ? bit : 0;
        bits->left |= has_left && record->role != STAGEDB_ROLE_COLLECTABLE ? bit : 0;
    }
    if (has_entered && record->role == STAGEDB_ROLE_COLLECTABLE) {
        bits->collected |= bit;
        step->ball->state.score += record->points;
        ball_step_report(step, (stagedb_event){STAGEDB_EVENT_COLLECT, sensor, 0});
        return;
    }
    if (has_entered) {
        note_ending(step, sensor, was_missed ? 0 : INFINITY);
        ball_step_report(step, (stagedb_event){STAGEDB_EVENT_ENTER, sensor, 0});
    }
    if (has_left) {
        ball_step_report(step, (stagedb_event){STAGEDB_EVENT_LEAVE, sensor, 0});
    }
    bits->inside = is_inside ? bits->inside | bit : bits->inside & ~bit;
}

void sensing_finish(ball_step *step, sensor_test *is_inside) {
    stagedb_ball *ball = step->ball;
    if (!step->is_near_sensor && !ball->is_in_sensor) {
        return;
    }
    uint32_t group_count = simulation_sensor_groups(step->simulation);
    ball->work += group_count / GROUPS_PER_WORK;
    ball->is_in_sensor = false;
    for (uint32_t group = 0; group < group_count; group++) {
        sensor_bits *bits = &ball->sensors[group];
        uint64_t rest = bits->inside | bits->nearby | bits->missed;
        for (uint32_t number = 64 * group; rest != 0; number++, rest >>= 1) {
            if (rest & 1) {
                update_sensor(step, number, is_inside);
            }
        }
        bits->nearby = bits->crossed = 0;
        ball->is_in_sensor = ball->is_in_sensor || (bits->inside | bits->missed) != 0;
    }
}

uint32_t sensing_next_inside(const stagedb_ball *ball, uint32_t first) {
    for (uint32_t number = first; ball->is_in_sensor && number < ball->simulation->sensor_count;) {
        uint64_t rest = ball->sensors[number / 64].inside >> number % 64;
        if (rest & 1) {
            return number;
        }
        number += rest != 0 ? 1 : 64 - number % 64;
    }
    return STAGEDB_NONE;
}

void sensing_hit(ball_step *step, ball_hit hit) {
    stagedb_ball *ball = step->ball;
    ball_step_report(step, (stagedb_event){STAGEDB_EVENT_HIT, hit.object, hit.speed});
    ball->has_news = step->simulation->mechanism != NULL;
    for (ball_hit *kept = ball->hits; kept < ball->hits + ball->hit_count; kept++) {
        if (kept->object == hit.object) {
            *kept = hit.speed > kept->speed ? hit : *kept;
            return;
        }
    }
    if (ball->hit_count < MOST_HITS) {
        ball->hits[ball->hit_count++] = hit;
    }
}

uint32_t stagedb_ball_hit_material(const stagedb_ball *ball, uint32_t object) {
    for (const ball_hit *hit = ball->hits; hit < ball->hits + ball->hit_count; hit++) {
        if (hit->object == object) {
            return hit->material;
        }
    }
    return STAGEDB_NONE;
}

static void tell_sensor(stagedb_ball *ball, uint32_t number, news_listener *listen, void *user) {
    const sensor_bits *bits = &ball->sensors[number / 64];
    uint32_t sensor = ball->simulation->sensors[number];
    if ((bits->entered & bit_of(number)) != 0) {
        stagedb_event_kind kind =
            (bits->collected & bit_of(number)) != 0 ? STAGEDB_EVENT_COLLECT : STAGEDB_EVENT_ENTER;
        listen(user, ball, (stagedb_event){kind, sensor, 0});
    }
    if ((bits->left & bit_of(number)) != 0) {
        listen(user, ball, (stagedb_event){STAGEDB_EVENT_LEAVE, sensor, 0});
    }
}

void sensing_tell_news(stagedb_ball *ball, news_listener *listen, void *user) {
    for (const ball_hit *hit = ball->hits; hit < ball->hits + ball->hit_count; hit++) {
        listen(user, ball, (stagedb_event){STAGEDB_EVENT_HIT, hit->object, hit->speed});
    }
    uint32_t group_count = simulation_sensor_groups(ball->simulation);
    ball->work += group_count;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t group = 0; group < group_count; group++) {
            const sensor_bits *bits = &ball->sensors[group];
            uint64_t rest = pass == 0 ? bits->left & ~bits->entered : bits->entered;
            for (uint32_t number = 64 * group; rest != 0; number++, rest >>= 1) {
                if (rest & 1) {
                    tell_sensor(ball, number, listen, user);
                }
            }
        }
    }
}

void sensing_drop_news(stagedb_ball *ball) {
    ball->has_news = false;
    for (uint32_t group = 0; group < simulation_sensor_groups(ball->simulation); group++) {
        ball->sensors[group].entered = ball->sensors[group].left = 0;
    }
}

static bool sees_back(const collision_world *world, const stagedb_filter *volume, vec3 point,
                      vec3 direction) {
    stagedb_hit hit;
    return query_cast_ray(world, point, direction, volume, &hit) && hit.is_back;
}

/* Both ways, so that a lone sheet encloses nothing. Along any axis, since a volume that is made of
 * parts has inner walls, whose fronts may be in the way. */
static bool encloses(const collision_world *world, const stagedb_filter *volume, vec3 point) {
    static const vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        if (sees_back(world, volume, point, axes[i]) &&
            sees_back(world, volume, point, vec3_scale(axes[i], -1))) {
            return true;
        }
    }
    return false;
}

bool volume_meets_sphere(const collision_world *world, const stagedb_filter *volume, vec3 center,
                         float radius) {
    return query_closest_point(world, center, radius, volume, NULL) ||
           encloses(world, volume, center);
}
