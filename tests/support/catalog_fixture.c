/* Catalogs filled by code. */
#include "tests/support/catalog_fixture.h"

#include "base/hash.h"
#include "base/program/file.h"
#include "base/program/path.h"
#include "models/schema.h"
#include "models/store.h"

database *open_catalog_writer(const char *store) {
    arena memory = {0};
    stagedb_error error;
    database *db = NULL;
    require_ok(folder_create(store, &error), &error);
    require_ok(catalog_open_to_write(path_join(&memory, store, STORE_CATALOG), &db, &error),
               &error);
    arena_release(&memory);
    return db;
}

void commit_or_give_up(database *db) {
    stagedb_error error;
    require_ok(database_commit(db, &error), &error);
}

stagedb_catalog *open_catalog(const char *store) {
    stagedb_error error;
    stagedb_catalog *catalog = NULL;
    require_ok(stagedb_catalog_open(store, NULL, &catalog, &error), &error);
    return catalog;
}

stagedb_list *select_entries(stagedb_catalog *catalog, const stagedb_query *filters) {
    stagedb_error error;
    stagedb_list *entries = NULL;
    require_ok(stagedb_catalog_select(catalog, filters, &entries, &error), &error);
    return entries;
}

const char *selected_ids(arena *memory, stagedb_catalog *catalog, const stagedb_query *filters) {
    stagedb_list *entries = select_entries(catalog, filters);
    buffer ids = {0};
    for (size_t i = 0; i < stagedb_list_count(entries); i++) {
        buffer_format(memory, &ids, "%s ", stagedb_list_entry(entries, i)->id);
    }
    stagedb_list_destroy(entries);
    return ids.size > 0 ? ids.bytes : "";
}

stage_content plain_stage(arena *memory, const char *id, const char *name) {
    content_hash hash = hash_content(id, strlen(id));
    translation *names = ARENA_NEW(memory, translation, 1);
    names[0] = (translation){"", name};
    stage_row row = {
        .id = id,
        .path = text_format(memory, "%s.fbx", id),
        .difficulty = STAGEDB_NO_DIFFICULTY,
        .gameplay_hash = text_format(memory, "%s%s", hash.text, hash.text),
        .blob = text_format(memory, STORE_BLOBS "/%s.stage", hash.text),
    };
    return (stage_content){.row = row, .details.titles.names = {names, 1}};
}

/* A number below `count` that depends on the stage and on what it is for. */
static uint32_t pick(uint32_t number, const char *purpose, uint32_t count) {
    return (uint32_t)(hash_bytes(purpose, strlen(purpose), number) % count);
}

static translations numbered_names(arena *memory, uint32_t number) {
    static const char *const kinds[] = {"Spiral", "frozen", "Étoile", "Hidden", "Molten", "Sky"};
    static const char *const places[] = {"Tower", "Garden", "Run", "Bridge", "Maze", "Falls"};
    static const char *const japanese[] = {"東京タワー", "螺旋の塔", "空の庭", "氷の橋"};
    translation *names = ARENA_NEW(memory, translation, 2);
    names[0] = (translation){"en", text_format(memory, "%s %s %u", kinds[pick(number, "kind", 6)],
                                               places[pick(number, "place", 6)],
                                               pick(number, "sequel", 3000))};
    names[1] = (translation){
        "ja", text_format(memory, "%s%u", japanese[pick(number, "japanese", 4)], number)};
    return (translations){names, number % 3 == 0 ? 2 : 1};
}

static text_span numbered_tags(arena *memory, uint32_t number) {
    uint32_t common = pick(number, "common tag", 4);
    uint32_t rare = 4 + pick(number, "rare tag", 1 + pick(number, "rarity", 46));
    const char **tags = ARENA_NEW(memory, const char *, 2);
    tags[0] = text_format(memory, "tag%u", common);
    tags[1] = text_format(memory, "tag%u", rare);
    return (text_span){tags, 2};
}

static const stagedb_property *numbered_properties(arena *memory, uint32_t number) {
    uint32_t laps = pick(number, "laps", 12);
    stagedb_property *properties = ARENA_NEW(memory, stagedb_property, 2);
    properties[0] = (stagedb_property){
        "laps", text_format(memory, "%u", laps), STAGEDB_PROPERTY_NUMBER, {laps}};
    properties[1] = (stagedb_property){
        .name = "music", .text = text_format(memory, "song%u", pick(number, "music", 8))};
    return properties;
}

stage_content numbered_stage(arena *memory, uint32_t number) {
    static const catalog_object objects[] = {{"Floor", NULL, "solid"}, {"Start", "Floor", "spawn"}};
    static const translation description = {"", "Roll to the goal before the time runs out."};
    const char *world = text_format(memory, "world%02u", pick(number, "world", 20));
    const char **author = ARENA_NEW(memory, const char *, 1);
    *author = text_format(memory, "author%u", pick(number, "author", 1000));

    stage_content stage = plain_stage(memory, text_format(memory, "%s/s%u", world, number), "");
    stage.row.world = world;
    stage.row.difficulty = (int32_t)pick(number, "difficulty", 11) - 1;
    stage.row.triangle_count = pick(number, "triangles", 40000);
    stage.row.object_count = COUNT_OF(objects);
    stage.objects = objects;
    stage.details = (stage_details){
        .titles = {numbered_names(memory, number), {&description, 1}},
        .tags = numbered_tags(memory, number),
        .authors = {author, 1},
        .properties = numbered_properties(memory, number),
        .property_count = 2,
    };
    return stage;
}

void fill_catalog(const char *store, uint32_t count) {
    database *db = open_catalog_writer(store);
    database_begin(db);
    for (uint32_t i = 0; i < count; i++) {
        arena memory = {0};
        stage_content stage = numbered_stage(&memory, i);
        stage_put(db, &stage);
        arena_release(&memory);
    }
    commit_or_give_up(db);
    database_close(db);
}
