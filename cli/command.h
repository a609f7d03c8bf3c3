/* What a command of `stagedb` is, and what it is given.
 *
 * A command is a file: cli/commands/NAME.c defines `const command NAME_command`. Parsing, help, the
 * man page and shell completion all come from its table of options. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <stagedb/types.h>

#include "base/program/text.h"

typedef enum exit_status {
    EXIT_DONE = 0,
    EXIT_FAILED = 1, /* a stage or the command */
    EXIT_USAGE = 2,
} exit_status;

typedef enum option_kind {
    OPTION_FLAG,
    OPTION_TEXT,
    OPTION_PATH,    /* text that completes as a file's name */
    OPTION_CHOICE,  /* one of the words in `value_name`, which reads "id|name|difficulty" */
    OPTION_INTEGER, /* decimal */
    OPTION_NUMBER,  /* finite, and within a float's range */
    OPTION_VECTOR,  /* X,Y,Z */
} option_kind;

/* What a command writes at a path. cli/output.h checks each such path before the command runs. */
typedef enum output_kind {
    OUTPUT_NONE,
    OUTPUT_MODEL,
    OUTPUT_PICTURE,
    OUTPUT_REPORT,
    OUTPUT_REPLAY,
    OUTPUT_REPLAYS, /* a folder of them */
    OUTPUT_PACK,
} output_kind;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): tables read best in this order */
typedef struct option {
    const char *name; /* "output" for --output */
    option_kind kind;
    const char *value_name; /* "FILE"; NULL for a flag */
    const char *help;       /* in lower case, without a full stop */
    char letter;            /* 'o' for -o, or 0 */
    bool is_required;
    bool repeats;            /* otherwise giving a value twice is wrong usage */
    double minimum, maximum; /* of an integer or a number, both included; two zeros for any */
    output_kind writes;      /* of a path */
    const char *variable; /* of the environment, which it sets for the programs that do the work */
} option;

typedef struct option_table {
    const option *items;
    size_t count;
} option_table;

/* clang-format off */
#define OPTIONS(array) {array, COUNT_OF(array)}
/* clang-format on */

typedef struct option_value {
    const option *option;
    const char *text;
    int64_t integer; /* also a choice's position */
    double numbers[3];
} option_value;

/* In the order of their names. */
typedef struct command_table {
    const struct command *const *items;
    size_t count;
} command_table;

/* One run of a command, with its arguments parsed and checked. */
typedef struct invocation {
    command_table known;
    const struct command *command;
    arena *memory;      /* lasts until the command returns */
    const char *folder; /* absolute, as `store` is; neither is known to exist */
    const char *store;
    text_list overlays; /* the packs of --with */
    bool names_folder;  /* -C or an operand gave the folder, so it was not searched for */
    /* --store came without -C, so it may be another folder's than the one that was found. */
    bool names_store_alone;
    bool names_both; /* so the user means this store for this folder, whichever it had before */
    bool json;
    text_list operands; /* as many as the command's `operands` allows */
    ARRAY(option_value) values;
} invocation;

typedef struct command {
    const char *name;
    const char *summary;     /* one line, in lower case, without a full stop */
    const char *description; /* sentences for --help and the man page, or NULL */
    /* As in a usage line, from which their number is known: NULL, "ID", "[ID]" or "FILE...".
     * "[FOLDER]" is the stage folder, and stands in for -C. */
    const char *operands;
    option_table options;
    option_table shared_options; /* a second table, which other commands have too */
    bool takes_one_store;        /* it works on a store itself, and so refuses --with */
    exit_status (*run)(const invocation *call);
} command;

/* An option's value by its name, or `fallback` if it was not given. */
bool option_given(const invocation *call, const char *name);
const char *option_text(const invocation *call, const char *name, const char *fallback);
int64_t option_integer(const invocation *call, const char *name, int64_t fallback);
double option_number(const invocation *call, const char *name, double fallback);
stagedb_vec3 option_vector(const invocation *call, const char *name, stagedb_vec3 fallback);

/* Every value of an option that repeats. */
text_list option_texts(const invocation *call, const char *name);

/* Reads value->text as its option's kind. Gives NULL, or what was expected instead. */
const char *option_value_parse(arena *memory, option_value *value);

/* Whether all of the text is a decimal number: a whole one, or one that fits a float. */
bool integer_parse(const char *text, int64_t *integer);
bool number_parse(const char *text, double *number);

/* The parts of `text` between separators. */
text_list text_split(arena *memory, const char *text, const char *separator);

/* These write to stderr, safely for a terminal, and give the status to return. */
exit_status command_misused(const invocation *call, const char *format, ...) PRINTF_LIKE(2, 3);
exit_status command_failed(const stagedb_error *error);

/* EXIT_DONE for STAGEDB_OK, and otherwise command_failed. */
exit_status command_finish(stagedb_status status, const stagedb_error *error);

#endif
