/* stagedb show */
#include <inttypes.h>
#include <stdio.h>

#include "base/frame.h"
#include "base/object_values.h"
#include "base/transform.h"
#include "cli/catalog.h"
#include "cli/mechanics.h"
#include "cli/query_options.h"
#include "cli/table.h"
#include "config/files/object_options.h"

enum {
    INDENT = 2,
    DEEPEST_INDENT = 64, /* one long chain must not widen every row without end */
};

static uint32_t count_triangles(const stagedb_stage *stage, const stagedb_object *object) {
    const stagedb_mesh *mesh = stagedb_stage_mesh(stage, object->mesh);
    return mesh != NULL ? mesh->triangle_count : 0;
}

static json_t *json_object_properties(arena *memory, const stagedb_stage *stage, uint32_t index) {
    json_t *properties = json_object();
    for (uint32_t i = 0; i < stagedb_stage_object(stage, index)->property_count; i++) {
        const stagedb_property *property = stagedb_stage_property(stage, index, i);
        json_object_set_new(properties, text_repair(memory, property->name),
                            json_property(property));
    }
    return properties;
}

static void add_json_behaviour(json_t *result, const stagedb_object *object) {
    json_object_set_new(result, "visible", json_boolean(object->visible));
    json_object_set_new(result, "collider", json_text(collider_names[object->collider]));
    json_object_set_new(result, "part_count", json_integer(object->part_count));
    for (object_value value = 0; value < OBJECT_VALUE_COUNT; value++) {
        json_object_set_new(result, value_describe(value)->name,
                            json_value(value, object_get_value(object, value)));
    }
    json_object_set_new(result, "motion", json_motion(&object->motion));
    json_object_set_new(result, "key_count", json_integer(object->key_count));
    json_object_set_new(result, "loop", json_text(loop_names[object->loop]));
    json_object_set_new(result, "duration", json_double(object->duration));
}

static json_t *json_stage_object(arena *memory, const stagedb_stage *stage, uint32_t index) {
    const stagedb_object *object = stagedb_stage_object(stage, index);
    const stagedb_object *parent = stagedb_stage_object(stage, object->parent);
    json_t *result = json_object();
    json_object_set_new(result, "name", json_text(object->name));
    json_object_set_new(result, "parent", json_text(parent != NULL ? parent->name : NULL));
    json_object_set_new(result, "role", json_text(object->role_name));
    json_object_set_new(result, "world_matrix", json_transform(&object->world));
    json_object_set_new(result, "local_matrix", json_transform(&object->local));
    json_object_set_new(result, "properties", json_object_properties(memory, stage, index));
    json_object_set_new(result, "triangle_count", json_integer(count_triangles(stage, object)));
    add_json_behaviour(result, object);
    return result;
}

static json_t *json_box(stagedb_box box) {
    if (box_is_empty(box)) {
        return json_null();
    }
    return json_pack("{so so}", "lower", json_vector(box.lower), "upper", json_vector(box.upper));
}

static void print_json(arena *memory, const opened_stage *opened) {
    const stagedb_stage_info *info = stagedb_stage_describe(opened->stage);
    json_t *objects = json_array();
    for (uint32_t i = 0; i < info->object_count; i++) {
        json_array_append_new(objects, json_stage_object(memory, opened->stage, i));
    }
    json_t *result = json_entry(opened->entry);
    json_object_set_new(result, "target", json_text(frame_describe(info->frame)->name));
    json_object_set_new(result, "bounds", json_box(info->bounds));
    json_object_set_new(result, "duration", json_double(info->duration));
    json_object_set_new(result, "objects", objects);
    mechanics_add_json(result, opened->stage);
    json_print(result);
}

/* To a thousandth of a unit, since a rotated parent leaves noise in the last digits. */
static const char *point_text(arena *memory, vec3 point) {
    const char *texts[3];
    for (int axis = 0; axis < 3; axis++) {
        double rounded = round(vec3_axis(point, axis) * 1000.0) / 1000;
        texts[axis] = float_text(memory, (float)rounded + 0.0F);
    }
    return text_join(memory, texts, COUNT_OF(texts));
}

/* A fact that the stage lacks is left out. */
static void add_fact(table *facts, const char *name, const char *value) {
    if (value != NULL && value[0] != '\0') {
        table_add(facts, "%s", name);
        table_add(facts, "%s", value);
    }
}

static void add_metadata(table *facts, const stagedb_entry *entry) {
    arena *memory = facts->memory;
    add_fact(facts, "id", entry->id);
    add_fact(facts, "name", entry->name);
    add_fact(facts, "description", entry->description);
    add_fact(facts, "authors", text_join(memory, entry->authors, entry->author_count));
    add_fact(facts, "world", entry->world);
    if (entry->difficulty != STAGEDB_NO_DIFFICULTY) {
        add_fact(facts, "difficulty", text_format(memory, "%" PRId32, entry->difficulty));
    }
    add_fact(facts, "tags", text_join(memory, entry->tags, entry->tag_count));
    if (entry->time_limit > 0) {
        add_fact(facts, "time limit",
                 text_format(memory, "%s s", double_text(memory, entry->time_limit)));
    }
    if (entry->par_replay != NULL) {
        add_fact(facts, "par", text_format(memory, "%.3f s", entry->par_time));
    }
    for (size_t i = 0; i < entry->property_count; i++) {
        const stagedb_property *property = &entry->properties[i];
        add_fact(facts, "property", text_format(memory, "%s=%s", property->name, property->text));
    }
}

