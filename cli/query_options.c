/* Reading a query from the command line. */
#include "cli/query_options.h"

#include <math.h>
#include <string.h>

#include "cli/arguments.h"

const option filter_options[] = {
    {"id", OPTION_TEXT, "ID", .help = "only the stage of this id"},
    {"gameplay-hash", OPTION_TEXT, "HASH", .help = "only stages of this gameplay hash"},
    {"tag", OPTION_TEXT, "TAG", .help = "only stages with this tag; repeat it to ask for several",
     .repeats = true},
    {"author", OPTION_TEXT, "NAME", .help = "only stages by this author"},
    {"world", OPTION_TEXT, "WORLD", .help = "only stages of this world"},
    {"difficulty", OPTION_TEXT, "A..B", .help = "only these difficulties: 3, 2..4, 2.. or ..4"},
    {"property", OPTION_TEXT, "NAME=VALUE",
     .help = "only stages whose property is this text, or a number in a range A..B; may repeat",
     .repeats = true},
    {"search", OPTION_TEXT, "TEXT",
     .help = "only stages with this in a name, ignoring case, accents and width"},
    {"course", OPTION_TEXT, "ID", .help = "only the stages of this course"},
};

/* An end that is left out keeps its value. */
static bool parse_difficulty_end(const char *text, int32_t *end) {
    int64_t value = 0;
    if (text[0] == '\0') {
        return true;
    }
    bool is_valid = integer_parse(text, &value) && value >= 0 && value <= INT32_MAX;
    *end = (int32_t)value;
    return is_valid;
}

static bool parse_difficulty(arena *memory, const char *text, stagedb_query *filters) {
    text_list ends = text_split(memory, text, "..");
    filters->minimum_difficulty = 0;
    filters->maximum_difficulty = INT32_MAX;
    return text[0] != '\0' && ends.count <= 2 &&
           parse_difficulty_end(ends.items[0], &filters->minimum_difficulty) &&
           parse_difficulty_end(ends.items[ends.count - 1], &filters->maximum_difficulty) &&
           filters->minimum_difficulty <= filters->maximum_difficulty;
}

/* A value that reads as a range of numbers is one. Anything else is text. */
static stagedb_property_filter parse_property(arena *memory, const char *name, const char *value) {
    stagedb_property_filter range = {name, NULL, -INFINITY, INFINITY};
    text_list ends = text_split(memory, value, "..");
    bool is_range = ends.count == 2 && !text_equal(value, "..") &&
                    (ends.items[0][0] == '\0' || number_parse(ends.items[0], &range.minimum)) &&
                    (ends.items[1][0] == '\0' || number_parse(ends.items[1], &range.maximum));
    return is_range ? range : (stagedb_property_filter){.name = name, .text = value};
}

static exit_status read_properties(const invocation *call, stagedb_query *filters) {
    text_list given = option_texts(call, "property");
    stagedb_property_filter *properties =
        ARENA_NEW(call->memory, stagedb_property_filter, given.count);
    for (size_t i = 0; i < given.count; i++) {
        const char *text = given.items[i];
        size_t length = strcspn(text, "=");
        if (length == 0 || text[length] != '=') {
            return command_misused(call, "--property takes NAME=VALUE, not '%s'", text);
        }
        const char *name = arena_copy(call->memory, text, length);
        properties[i] = parse_property(call->memory, name, text + length + 1);
    }
    filters->properties = properties;
    filters->property_count = given.count;
    return EXIT_DONE;
}

static exit_status read_filters(const invocation *call, stagedb_query *filters) {
    text_list tags = option_texts(call, "tag");
    filters->tags = tags.items;
    filters->tag_count = tags.count;
    filters->id = option_text(call, "id", NULL);
    filters->gameplay_hash = option_text(call, "gameplay-hash", NULL);
    filters->author = option_text(call, "author", NULL);
    filters->world = option_text(call, "world", NULL);
    filters->search = option_text(call, "search", NULL);
    filters->course = option_text(call, "course", NULL);
    const char *difficulty = option_text(call, "difficulty", NULL);
    if (difficulty != NULL && !parse_difficulty(call->memory, difficulty, filters)) {
        return command_misused(call, "--difficulty takes 3, 2..4, 2.. or ..4, not '%s'",
                               difficulty);
    }
    return read_properties(call, filters);
}

exit_status command_run_query(const invocation *call, query_action *action) {
    stagedb_query filters = STAGEDB_QUERY_INIT;
    if (read_filters(call, &filters) != EXIT_DONE) {
        return EXIT_USAGE;
    }
    stagedb_error error;
    stagedb_catalog *catalog = NULL;
    stagedb_status status = command_open_catalog(call, &catalog, &error);
    if (status == STAGEDB_OK && filters.course != NULL) {
        status = command_find_course(call, catalog, filters.course, &error);
    }
    if (status == STAGEDB_OK) {
        status = action(call, catalog, &filters, &error);
    }
    stagedb_catalog_close(catalog);
    return command_finish(status, &error);
}
