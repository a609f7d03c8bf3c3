/* The daemon's loop: wait for hints, and sync. */
#include "daemon/watch/watch.h"

#include <malloc.h>
#include <math.h>
#include <stdlib.h>

#include "base/program/clock.h"
#include "base/program/stamp.h"
#include "base/program/stop.h"
#include "daemon/watch/journal.h"
#include "daemon/watch/notifier.h"
#include "daemon/watch/reporter.h"
#include "store/daemon_lock.h"

/* How often to look for what inotify cannot tell: a mount, a swapped link, a damaged store. */
static const double HEARTBEAT_SECONDS = 1;
/* How soon to notice that a search has ended. */
static const double SEARCH_POLL_SECONDS = 0.05;
static const double LONGEST_START_SECONDS = 1;
static const double UNSETTLED_SECONDS = 0.2;
static const double SHORTEST_RETRY_SECONDS = 1;
static const double LONGEST_RETRY_SECONDS = 60;

static const double SHORTEST_POLL_SECONDS = 0.5;
/* Polling takes a twentieth of the time at most, however large or slow the folder. */
static const double POLL_PAUSE_FACTOR = 20;
static const double LONGEST_POLL_SECONDS = 30;
/* Without events, only its age shows that a file is done, and that no other is about to follow. */
static const double POLL_QUIET_SECONDS = 0.3;

enum {
    /* Past this many paths, one walk of the whole folder is quicker. */
    MOST_SCOPES = 2000,
};

typedef struct watcher {
    const watch_options *options;
    pipeline line;
    peers others;
    hints held;
    notifier events;
    journal log;
    reporter page;
    bool polls;
    bool has_yielded; /* the next sync is due at once, hints or none */
    int daemon_lock;
    int64_t folder_stamp; /* of the folder that is being watched */
    double next_heartbeat, ready_by;
    double next_retry, retry_seconds;
    bool cannot_write; /* so polls and repairs wait for the retry, or each would import in vain */
} watcher;

static bool is_busy(void *user, const char *topic) {
    watcher *state = user;
    notifier_wait(&state->events, 0);
    return hints_hold_topic(&state->held, topic);
}

static bool wants_next_sync(void *user) {
    watcher *state = user;
    notifier_wait(&state->events, 0);
    /* The next poll is only planned once this sync has ended. */
    return state->polls || hints_next_due(&state->held, 1) == 0;
}

static void tell_event(void *user, const sync_event *event) {
    journal_event(&((watcher *)user)->log, event);
}

static void tell_notice(void *user, const char *message) {
    journal_notice(&((watcher *)user)->log, message);
}

static void tell_progress(void *user, size_t done, size_t total) {
    watcher *state = user;
    progress_show(&state->log.bar, "importing", (double)done, total);
    /* The first sync has made the store by now, and may go on for minutes. */
    daemon_lock_keep(state->options->store, &state->daemon_lock, NULL);
}

static void start_polling(watcher *state) {
    state->polls = true;
    state->line.folder.quiet_seconds = POLL_QUIET_SECONDS;
    notifier_stop(&state->events);
    hints_add_everything(&state->held, 0);
}

static void poll_if_inotify_fails(watcher *state, arena *memory) {
    if (state->events.fault != NULL) {
        journal_notice(&state->log,
                       text_format(memory, "%s; polling instead", state->events.fault));
        start_polling(state);
    }
}

static void renew_watches(watcher *state) {
    state->folder_stamp = stamp_of_identity(state->options->folder);
    if (!state->polls) {
        notifier_start(&state->events, state->options->folder, state->options->store);
    }
}

/* Only a retry that has failed lengthens the pause, and no other sync shortens it. */
static void schedule_retry(watcher *state, bool has_retried) {
    if (has_retried) {
        state->next_retry = clock_seconds() + state->retry_seconds;
        state->retry_seconds = fmin(2 * state->retry_seconds, LONGEST_RETRY_SECONDS);
    }
    hints_add_everything(&state->held, state->next_retry - clock_seconds());
}

static void schedule_next(watcher *state, const sync_request *request, const sync_report *report,
                          stagedb_status status) {
    for (size_t i = 0; i < report->unsettled.count; i++) {
        hints_add_beside(&state->held, report->unsettled.items[i], UNSETTLED_SECONDS);
    }
    if (status != STAGEDB_OK || report->should_retry) {
        schedule_retry(state, request->retries);
    } else {
        state->next_retry = 0;
        state->retry_seconds = SHORTEST_RETRY_SECONDS;
    }
    state->has_yielded = report->has_yielded;
    state->cannot_write = status == STAGEDB_ERROR_IO;
    if (state->polls && !state->cannot_write) {
        double pause = fmax(SHORTEST_POLL_SECONDS, POLL_PAUSE_FACTOR * report->survey_seconds);
        hints_add_everything(&state->held, fmin(pause, LONGEST_POLL_SECONDS));
    }
}

static bool asks_for_everything(const text_list *scopes) {
    for (size_t i = 0; i < scopes->count; i++) {
        if (scopes->items[i][0] == '\0') {
            return true;
        }
    }
    return scopes->count > MOST_SCOPES;
}

