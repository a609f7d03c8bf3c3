/* Turns the objects' triggers into the stage's one table of actions, with every name looked up. */
#include "importer/steps/steps.h"

#include "config/syntax/glob.h"

typedef ARRAY(uint32_t) index_list;

typedef struct table_maker {
    import_job *job;
    arena scratch;
    map found;             /* a name or a glob, to the index_list of its objects */
    text_list names;       /* of all the objects */
    index_list *stand_ins; /* for each object, the colliders that stand in for it */
    uint32_t self;         /* what that word means in the trigger in hand */
    const bool *has_keys;
    const uint64_t *sizes; /* of each object's tree */
    uint64_t reach;        /* as BLOB_MOST_REACH counts it */
    uint64_t comparisons;
    bool is_full;
} table_maker;

/* Each glob is tried on every name. */
#define MOST_COMPARISONS 100000000

static void index_objects(table_maker *maker) {
    const scene *stage = &maker->job->scene;
    uint64_t *sizes = ARENA_NEW(&maker->scratch, uint64_t, stage->objects.count);
    maker->stand_ins = ARENA_NEW(&maker->scratch, index_list, stage->objects.count);
    for (uint32_t i = 0; i < stage->objects.count; i++) {
        const object_notes *notes = &maker->job->notes.items[i];
        if (notes->stands_in) {
            ARRAY_PUSH(&maker->scratch, &maker->stand_ins[notes->principal], i);
        }
        const char *name = stage->objects.items[i].name;
        index_list *namesakes;
        MAP_CLAIM(&maker->scratch, &maker->found, MAP_KEY_TEXT(name), &namesakes);
        ARRAY_PUSH(&maker->scratch, namesakes, i);
        ARRAY_PUSH(&maker->scratch, &maker->names, name);
    }
    for (size_t i = stage->objects.count; i-- > 0;) {
        const scene_object *object = &stage->objects.items[i];
        sizes[i] += 1 + object->parts.count;
        if (object->parent != STAGEDB_NONE) {
            sizes[object->parent] += sizes[i];
        }
    }
    maker->sizes = sizes;
    maker->has_keys = find_keys_below(stage, &maker->scratch);
}

static void keep_within(table_maker *maker, import_place place, uint64_t amount, uint64_t limit,
                        const char *what) {
    if (amount > limit && !maker->is_full) {
        maker->is_full = true;
        import_report(maker->job, CODE_TOO_MANY_ACTIONS, place,
                      "the actions are past the limit of %llu %s; name fewer objects in them",
                      (unsigned long long)limit, what);
    }
}

/* Coarser levels of detail are left out, as they are of everything that a ball feels. */
static index_list *match_glob(table_maker *maker, const char *pattern) {
    index_list *matches = ARENA_NEW(&maker->scratch, index_list, 1);
    text_list patterns = {0};
    ARRAY_PUSH(&maker->scratch, &patterns, pattern);
    glob_set globs = glob_set_create(&maker->scratch, patterns);
    glob_indexes fits = {0};
    for (uint32_t i = 0; i < maker->names.count; i++) {
        glob_set_match_name(&maker->scratch, &globs, maker->names.items[i], &fits);
        if (fits.count > 0 && maker->job->scene.objects.items[i].detail_level == 0) {
            ARRAY_PUSH(&maker->scratch, matches, i);
        }
    }
    maker->comparisons += maker->names.count;
    map_put(&maker->scratch, &maker->found, pattern, matches);
    return matches;
}

/* Empty, having reported it, if there are none. */
static index_list find_targets(table_maker *maker, const stagedb_action *row,
                               const config_text *name) {
    import_job *job = maker->job;
    import_place place = place_of_option(job, row->object, name->origin);
    const index_list *targets = map_get(&maker->found, name->value);
    if (targets == NULL && text_equal(name->value, "self")) {
        return (index_list){.items = &maker->self, .count = 1};
    }
    if (targets == NULL && glob_has_wildcards(name->value)) {
        targets = match_glob(maker, name->value);
        keep_within(maker, place, maker->comparisons, MOST_COMPARISONS, "names tried by globs");
    }
    if (targets != NULL && targets->count > 0) {
        return *targets;
    }
    if (job->problem_counts[CODE_UNKNOWN_TARGET] < MOST_PROBLEMS_IN_A_FILE) {
        import_report(
            job, CODE_UNKNOWN_TARGET, place, "there is no object called '%s' for `%s`%s%s",
            name->value, stagedb_action_name(row->kind),
            name->origin.position.line > 0
                ? ""
                : text_format(job->memory, " in '%s'", maker->names.items[row->object]),
            text_did_you_mean(job->memory, name->value, maker->names.items, maker->names.count));
    }
    return (index_list){0};
}

