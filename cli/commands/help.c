/* stagedb help */
#include "cli/help.h"

static exit_status run_help(const invocation *call) {
    invocation asked = {.memory = call->memory};
    if (call->operands.count > 0 && command_choose(&asked, call->operands.items[0]) != EXIT_DONE) {
        return EXIT_USAGE;
    }
    help_print(call->memory, asked.command);
    return EXIT_DONE;
}

const command help_command = {
    .name = "help",
    .summary = "show the commands, or the options of one",
    .operands = "[COMMAND]",
    .run = run_help,
};
