/* A work, in the form that the catalog's models take, and whether a course's stages are there. */
#include "daemon/publish/content.h"

#include "base/program/path.h"
#include "daemon/scan/names.h"
#include "models/ledger.h"
#include "store/layout.h"

enum {
    /* Each one compares with every id. More slips than this are not slips of typing. */
    MOST_SUGGESTIONS = 20,
};

static text_span span_of(arena *memory, const config_texts *texts) {
    const char **items = ARENA_NEW(memory, const char *, texts->list.count);
    for (size_t i = 0; i < texts->list.count; i++) {
        items[i] = texts->list.items[i].value;
    }
    return (text_span){items, texts->list.count};
}

static translations translations_of(arena *memory, const config_translations *texts) {
    translation *items = ARENA_NEW(memory, translation, texts->list.count);
    for (size_t i = 0; i < texts->list.count; i++) {
        items[i] = (translation){texts->list.items[i].language, texts->list.items[i].text};
    }
    return (translations){items, texts->list.count};
}

static titles titles_of(work *item, const config_translations *names,
                        const config_translations *descriptions) {
    titles texts = {translations_of(&item->memory, names),
                    translations_of(&item->memory, descriptions)};
    if (texts.names.count == 0) {
        translation *file_name = ARENA_NEW(&item->memory, translation, 1);
        *file_name = (translation){"", path_name(name_default_id(&item->memory, item->path))};
        texts.names = (translations){file_name, 1};
    }
    return texts;
}

static const catalog_object *objects_of(arena *memory, const stagedb_stage *stage) {
    uint32_t count = stagedb_stage_describe(stage)->object_count;
    catalog_object *objects = ARENA_NEW(memory, catalog_object, count);
    for (uint32_t i = 0; i < count; i++) {
        const stagedb_object *object = stagedb_stage_object(stage, i);
        const stagedb_object *parent = stagedb_stage_object(stage, object->parent);
        objects[i] =
            (catalog_object){object->name, parent != NULL ? parent->name : NULL, object->role_name};
    }
    return objects;
}

static void add_files(arena *memory, const import_result *result, stage_content *content) {
    text_list textures = {0};
    for (size_t i = 0; i < result->artifacts.count; i++) {
        const import_artifact *artifact = &result->artifacts.items[i];
        const char *file = artifact_file(memory, artifact);
        if (artifact->kind == ARTIFACT_BLOB) {
            content->row.blob = file;
        } else if (artifact->kind == ARTIFACT_PREVIEW) {
            content->row.preview = file;
        } else {
            ARRAY_PUSH(memory, &textures, file);
        }
    }
    ARRAY_SORT(&textures, text_compare_items);
    content->textures = (text_span){textures.items, textures.count};
}

stage_content content_of_stage(work *item, const import_result *result,
                               const stagedb_stage *stage) {
    const stage_config *config = &item->config;
    const stagedb_stage_info *info = stagedb_stage_describe(stage);
    stage_content content = {.objects = objects_of(&item->memory, stage)};
    content.row = (stage_row){
        .id = item->id,
        .path = item->path,
        .world = config->world.value,
        .difficulty = (int32_t)CONFIG_OR(config->difficulty, STAGEDB_NO_DIFFICULTY),
        .time_limit = CONFIG_OR(config->settings.time_limit, 0),
        .object_count = info->object_count,
        .triangle_count = info->triangle_count,
        .gameplay_hash = info->gameplay_hash,
    };
    content.details = (stage_details){
        .titles = titles_of(item, &config->name, &config->description),
        .tags = span_of(&item->memory, &config->tags),
        .authors = span_of(&item->memory, &config->authors),
        .properties = config->properties.list.items,
        .property_count = config->properties.list.count,
    };
    add_files(&item->memory, result, &content);
    return content;
}

course_content content_of_course(work *item) {
    return (course_content){
        .row = {.id = item->id, .path = item->path},
        .titles = titles_of(item, &item->course.name, &item->course.description),
        .stages = span_of(&item->memory, &item->course.stages),
    };
}

static const char *suggest_stage(work *item, const char *id) {
    arena scratch = {0};
    text_span ids = stage_ids(item->folder->ledger, &scratch);
    const char *hint = text_did_you_mean(&item->memory, id, ids.items, ids.count);
    arena_release(&scratch);
    return hint;
}

/* A mod's base may have the stage, which is for `pack --base` to check. */
static void report_absence(work *item, const config_text *entry) {
    const char *cause = "";
    ledger_source source;
    if (ledger_find_claimant(item->folder->ledger, false, entry->value, &item->memory, &source)) {
        cause = text_format(&item->memory, ", because '%s' has not built", source.path);
    } else if (item->project->config.is_mod) {
        return;
    } else if (item->problems.error_count < MOST_SUGGESTIONS) {
        cause = suggest_stage(item, entry->value);
    }
    work_subscribe(item, TOPIC_STAGES);
    diagnostics_add(&item->problems, CODE_COURSE_STAGE_MISSING, item->path, entry->origin.position,
                    "there is no stage '%s'%s", entry->value, cause);
}

bool course_awaits_a_stage(work *item) {
    for (size_t i = 0; i < item->course.stages.list.count; i++) {
        const char *id = item->course.stages.list.items[i].value;
        ledger_source source;
        if (!stage_exists(item->folder->ledger, id) &&
            ledger_find_claimant(item->folder->ledger, false, id, &item->memory, &source) &&
            source.is_pending) {
            return true;
        }
    }
    return false;
}

void course_check_entries(work *item) {
    for (size_t i = 0; i < item->course.stages.list.count; i++) {
        const config_text *entry = &item->course.stages.list.items[i];
        work_subscribe(item, topic_of_stage(&item->memory, entry->value));
        if (!stage_exists(item->folder->ledger, entry->value)) {
            report_absence(item, entry);
        }
    }
}