static void add_row(table_maker *maker, stagedb_action row, config_origin origin) {
    import_job *job = maker->job;
    import_place place = place_of_option(job, row.object, origin);
    ARRAY_PUSH(job->memory, &job->scene.actions, row);
    maker->reach += action_changes_stage(row.kind) ? maker->sizes[row.target] : 0;
    keep_within(maker, place, job->scene.actions.count, BLOB_MOST_ACTIONS, "rows");
    keep_within(maker, place, maker->reach, BLOB_MOST_REACH, "objects that they act on");
}

static bool has_fragments(const scene_object *object) {
    return object->parts.count > 0 && object->parts.items[0].is_fragment;
}

/* A glob meets still objects by chance, so it is enough that one of its targets moves. */
static void add_for_targets(table_maker *maker, stagedb_action row, const config_text *name) {
    import_job *job = maker->job;
    import_place place = place_of_option(job, row.object, name->origin);
    index_list targets = find_targets(maker, &row, name);
    size_t count_before = job->scene.actions.count;
    for (size_t i = 0; i < targets.count && !maker->is_full; i++) {
        row.target = targets.items[i];
        const scene_object *target = &job->scene.objects.items[row.target];
        if (!action_is_for_clock(row.kind) || maker->has_keys[row.target]) {
            add_row(maker, row, name->origin);
        }
        const index_list *stand_ins = &maker->stand_ins[row.target];
        for (size_t j = 0; j < stand_ins->count && !action_is_for_clock(row.kind); j++) {
            stagedb_action likewise = row;
            likewise.target = stand_ins->items[j];
            add_row(maker, likewise, name->origin);
        }
        if (row.kind == STAGEDB_ACTION_BREAK && !has_fragments(target)) {
            import_report(job, CODE_NO_EFFECT, place,
                          "'%s' has no pieces to break into, so it only vanishes; give it a "
                          "`fracture`, or use `disable`",
                          target->name);
        }
    }
    if (targets.count > 0 && job->scene.actions.count == count_before && !maker->is_full) {
        import_report(job, CODE_NO_EFFECT, place, "'%s' has no animation to %s",
                      maker->names.items[targets.items[0]], stagedb_action_name(row.kind));
    }
}

static void add_teleport(table_maker *maker, stagedb_action row, const config_text *name) {
    index_list targets = find_targets(maker, &row, name);
    if (targets.count > 1) {
        import_report(maker->job, CODE_UNKNOWN_TARGET,
                      place_of_option(maker->job, row.object, name->origin),
                      "'%s' stands for %zu objects, and `teleport` needs one; give that a name of "
                      "its own",
                      name->value, targets.count);
    } else if (targets.count == 1) {
        row.target = targets.items[0];
        add_row(maker, row, name->origin);
    }
}

static stagedb_action of_kind(stagedb_action row, stagedb_action_kind kind, double amount) {
    row.kind = kind;
    row.amount = amount + 0.0; /* which turns -0 into 0 */
    return row;
}

static void add_action(table_maker *maker, stagedb_action row, const action_settings *action) {
    const config_texts *targets[] = {&action->play,   &action->pause,   &action->reverse,
                                     &action->enable, &action->disable, &action->shatter};
    row.delay = action->after.value + 0.0;
    for (stagedb_action_kind kind = 0; kind < COUNT_OF(targets); kind++) {
        for (size_t i = 0; i < targets[kind]->list.count && !maker->is_full; i++) {
            add_for_targets(maker, of_kind(row, kind, 0), &targets[kind]->list.items[i]);
        }
    }
    if (action->teleport.origin.given) {
        add_teleport(maker, of_kind(row, STAGEDB_ACTION_TELEPORT, 0), &action->teleport);
    }
    if (action->impulse.origin.given) {
        stagedb_action impulse = of_kind(row, STAGEDB_ACTION_IMPULSE, 0);
        impulse.vector = triple_round(option_vector_of(maker->job, &action->impulse));
        add_row(maker, impulse, action->origin);
    }
    if (action->add_score.origin.given) {
        add_row(maker, of_kind(row, STAGEDB_ACTION_ADD_SCORE, (double)action->add_score.value),
                action->origin);
    }
    if (action->add_time.origin.given) {
        add_row(maker, of_kind(row, STAGEDB_ACTION_ADD_TIME, action->add_time.value),
                action->origin);
    }
    if (action->signal.origin.given) {
        row.signal = action->signal.value;
        add_row(maker, of_kind(row, STAGEDB_ACTION_SIGNAL, 0), action->origin);
    }
}

