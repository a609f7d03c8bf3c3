/* stagedb courses */
#include "cli/query_options.h"
#include "cli/table.h"

static const option options[] = {LANGUAGE_OPTION};

static void print_json(const stagedb_list *courses) {
    json_t *array = json_array();
    for (size_t i = 0; i < stagedb_list_count(courses); i++) {
        const stagedb_course *course = stagedb_list_course(courses, i);
        json_t *object = json_object();
        json_object_set_new(object, "id", json_text(course->id));
        json_object_set_new(object, "name", json_text(course->name));
        json_object_set_new(object, "description", json_text(course->description));
        json_object_set_new(object, "stage_count", json_integer((json_int_t)course->stage_count));
        json_object_set_new(object, "missing_count",
                            json_integer((json_int_t)course->missing_count));
        json_array_append_new(array, object);
    }
    json_print(array);
}

static void print_table(arena *memory, const stagedb_list *courses) {
    static const table_column columns[] = {
        {"ID", false}, {"NAME", false}, {"STAGES", true}, {"MISSING", true}};
    table rows = table_start(memory, columns, COUNT_OF(columns));
    for (size_t i = 0; i < stagedb_list_count(courses); i++) {
        const stagedb_course *course = stagedb_list_course(courses, i);
        table_add(&rows, "%s", course->id);
        table_add(&rows, "%s", course->name);
        table_add(&rows, "%zu", course->stage_count);
        table_add(&rows, "%zu", course->missing_count);
    }
    table_print(&rows);
}

static exit_status run_courses(const invocation *call) {
    stagedb_error error;
    stagedb_catalog *catalog = NULL;
    stagedb_list *courses = NULL;
    stagedb_status status = command_open_catalog(call, &catalog, &error);
    if (status == STAGEDB_OK) {
        const char *language = option_text(call, "language", NULL);
        status = stagedb_catalog_courses(catalog, language, &courses, &error);
    }
    if (status == STAGEDB_OK && call->json) {
        print_json(courses);
    } else if (status == STAGEDB_OK) {
        print_table(call->memory, courses);
    }
    stagedb_list_destroy(courses);
    stagedb_catalog_close(catalog);
    return command_finish(status, &error);
}

const command courses_command = {
    .name = "courses",
    .summary = "list the courses",
    .description = "To see the stages of one, use 'stagedb list --course ID'.",
    .options = OPTIONS(options),
    .run = run_courses,
};