/* False if another daemon has the store. */
static bool keep_daemon_lock(watcher *state) {
    stagedb_error error;
    bool is_ours = daemon_lock_keep(state->options->store, &state->daemon_lock, &error);
    if (!is_ours) {
        journal_failure(&state->log, &error);
    }
    return is_ours;
}

/* False if the daemon cannot go on. */
static bool sync_scopes(watcher *state, arena *memory, text_list scopes) {
    sync_request request = {.scopes = scopes, .retries = clock_seconds() >= state->next_retry};
    request.saved_at = clock_seconds();
    request.is_whole = !state->log.is_ready || asks_for_everything(&scopes);
    if (request.is_whole && state->events.is_outdated) {
        renew_watches(state);
    }
    sync_report report = {0};
    stagedb_error error;
    stagedb_status status = sync_folder(&state->line, &request, memory, &report, &error);
    progress_end(&state->log.bar);
    journal_failure(&state->log, status == STAGEDB_OK || stop_requested() ? NULL : &error);
    schedule_next(state, &request, &report, status);
    state->page.is_outdated =
        state->page.is_outdated || report.sources_taken_up > 0 || report.peers_have_written;
    if (state->log.is_ready || stop_requested()) {
        return true;
    }
    /* A failure at the very start is likelier a mistake than a passing fault. */
    if (status != STAGEDB_OK || !keep_daemon_lock(state)) {
        return false;
    }
    /* A file that was saved a moment ago is part of the start. A slow copy is not waited for. */
    if (!report.has_yielded && (report.unsettled.count == 0 || clock_seconds() > state->ready_by)) {
        journal_ready(&state->log, &report, state->polls);
    }
    return true;
}

/* False if another daemon has taken the store. */
static bool heartbeat(watcher *state) {
    state->next_heartbeat = clock_seconds() + HEARTBEAT_SECONDS;
    if (stamp_of_identity(state->options->folder) != state->folder_stamp) {
        renew_watches(state);
        hints_add_everything(&state->held, 0);
    }
    if (!state->cannot_write && store_is_disturbed(state->options->store)) {
        hints_add_everything(&state->held, 0);
    }
    return keep_daemon_lock(state);
}

static double seconds_until_sync(const watcher *state, double longest) {
    return state->has_yielded ? 0 : hints_next_due(&state->held, longest);
}

/* False if the daemon cannot go on. */
static bool take_turn(watcher *state) {
    double until_heartbeat = fmax(state->next_heartbeat - clock_seconds(), 0);
    bool is_searching = state->line.pars.running_count > 0;
    double longest = is_searching ? fmin(until_heartbeat, SEARCH_POLL_SECONDS) : until_heartbeat;
    notifier_wait(&state->events, seconds_until_sync(state, longest));
    bool goes_on = clock_seconds() < state->next_heartbeat || heartbeat(state);

    arena memory = {0};
    poll_if_inotify_fails(state, &memory);
    bool has_answer = searches_wait(&state->line.pars, 0);
    bool is_due = goes_on && !stop_requested() && (has_answer || seconds_until_sync(state, 1) == 0);
    if (is_due) {
        goes_on = sync_scopes(state, &memory, hints_take_due(&state->held, &memory));
    }
    arena_release(&memory);
    if (is_due) {
        malloc_trim(0);
    }
    return goes_on;
}

int watch_run(const watch_options *options) {
    watcher state = {
        .options = options,
        .line =
            {
                .folder = {options->folder, options->adopts_store, .is_busy = is_busy,
                           .user = &state},
                .store = {options->store, .notice = tell_notice, .user = &state},
                .imports = {options->jobs, tell_progress, wants_next_sync, &state},
                .tell = tell_event,
                .user = &state,
                .peers = &state.others,
                .pool.stays_warm = true,
                .pars = {options->jobs, .is_unhurried = true},
            },
        .others = {tell_event, .user = &state},
        .log = {.writes_json = options->writes_json, .folder = options->folder},
        .page = {options->report, options->folder, options->store, .is_outdated = true},
        .daemon_lock = -1,
        .ready_by = clock_seconds() + LONGEST_START_SECONDS,
        .retry_seconds = SHORTEST_RETRY_SECONDS,
    };
    state.events.held = &state.held;
    searches_open(&state.line.pars);
    if (options->polls) {
        start_polling(&state);
    }
    hints_add_everything(&state.held, 0);

    bool goes_on = true;
    while (goes_on && !stop_requested()) {
        goes_on = take_turn(&state);
        if (state.log.is_ready) {
            reporter_update(&state.page);
        }
    }
    searches_close(&state.line.pars);
    importers_close(&state.line.pool);
    shared_cache_finish(&state.line.shared, &state.line.store, 1);
    peers_forget(&state.others);
    reporter_stop(&state.page);
    notifier_stop(&state.events);
    hints_release(&state.held);
    return goes_on ? EXIT_SUCCESS : EXIT_FAILURE;
}
