/* The keys of a stage's ball, of a clock and of an action. */
#include "config/files/mechanics.h"

#include <string.h>

#include <stagedb/actions.h>

#include "config/files/shared_types.h"
#include "config/schema/type.h"

enum {
    MOST_IN_A_TRIGGER = 1000,
};

#define A_DAY 86400.0

const config_type pace_type = {TYPE_VECTOR, .length = 3, .least = -1e6, .most = 1e6};

static const config_key ball_keys[] = {
    {KEY(ball_config, radius), NUMBER(0.001, 1000), "In metres.", .fallback = "0.5"},
    {KEY(ball_config, gravity), NUMBER(0, 100), "As a multiple of Earth's.", .fallback = "1"},
    {KEY(ball_config, push), NUMBER(0, 100),
     "The acceleration of a full input, as a multiple of Earth's gravity.", .fallback = "0.75"},
    {KEY(ball_config, top_speed), NUMBER(0, 10000),
     "The speed past which an input adds none, in metres a second; 0 for no limit.",
     .fallback = "0"},
    {KEY(ball_config, drag), NUMBER(0, 100), "In flight, speed falls as exp(-drag * seconds).",
     .fallback = "0"},
    {KEY(ball_config, tilt), NUMBER(0, 90),
     "The degrees by which a full input turns gravity, in place of a push; 0 to push.",
     .fallback = "0"},
    {KEY(ball_config, jump), NUMBER(0, 10000),
     "The speed of a jump by the first button, in metres a second; 0 for none.", .fallback = "0"},
    {0},
};

const config_type ball_type = {TYPE_RECORD, .size = sizeof(ball_config), .keys = ball_keys};

/* These have no `fallback`, since giving the default overrides what a glob said. */
static const config_key motion_keys[] = {
    {KEY(motion_settings, period), NUMBER(0.01, A_DAY),
     "The seconds that one cycle takes. By default, as it was animated."},
    {KEY(motion_settings, phase), NUMBER(0, 1), "The share of a cycle at which it starts."},
    {KEY(motion_settings, playing), &flag_type, "False to wait for an action that plays it."},
    {0},
};

const config_type motion_type = {TYPE_RECORD, .size = sizeof(motion_settings), .keys = motion_keys};

static bool check_signal(config_reader *reader, const char *key, void *value) {
    const config_text *name = value;
    return (*name->value != '\0' && strlen(name->value) <= STAGEDB_SIGNAL_MOST_BYTES) ||
           reader_report(reader, CODE_BAD_VALUE, name->origin.position,
                         "'%s' needs a name of 1 to %d bytes", key, STAGEDB_SIGNAL_MOST_BYTES);
}

static const config_type signal_type = {TYPE_TEXT, .check = check_signal};
static const config_type targets_type = {TYPE_LIST, .item = &text_type, .least = 1,
                                         .most = MOST_IN_A_TRIGGER};

static const config_key action_keys[] = {
    {KEY(action_settings, play), &targets_type, "Starts an object's animation."},
    {KEY(action_settings, pause), &targets_type, "Stops an object's animation where it is."},
    {KEY(action_settings, reverse), &targets_type, "Turns an object's animation round."},
    {KEY(action_settings, enable), &targets_type, "Switches an object on, and mends it."},
    {KEY(action_settings, disable), &targets_type, "Switches an object off, with its children."},
    {.name = "break",
     .offset = offsetof(action_settings, shatter),
     &targets_type,
     "Takes an object away, and tells the game to throw its pieces."},
    {KEY(action_settings, teleport), &text_type, "Puts the ball at an object's origin."},
    {KEY(action_settings, impulse), &pace_type,
     "Adds to the ball's velocity, along the axes of the object that has the trigger."},
    {KEY(action_settings, add_score), INTEGER(INT32_MIN, INT32_MAX), "Adds to the ball's score."},
    {KEY(action_settings, add_time), NUMBER(-A_DAY, A_DAY), "Adds seconds to its time limit."},
    {KEY(action_settings, signal), &signal_type, "A name to tell the game."},
    {KEY(action_settings, after), NUMBER(0, A_DAY), "Seconds to wait first.", .fallback = "0"},
    {0},
};

/* A value that was bad has been reported already. */
static bool check_action(config_reader *reader, const char *key, void *value) {
    const action_settings *action = value;
    for (const config_key *verb = action_keys; verb[1].name != NULL; verb++) {
        if (((const config_origin *)((const char *)value + verb->offset))->given) {
            return true;
        }
    }
    return !reader->failed &&
           reader_report(reader, CODE_MISSING_KEY, action->origin.position,
                         "'%s' needs something to do here, as in {play: Lift, after: 2}", key);
}

static const config_type action_type = {TYPE_RECORD, .name = "action",
                                        .size = sizeof(action_settings), .keys = action_keys,
                                        .check = check_action};

const config_type actions_type = {TYPE_LIST, .item = &action_type, .most = MOST_IN_A_TRIGGER};
