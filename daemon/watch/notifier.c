/* Turning inotify's events into hints. */
#include "daemon/watch/notifier.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/time.h>
#include <unistd.h>

#include <inotifytools/inotifytools.h>

#include "base/network_disk.h"
#include "base/program/path.h"
#include "base/program/stamp.h"
#include "daemon/scan/folder.h"
#include "daemon/scan/names.h"
#include "daemon/scan/walk.h"

/* After a save, long enough for an exporter to go on to its next file. A model is imported during
 * that wait instead, which is the publisher's. */
static const double AFTER_SAVE_SECONDS = 0.04;
/* git, unzip and vim delete a file and then create it. A link is created and never closed. */
static const double AFTER_DELETE_SECONDS = 0.3;
static const double AFTER_CREATE_SECONDS = 0.3;
/* Closing the file cuts this short. */
static const double AFTER_WRITE_SECONDS = 2;

enum {
    WATCHED_EVENTS = IN_CREATE | IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_DELETE | IN_MOVE |
                     IN_DELETE_SELF | IN_MOVE_SELF | IN_ONLYDIR | IN_DONT_FOLLOW | IN_EXCL_UNLINK,
    /* So that a writer that never pauses cannot keep the caller here. */
    MOST_EVENTS_AT_ONCE = 50000,
};

static void watch_folder(void *user, const char *path) {
    notifier *events = user;
    arena scratch = {0};
    const char *full_path = text_format(&scratch, "%s/", path_join(&scratch, events->root, path));
    const char *remote = disk_network_name(full_path);
    if (remote != NULL) {
        events->fault = text_format(&events->memory, "inotify sees no remote writes on %s", remote);
    }
    /* A folder that is gone or unreadable is the scan's to report. */
    if (events->fault == NULL && inotifytools_wd_from_filename(full_path) < 0 &&
        !inotifytools_watch_file(full_path, WATCHED_EVENTS) &&
        (inotifytools_error() == ENOSPC || inotifytools_error() == ENOMEM)) {
        events->fault = "inotify is out of watches (see fs.inotify.max_user_watches)";
    }
    arena_release(&scratch);
}

/* The library's own walk lists a folder before it watches it, and so misses what is made in
 * between. This one watches first. */
static void watch_tree(notifier *events, const char *path) {
    arena scratch = {0};
    scan walk = {
        .memory = &scratch,
        .root = open(events->root, O_RDONLY | O_DIRECTORY | O_CLOEXEC),
        .skipped_path = events->skipped_path,
        .enter_folder = watch_folder,
        .user = events,
        .wants_folders_only = true,
    };
    if (walk.root >= 0) {
        scan_path(&walk, path);
        close(walk.root);
    }
    arena_release(&scratch);
}

static void interrupt_wait(int signal_number) {
    (void)signal_number;
}

static bool start_library(notifier *events) {
    events->is_running = inotifytools_initialize();
    if (!events->is_running) {
        events->fault = "inotify cannot be started (see fs.inotify.max_user_instances)";
    }
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = interrupt_wait, .sa_flags = SA_RESTART},
              NULL);
    sigset_t alarm_only;
    sigemptyset(&alarm_only);
    sigaddset(&alarm_only, SIGALRM);
    sigprocmask(SIG_UNBLOCK, &alarm_only, NULL);
    return events->is_running;
}

void notifier_start(notifier *events, const char *folder, const char *store) {
    notifier_stop(events);
    events->root = path_real(&events->memory, folder);
    if (events->root == NULL || !start_library(events)) {
        return;
    }
    const char *real_store = path_real(&events->memory, store);
    events->skipped_path = real_store != NULL ? path_below(events->root, real_store) : NULL;
    watch_tree(events, "");
}

void notifier_stop(notifier *events) {
    if (events->is_running) {
        /* Events in the library's buffer would outlast the cleanup, under reused watch numbers. */
        notifier_wait(events, 0);
        inotifytools_cleanup();
    }
    arena_release(&events->memory);
    *events = (notifier){.held = events->held};
}

/* The library cannot be told reliably of a folder that moved or went, so watch anew. */
static void start_over(notifier *events) {
    events->is_outdated = true;
    hints_add_everything(events->held, AFTER_DELETE_SECONDS);
}

