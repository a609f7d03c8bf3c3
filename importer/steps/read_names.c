/* Levels of detail, and colliders that stand in for other objects. */
#include "importer/steps/steps.h"

#include "importer/convert/naming.h"

typedef struct object_name {
    designed_name designed;
    named_level named;
    uint32_t instance; /* the same for the objects of one collection instance; 0 outside any */
    bool has_coarser;
    bool is_coarse; /* it is a coarser level of detail, or below one */
} object_name;

typedef struct name_reader {
    import_job *job;
    arena *memory;
    scene_object *objects;
    uint32_t count;
    object_name *names;
} name_reader;

static void parse_names(name_reader *work) {
    map instances = {0};
    for (uint32_t i = 0; i < work->count; i++) {
        object_name *name = &work->names[i];
        name->designed = naming_parse(work->memory, work->objects[i].name);
        name->named = naming_level(work->memory, name->designed.own);
        if (*name->designed.instance != '\0') {
            const object_name *sibling = map_get(&instances, name->designed.instance);
            name->instance = sibling != NULL ? sibling->instance : i + 1;
            map_put(work->memory, &instances, name->designed.instance, name);
        }
    }
}

/* A reader knows best. "Rock" serves as level 0 for "Rock_LOD1" unless it is only their group. */
static bool can_be_level(const name_reader *work, uint32_t object) {
    return work->job->notes.items[object].place.anchor != ANCHOR_CONFIG &&
           work->objects[object].detail_level == 0 &&
           (work->names[object].named.is_stated || work->objects[object].mesh != STAGEDB_NONE);
}

typedef struct family_place {
    int anchor;
    uint32_t instance, parent;
} family_place;

/* Levels are siblings, or the children of their finest. */
static family_place place_of_level(const name_reader *work, uint32_t object) {
    const object_name *name = &work->names[object];
    uint32_t parent = work->objects[object].parent;
    if (name->named.level > 0 && parent != STAGEDB_NONE && can_be_level(work, parent) &&
        work->objects[parent].mesh != STAGEDB_NONE &&
        text_equal(work->names[parent].named.family, name->named.family)) {
        parent = work->objects[parent].parent;
    }
    return (family_place){work->job->notes.items[object].place.anchor, name->instance, parent};
}

static bool is_finer(const named_level *a, const named_level *b) {
    return a->level < b->level || (a->level == b->level && a->is_stated && !b->is_stated);
}

static void link_levels(const name_reader *work) {
    map finest = {0};
    family_place *places = ARENA_NEW(work->memory, family_place, work->count);
    for (uint32_t i = 0; i < work->count; i++) {
        places[i] = place_of_level(work, i);
        map_key key = MAP_KEY_NAMED(places[i], work->names[i].named.family);
        const object_name *best = map_get_key(&finest, key);
        if (can_be_level(work, i) &&
            (best == NULL || is_finer(&work->names[i].named, &best->named))) {
            map_put_key(work->memory, &finest, key, &work->names[i]);
        }
    }
    for (uint32_t i = 0; i < work->count; i++) {
        const named_level *named = &work->names[i].named;
        const object_name *best = map_get_key(&finest, MAP_KEY_NAMED(places[i], named->family));
        if (can_be_level(work, i) && best->named.level < named->level) {
            work->objects[i].detail_level = named->level - best->named.level;
            work->objects[i].finest = (uint32_t)(best - work->names);
        }
    }
}

/* In a model a parent comes before its children. */
static void note_relatives(const name_reader *work) {
    for (uint32_t i = 0; i < work->count; i++) {
        const scene_object *object = &work->objects[i];
        work->names[i].is_coarse = object->detail_level > 0;
        if (object->parent != STAGEDB_NONE) {
            work->names[i].is_coarse |= work->names[object->parent].is_coarse;
        }
        if (object->finest != STAGEDB_NONE) {
            work->names[object->finest].has_coarser = true;
        }
    }
}

static map_key key_in_instance(const object_name *beside, const char *name) {
    return MAP_KEY_NAMED(beside->instance, name);
}

typedef ARRAY(uint32_t) stand_in_list;

/* The names that Unreal's colliders stand in for, each to a list of those. "UCX_Rock_01" is for
 * "Rock_01" if there is one, and else the first of several for "Rock". */
static map find_stood_in_for(const name_reader *work) {
    map known = {0}, wanted = {0};
    for (uint32_t i = 0; i < work->count; i++) {
        const object_name *name = &work->names[i];
        map_put_key(work->memory, &known, key_in_instance(name, name->designed.own), NULL);
        if (name->named.is_stated) {
            map_put_key(work->memory, &known, key_in_instance(name, name->named.family), NULL);
        }
    }
    for (uint32_t i = 0; i < work->count; i++) {
        const object_name *name = &work->names[i];
        const char *target = name->designed.own + naming_collider_prefix(name->designed.own);
        if (target != name->designed.own && work->objects[i].mesh != STAGEDB_NONE) {
            bool is_known = map_find_key(&known, key_in_instance(name, target)) != NULL;
            target = is_known ? target : naming_stem(work->memory, target);
            stand_in_list *colliders;
            MAP_CLAIM(work->memory, &wanted, key_in_instance(name, target), &colliders);
            ARRAY_PUSH(work->memory, colliders, i);
        }
    }
    return wanted;
}

/* A finest level also goes by the name of its family, and of the group that holds its levels. */
static stand_in_list *stand_ins_of(const name_reader *work, const map *wanted, uint32_t object) {
    const object_name *name = &work->names[object];
    uint32_t parent = work->objects[object].parent;
    bool is_in_group = name->has_coarser && parent != STAGEDB_NONE &&
                       work->objects[parent].mesh == STAGEDB_NONE &&
                       (!name->named.is_stated || *name->named.family == '\0');
    stand_in_list *found = map_get_key(wanted, key_in_instance(name, name->designed.own));
    if (found == NULL) {
        found = map_get_key(wanted, key_in_instance(name, name->named.family));
    }
    if (found == NULL && is_in_group) {
        found = map_get_key(wanted, key_in_instance(name, work->names[parent].designed.own));
    }
    return found;
}

/* Of several objects that go by one name, the first that is no coarser level gets them. */
static void note_principal(const name_reader *work, stand_in_list *colliders, uint32_t object) {
    for (; colliders->count > 0 && !work->names[object].is_coarse; colliders->count--) {
        object_notes *notes = &work->job->notes.items[colliders->items[colliders->count - 1]];
        notes->stands_in = true;
        notes->principal = object;
    }
}

object_options *read_names(import_job *job, arena *memory) {
    uint32_t count = (uint32_t)job->scene.objects.count;
    name_reader work = {job, memory, job->scene.objects.items, count,
                        ARENA_NEW(memory, object_name, count)};
    parse_names(&work);
    link_levels(&work);
    map wanted = find_stood_in_for(&work);
    note_relatives(&work);
    object_options *options = ARENA_NEW(memory, object_options, count);
    for (uint32_t i = 0; i < count; i++) {
        bool has_mesh = work.objects[i].mesh != STAGEDB_NONE;
        if (!work.names[i].is_coarse) {
            options[i] = naming_options(memory, work.names[i].designed.own, has_mesh);
        }
        stand_in_list *colliders = has_mesh ? stand_ins_of(&work, &wanted, i) : NULL;
        if (colliders != NULL) {
            note_principal(&work, colliders, i);
            job->notes.items[i].has_stand_ins = true;
            options[i].collider = (config_integer){0};
        }
    }
    return options;
}
