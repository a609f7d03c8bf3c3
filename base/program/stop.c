/* Stopping in good order when asked to by a signal. */
#include "base/program/stop.h"

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/macros.h"

static volatile sig_atomic_t stop_signal;

static void remember(int number) {
    stop_signal = number;
}

void stop_signals_catch(void) {
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction before;
    sigaction(SIGHUP, NULL, &before);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        bool is_under_nohup = numbers[i] == SIGHUP && before.sa_handler == SIG_IGN;
        if (!is_under_nohup) {
            sigaction(numbers[i], &(struct sigaction){.sa_handler = remember}, NULL);
        }
    }
    /* A write past `ulimit -f` then fails like one to a full disk, here and in the importers. */
    signal(SIGXFSZ, SIG_IGN);
    /* A parent that ignores this would leave us no exit status to read. */
    signal(SIGCHLD, SIG_DFL);
}

int stop_requested(void) {
    return stop_signal;
}

void stop_by_signal(void) {
    signal(stop_signal, SIG_DFL);
    raise(stop_signal);
}

void pause_seconds(double seconds) {
    if (seconds > 0 && !stop_requested()) {
        poll(NULL, 0, (int)ceil(seconds * 1000));
    }
}
