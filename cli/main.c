/* stagedb: runs the command that its arguments name. */
#include <errno.h>
#include <stdio.h>

#include "base/error.h"
#include "cli/help.h"
#include "cli/output.h"

#define COMMAND(name) extern const command name##_command;
#include "commands.def"
#undef COMMAND

static const command *const all_commands[] = {
#define COMMAND(name) &name##_command,
#include "commands.def"
#undef COMMAND
};

static exit_status run(invocation *call, int count, char *const *words) {
    exit_status status = arguments_parse(call, count, words);
    if (status != EXIT_DONE) {
        return status;
    }
    if (option_given(call, "help")) {
        help_print(call);
        return EXIT_DONE;
    }
    if (option_given(call, "version")) {
        printf("stagedb %s\n", stagedb_version());
        return EXIT_DONE;
    }
    if (call->command == NULL) {
        return command_misused(call, "name a command, such as build or list");
    }
    status = arguments_complete(call);
    if (status == EXIT_DONE) {
        stagedb_error error;
        status = command_finish(outputs_check(call, (text_list){0}, &error), &error);
    }
    return status == EXIT_DONE ? call->command->run(call) : status;
}

/* Output that was cut short, as by a full disk, must not pass for the whole. */
static bool flush_output(void) {
    errno = EIO;
    if (fflush(stdout) == 0 && !ferror(stdout)) {
        return true;
    }
    stagedb_error error;
    error_from_errno(&error, NULL, "write the output");
    command_failed(&error);
    return false;
}

int main(int count, char **words) {
    arena memory = {0};
    invocation call = {.memory = &memory, .known = {all_commands, COUNT_OF(all_commands)}};
    exit_status status = run(&call, count, words);
    arena_release(&memory);
    return flush_output() ? (int)status : EXIT_FAILED;
}
