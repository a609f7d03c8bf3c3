/* A ball on a scene that was made in code. */
#include "tests/support/rolling.h"

#include "tests/support/scratch.h"

stagedb_ball_options ball_at(vec3 position, vec3 velocity) {
    stagedb_ball_options options = STAGEDB_BALL_OPTIONS_INIT;
    options.spawn = STAGEDB_NONE;
    options.position = position;
    options.velocity = velocity;
    return options;
}

stagedb_ball *rolling_add_ball(const rolling *game, stagedb_ball_options options) {
    options.allocator = allocator_in_arena(game->memory);
    stagedb_ball *ball = NULL;
    stagedb_error error;
    require_ok(stagedb_ball_create(game->simulation, &options, &ball, &error), &error);
    return ball;
}

rolling rolling_start_on(arena *memory, const stagedb_stage *stage,
                         stagedb_simulation_options clock, stagedb_ball_options options) {
    rolling game = {.memory = memory, .pose = open_pose(memory, stage)};
    clock.allocator = allocator_in_arena(game.memory);
    stagedb_error error;
    require_ok(stagedb_simulation_create(game.pose, &clock, &game.simulation, &error), &error);
    game.ball = rolling_add_ball(&game, options);
    game.state = stagedb_ball_describe(game.ball);
    return game;
}

rolling rolling_start(const scene *source, stagedb_ball_options options) {
    stagedb_simulation_options clock = STAGEDB_SIMULATION_OPTIONS_INIT;
    return rolling_start_on(source->memory, open_scene(source), clock, options);
}

checkpoint rolling_save(const rolling *game) {
    checkpoint saved = {
        .simulation.size = stagedb_simulation_save(game->simulation, NULL, 0),
        .ball.size = stagedb_ball_save(game->ball, NULL, 0),
    };
    saved.simulation.bytes = ARENA_NEW(game->memory, char, saved.simulation.size + saved.ball.size);
    saved.ball.bytes = saved.simulation.bytes + saved.simulation.size;
    stagedb_simulation_save(game->simulation, saved.simulation.bytes, saved.simulation.size);
    stagedb_ball_save(game->ball, saved.ball.bytes, saved.ball.size);
    return saved;
}

void rolling_restore(const rolling *game, checkpoint saved) {
    stagedb_error error;
    require_ok(stagedb_simulation_restore(game->simulation, saved.simulation.bytes,
                                          saved.simulation.size, &error),
               &error);
    require_ok(stagedb_ball_restore(game->ball, saved.ball.bytes, saved.ball.size, &error), &error);
}

stagedb_input random_player_input(random_player *player) {
    if (player->steps_left == 0) {
        player->input.x = (int8_t)((int)random_below(&player->random, 255) - 127);
        player->input.y = (int8_t)((int)random_below(&player->random, 255) - 127);
        player->steps_left = 1 + random_below(&player->random, 60);
    }
    player->steps_left--;
    return player->input;
}

void roll(rolling *game, int steps, stagedb_input input) {
    for (int step = 0; step < steps; step++) {
        stagedb_event events[256];
        stagedb_simulation_advance(game->simulation);
        size_t count = stagedb_ball_step(game->ball, input, events, COUNT_OF(events));
        for (size_t i = 0; i < count && i < COUNT_OF(events); i++) {
            ARRAY_PUSH(game->memory, &game->events, events[i]);
        }
    }
}

const char *rolling_events(const rolling *game) {
    static const char *const kinds[] = {"enter", "leave", "collect", "hit", "crush"};
    const stagedb_stage *stage = stagedb_pose_stage(game->pose);
    buffer text = {0};
    for (size_t i = 0; i < game->events.count; i++) {
        stagedb_event event = game->events.items[i];
        buffer_format(game->memory, &text, "%s%s %s", i > 0 ? ", " : "", kinds[event.kind],
                      stagedb_stage_object(stage, event.object)->name);
    }
    return text.size > 0 ? text.bytes : "";
}