static void print_facts(arena *memory, const opened_stage *opened) {
    static const table_column columns[2] = {{NULL, false}, {NULL, false}};
    const stagedb_stage_info *info = stagedb_stage_describe(opened->stage);
    table facts = table_start(memory, columns, COUNT_OF(columns));
    add_metadata(&facts, opened->entry);
    add_fact(&facts, "path", opened->entry->path);
    add_fact(&facts, "state", entry_state(opened->entry));
    add_fact(&facts, "target", frame_describe(info->frame)->name);
    add_fact(&facts, "triangles", text_format(memory, "%" PRIu64, info->triangle_count));
    if (!box_is_empty(info->bounds)) {
        add_fact(&facts, "bounds",
                 text_format(memory, "(%s) to (%s)", point_text(memory, info->bounds.lower),
                             point_text(memory, info->bounds.upper)));
    }
    add_fact(&facts, "ball", ball_text(memory, info));
    add_fact(&facts, "script", info->script.file);
    add_fact(&facts, "gameplay hash", info->gameplay_hash);
    add_fact(&facts, "blob", opened->entry->blob);
    table_print(&facts);
}

/* What sets an object apart from a plain one, and then its properties. */
static const char *object_notes(arena *memory, const stagedb_stage *stage, uint32_t index) {
    const stagedb_object *object = stagedb_stage_object(stage, index);
    text_list notes = {0};
    if (object->key_count > 0) {
        ARRAY_PUSH(memory, &notes,
                   text_format(memory, "%s %g s", loop_names[object->loop], object->duration));
    }
    motion_add_notes(memory, &object->motion, &notes);
    if (!object->visible && object->mesh != STAGEDB_NONE) {
        ARRAY_PUSH(memory, &notes, "hidden");
    }
    if (object->part_count > 0) {
        ARRAY_PUSH(memory, &notes, text_format(memory, "parts %u", object->part_count));
    }
    for (object_value value = 0; value < OBJECT_VALUE_COUNT; value++) {
        const value_description *described = value_describe(value);
        value_numbers numbers = object_get_value(object, value);
        if (!value_is_usual(value, numbers)) {
            ARRAY_PUSH(
                memory, &notes,
                text_format(memory, "%s %s", described->name, value_text(memory, value, numbers)));
        }
    }
    for (uint32_t i = 0; i < object->property_count; i++) {
        const stagedb_property *property = stagedb_stage_property(stage, index, i);
        ARRAY_PUSH(memory, &notes, text_format(memory, "%s=%s", property->name, property->text));
    }
    return text_join(memory, notes.items, notes.count);
}

/* The importer numbers objects depth first, so indenting each by its depth draws the tree. */
static void print_tree(arena *memory, const stagedb_stage *stage) {
    static const table_column columns[] = {
        {"OBJECT", false},   {"ROLE", false},     {"COLLIDER", false},
        {"TRIANGLES", true}, {"POSITION", false}, {"NOTES", false},
    };
    uint32_t count = stagedb_stage_describe(stage)->object_count;
    int *indents = ARENA_NEW(memory, int, count);
    table rows = table_start(memory, columns, COUNT_OF(columns));
    for (uint32_t i = 0; i < count; i++) {
        const stagedb_object *object = stagedb_stage_object(stage, i);
        int above = object->parent != STAGEDB_NONE ? indents[object->parent] + INDENT : 0;
        indents[i] = above < DEEPEST_INDENT ? above : DEEPEST_INDENT;
        table_add(&rows, "%*s%s", indents[i], "", object->name);
        table_add(&rows, "%s", object->role_name);
        table_add(&rows, "%s", collider_names[object->collider]);
        table_add(&rows, "%u", count_triangles(stage, object));
        table_add(&rows, "%s", point_text(memory, transform_column(&object->world, 3)));
        table_add(&rows, "%s", object_notes(memory, stage, i));
    }
    table_print(&rows);
}

static exit_status run_show(const invocation *call) {
    stagedb_error error;
    opened_stage opened;
    if (command_open_stage(call, call->operands.items[0], &opened, &error) != STAGEDB_OK) {
        return command_failed(&error);
    }
    if (call->json) {
        print_json(call->memory, &opened);
    } else {
        print_facts(call->memory, &opened);
        putchar('\n');
        print_tree(call->memory, opened.stage);
        mechanics_print(call->memory, opened.stage);
    }
    command_close_stage(&opened);
    return EXIT_DONE;
}

static const option options[] = {LANGUAGE_OPTION};

const command show_command = {
    .name = "show",
    .summary = "describe a stage, with its tree of objects",
    .description = "Positions and matrices are those of the rest pose, in the target's frame.",
    .operands = "ID",
    .options = OPTIONS(options),
    .run = run_show,
};
