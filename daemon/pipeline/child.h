/* A child process that takes a message and answers with one, under limits. */
#ifndef DAEMON_PIPELINE_CHILD_H
#define DAEMON_PIPELINE_CHILD_H

#include <sys/types.h>

#include "base/program/text.h"

typedef struct child_options {
    const char *program;
    const char *const *arguments;
    size_t argument_count;
    buffer input;
    double seconds;
    uint64_t memory_bytes; /* 0 for no limit */
} child_options;

typedef struct child {
    pid_t id;
    int output_pipe, errors_file;
    double deadline;

    /* Once it has ended: */
    bool has_ended;
    bool timed_out;
    int exit_status; /* -1 if a signal ended it */
    int signal;
    buffer output;
    const char *last_words; /* its last line on stderr, or "" */
} child;

/* The child cannot outlive this process, even if that is killed. */
stagedb_status child_start(const child_options *options, child *process, stagedb_error *error);

/* Waits until one of the children has more to say, for `seconds` at most. */
void children_wait(child *const *processes, size_t count, double seconds);

/* Takes what the child has said so far, ends it if it is late, and tells whether it has ended. */
bool child_collect(arena *memory, child *process);

/* Ends it now, if it has not ended. */
void child_kill(child *process);

#endif
