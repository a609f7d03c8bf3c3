/* A progress bar on stderr, where that is a terminal and the work takes long enough to want one. */
#ifndef DAEMON_PIPELINE_PROGRESS_H
#define DAEMON_PIPELINE_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>

/* Zeroed, it has not started. */
typedef struct progress_bar {
    double next_drawing;
    bool is_shown;
} progress_bar;

void progress_show(progress_bar *bar, size_t done, size_t total);

/* Frees the line for other text. The bar comes back at the next progress_show. */
void progress_hide(progress_bar *bar);

/* Hides it, and makes it ready for other work. */
void progress_end(progress_bar *bar);

#endif
