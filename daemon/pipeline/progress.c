/* A progress bar on stderr. */
#include "daemon/pipeline/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/program/clock.h"
#include "base/program/text.h"

static const double FIRST_DRAWING_SECONDS = 0.3;
static const double REDRAWING_SECONDS = 0.1;

void progress_show(progress_bar *bar, size_t done, size_t total) {
    static const char full[] = "##############################";
    const int width = (int)sizeof full - 1;
    double now = clock_seconds();
    if (bar->next_drawing == 0) {
        bar->next_drawing = now + FIRST_DRAWING_SECONDS;
    }
    if (now < bar->next_drawing || total == 0 || !isatty(STDERR_FILENO) ||
        text_equal(getenv("TERM"), "dumb")) {
        return;
    }
    int filled = (int)((size_t)width * done / total);
    fprintf(stderr, "\rimporting [%-*.*s] %zu of %zu", width, filled, full, done, total);
    bar->is_shown = true;
    bar->next_drawing = now + REDRAWING_SECONDS;
}

void progress_hide(progress_bar *bar) {
    if (bar->is_shown) {
        fputs("\r\x1b[K", stderr);
        bar->is_shown = false;
    }
}

void progress_end(progress_bar *bar) {
    progress_hide(bar);
    bar->next_drawing = 0;
}