/* The sync can ask the kernel whether a file of our own is still open. For another user's, only
 * the event of its closing tells. */
static bool is_unfinished_by_other_user(const notifier *events, const char *path, uint32_t mask) {
    arena scratch = {0};
    struct stat facts;
    bool is_of_other_user = (mask & (IN_CREATE | IN_MODIFY)) &&
                            lstat(path_join(&scratch, events->root, path), &facts) == 0 &&
                            S_ISREG(facts.st_mode) && facts.st_uid != geteuid();
    arena_release(&scratch);
    /* A hard link is created whole, and never closed. */
    return is_of_other_user && ((mask & IN_MODIFY) || facts.st_size == 0);
}

static void take_file_event(notifier *events, const char *path, uint32_t mask) {
    if (mask & (IN_CLOSE_WRITE | IN_MOVED_TO)) {
        hints_add(events->held, path, name_role_of(path) == NAME_MODEL ? 0 : AFTER_SAVE_SECONDS);
    } else if (is_unfinished_by_other_user(events, path, mask)) {
        hints_add(events->held, path, ABANDONED_SECONDS);
    } else if (mask & IN_MODIFY) {
        hints_add(events->held, path, AFTER_WRITE_SECONDS);
    } else if (mask & IN_CREATE) {
        hints_add(events->held, path, AFTER_CREATE_SECONDS);
    } else if (mask & (IN_DELETE | IN_MOVED_FROM)) {
        hints_add(events->held, path, AFTER_DELETE_SECONDS);
    } else {
        hints_add_if_absent(events->held, path, AFTER_SAVE_SECONDS);
    }
}

static void take_folder_event(notifier *events, const char *path, uint32_t mask) {
    if (mask & (IN_DELETE | IN_MOVED_FROM)) {
        start_over(events);
    } else if (!events->is_outdated) {
        /* New, moved in, or perhaps readable at last. */
        watch_tree(events, path);
        hints_add_if_absent(events->held, path, AFTER_SAVE_SECONDS);
    }
}

static void take_event(notifier *events, const struct inotify_event *event) {
    if (event->mask & (IN_Q_OVERFLOW | IN_UNMOUNT | IN_DELETE_SELF | IN_MOVE_SELF)) {
        start_over(events);
        return;
    }
    const char *full_folder = inotifytools_filename_from_wd(event->wd);
    const char *folder = full_folder != NULL ? path_below(events->root, full_folder) : NULL;
    /* An event without a name is about the folder itself, whose parent tells of it as well. */
    if (folder == NULL || event->len == 0 || name_is_passed_over(event->name)) {
        return;
    }
    arena scratch = {0};
    const char *path = path_join(&scratch, folder, event->name);
    if (event->mask & IN_ISDIR) {
        take_folder_event(events, path, event->mask);
    } else {
        take_file_event(events, path, event->mask);
    }
    arena_release(&scratch);
}

/* The library counts only whole seconds, but like any wait it ends at a signal. The timer repeats,
 * in case its first signal comes before the wait has begun. */
static const struct inotify_event *await_event(long milliseconds) {
    struct itimerval timer = {
        .it_value = {milliseconds / 1000, milliseconds % 1000 * 1000},
        .it_interval = {.tv_usec = 1000},
    };
    setitimer(ITIMER_REAL, &timer, NULL);
    const struct inotify_event *event = inotifytools_next_events(milliseconds / 1000 + 1, 1);
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    return event;
}

/* With a timeout of 0 this call, unlike inotifytools_next_event, does not block. */
static const struct inotify_event *waiting_event(void) {
    return inotifytools_next_events(0, 1);
}

void notifier_wait(notifier *events, double seconds) {
    int milliseconds = (int)ceil(seconds * 1000);
    if (!events->is_running) {
        poll(NULL, 0, milliseconds);
        return;
    }
    const struct inotify_event *event =
        milliseconds > 0 ? await_event(milliseconds) : waiting_event();
    for (int taken = 1; event != NULL; taken++) {
        take_event(events, event);
        event = taken < MOST_EVENTS_AT_ONCE ? waiting_event() : NULL;
    }
}