/* Why no ball can set a trigger off, as the end of a sentence, or NULL. */
static const char *trigger_fault(const scene_object *object, stagedb_trigger trigger) {
    bool is_collectable = object->role == STAGEDB_ROLE_COLLECTABLE;
    if (trigger == STAGEDB_ON_COLLECT && !is_collectable) {
        return "it is no collectable; give it `role: collectable`";
    }
    if (trigger != STAGEDB_ON_COLLECT && is_collectable) {
        return "it is a collectable; use `on_collect`";
    }
    if (trigger == STAGEDB_ON_HIT && role_is_sensor(object->role)) {
        return "a ball passes through it; use `on_enter`";
    }
    if (trigger != STAGEDB_ON_HIT && !role_is_sensor(object->role)) {
        return "it is no sensor; give it `role: sensor`, or use `on_hit`";
    }
    return object->collision_mesh == STAGEDB_NONE ? "it has no collider" : NULL;
}

/* What a ball is spared because its run is over by then, or has no limit to add to. */
static void check_effects(import_job *job, const stagedb_action *row,
                          const action_settings *action) {
    const scene_object *object = &job->scene.objects.items[row->object];
    import_place place = place_of_option(job, row->object, action->origin);
    bool ends_run = object->role == STAGEDB_ROLE_GOAL || object->role == STAGEDB_ROLE_FALLOUT;
    if (ends_run && (action->teleport.origin.given || action->impulse.origin.given)) {
        import_report(job, CODE_NO_EFFECT, place,
                      "'%s' ends the run, so it cannot move the ball; give it `role: sensor`",
                      object->name);
    }
    if (action->add_time.origin.given && job->scene.time_limit == 0) {
        import_report(job, CODE_NO_EFFECT, place,
                      "'%s' adds time, but the stage has no `time_limit` to add it to",
                      object->name);
    }
}

static void add_trigger(table_maker *maker, uint32_t index, stagedb_trigger trigger,
                        const action_list *actions) {
    import_job *job = maker->job;
    const scene_object *object = &job->scene.objects.items[index];
    if (maker->sizes == NULL) {
        index_objects(maker);
    }
    const object_notes *notes = &job->notes.items[index];
    maker->self = notes->stands_in ? notes->principal : index;
    if (trigger == STAGEDB_ON_HIT && maker->stand_ins[index].count > 0 &&
        object->collision_mesh == STAGEDB_NONE) {
        return; /* they have it */
    }
    size_t count_before = job->scene.actions.count;
    stagedb_action row = {index, trigger, .target = STAGEDB_NONE, .signal = ""};
    for (size_t i = 0; i < actions->list.count && !maker->is_full; i++) {
        add_action(maker, row, &actions->list.items[i]);
        check_effects(job, &row, &actions->list.items[i]);
    }
    const char *fault = trigger_fault(object, trigger);
    if (fault != NULL) {
        job->scene.actions.count = count_before;
        import_report(job, CODE_NO_EFFECT, place_of_option(job, index, actions->origin),
                      "'%s' has an `%s` that never runs, since %s", object->name,
                      stagedb_trigger_name(trigger), fault);
    }
}

void add_actions(import_job *job) {
    table_maker maker = {.job = job};
    for (uint32_t i = 0; i < job->scene.objects.count && !maker.is_full; i++) {
        const object_options *options = &job->notes.items[i].options;
        const action_list *triggers[] = {&options->on_enter, &options->on_leave,
                                         &options->on_collect, &options->on_hit};
        for (stagedb_trigger trigger = 0; trigger < COUNT_OF(triggers); trigger++) {
            if (triggers[trigger]->list.count > 0 &&
                job->scene.objects.items[i].detail_level == 0) {
                add_trigger(&maker, i, trigger, triggers[trigger]);
            }
        }
    }
    arena_release(&maker.scratch);
}
