/* Reading the command line by the commands' tables. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli/command.h"

/* In the order of their names. */
extern const command *const all_commands[];
extern const size_t command_count;

/* The options that go with any command, before or after it. */
extern const option_table global_options;

typedef ARRAY(const option *) option_list;

/* A command's own options, from both of its tables. `chosen` may be NULL. */
option_list command_options(arena *memory, const command *chosen);

/* Those, and the global ones. */
option_list accepted_options(const invocation *call);

/* These give NULL for an unknown name. `spelling` is "--name" or "-n". */
const command *command_find(const char *name);
const option *option_find(const invocation *call, const char *spelling);

/* Sets call->command, or reports wrong usage. */
exit_status command_choose(invocation *call, const char *name);

/* Fills the command, the values and the operands of `call`, whose memory is set. */
exit_status arguments_parse(invocation *call, int count, char *const *words);

/* Checks that nothing is missing or left over, and finds the folder and the store. */
exit_status arguments_complete(invocation *call);

/* The finding alone. */
stagedb_status arguments_locate(invocation *call, stagedb_error *error);

/* Reads value->text as its option's kind. Gives NULL, or what was expected instead. */
const char *option_value_parse(arena *memory, option_value *value);

/* Whether all of the text is a decimal number: a whole one, or one that fits a float. */
bool integer_parse(const char *text, int64_t *integer);
bool number_parse(const char *text, double *number);

/* The parts of `text` between separators. */
text_list text_split(arena *memory, const char *text, const char *separator);

#endif
