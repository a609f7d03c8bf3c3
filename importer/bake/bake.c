/* Bakes each object that asks for it: first its slice, then its holes, then its fracture and its
 * convex collider. Instances with the same mesh and options share the work and the result. */
#include "importer/bake/bake.h"

#include <string.h>

#include "base/transform.h"
#include "importer/bake/convex/convex.h"
#include "importer/bake/workpiece.h"

typedef struct baked {
    uint32_t mesh; /* STAGEDB_NONE where the object keeps its own */
    uint32_t collision_mesh;
    ARRAY(scene_part) parts;
} baked;

typedef struct bakery {
    import_job *job;
    arena memory;
    map results;                 /* by order_key */
    uint64_t objects, triangles; /* of the stage, with the pieces so far of every instance */
    bool is_full;                /* one of those is past its limit, which has been reported */
} bakery;

/* What is baked, apart from the object's options. */
typedef struct order {
    uint32_t object;
    uint32_t mesh;
    stagedb_collider_kind collider;
    double tolerance; /* in metres of the object's own space, for convex parts */
} order;

/* The first option that needs a closed mesh: what it does, and its origin. NULL if there is none.
 */
static const char *find_cut(const object_options *options, stagedb_collider_kind collider,
                            config_origin *origin) {
    const struct {
        bool is_asked;
        config_origin origin;
        const char *purpose;
    } cuts[] = {
        {options->slice.origin.given, options->slice.origin, "sliced"},
        {options->holes.list.count > 0, options->holes.origin, "given holes"},
        {options->fracture.origin.given, options->fracture.origin, "fractured"},
        {collider == STAGEDB_COLLIDER_CONVEX_PARTS, options->collider.origin,
         "split into convex parts"},
    };
    for (size_t i = 0; i < COUNT_OF(cuts); i++) {
        if (cuts[i].is_asked) {
            *origin = cuts[i].origin;
            return cuts[i].purpose;
        }
    }
    return NULL;
}

static void add_pieces(workpiece *work, const solid_list *pieces, bool are_fragments,
                       baked *result) {
    for (size_t i = 0; i < pieces->count; i++) {
        scene_part part = workpiece_add_piece(work, &pieces->items[i]);
        part.is_fragment = are_fragments;
        ARRAY_PUSH(work->job->memory, &result->parts, part);
    }
}

static solid_list find_convex_parts(workpiece *work, double tolerance) {
    const object_options *options = work->options;
    size_t limit = (size_t)CONFIG_OR(options->max_parts, DEFAULT_CONVEX_PARTS);
    decomposition found = decompose(&work->memory, &work->pieces, tolerance * work->metre, limit);
    /* Whoever sets a limit and no tolerance asks for the best within that limit. */
    bool wants_tolerance =
        options->parts_tolerance.origin.given || !options->max_parts.origin.given;
    if (!found.meets_tolerance && wants_tolerance) {
        import_report(work->job, CODE_PARTS_LIMIT, workpiece_place(work, options->collider.origin),
                      "'%s' needs more convex parts than its limit of %zu to stay within %g metres "
                      "of its mesh; raise 'max_parts' or 'parts_tolerance'",
                      work->name, limit,
                      CONFIG_OR(options->parts_tolerance, DEFAULT_PARTS_TOLERANCE));
    }
    return found.hulls;
}

/* The hulls are also the object's parts, unless it has pieces for that. */
static void add_convex_collider(workpiece *work, const order *task, baked *result) {
    solid_list hulls = {0};
    if (task->collider == STAGEDB_COLLIDER_CONVEX) {
        ARRAY_PUSH(&work->memory, &hulls, workpiece_hull(work));
    } else {
        hulls = find_convex_parts(work, task->tolerance);
    }
    result->collision_mesh = workpiece_add_hulls(work, hulls.items, hulls.count);
    if (result->parts.count == 0) {
        for (size_t i = 0; i < hulls.count; i++) {
            ARRAY_PUSH(work->job->memory, &result->parts,
                       workpiece_add_convex_part(work, &hulls.items[i]));
        }
    }
}

static void add_results(workpiece *work, const order *task, baked *result) {
    const object_options *options = work->options;
    bool is_convex = task->collider == STAGEDB_COLLIDER_CONVEX;
    bool has_convex_parts = task->collider == STAGEDB_COLLIDER_CONVEX_PARTS;
    if (work->is_cut) {
        result->mesh = workpiece_add_mesh(work, work->pieces.items, work->pieces.count);
    }
    if (options->fracture.origin.given) {
        solid_list cells = workpiece_fracture(work);
        add_pieces(work, &cells, true, result);
    } else if (work->is_cut && !has_convex_parts && (!is_convex || work->pieces.count > 1)) {
        add_pieces(work, &work->pieces, work->pieces.count > 1, result);
    }
    if (work->is_too_large) {
        return;
    }
    if (is_convex || has_convex_parts) {
        add_convex_collider(work, task, result);
    } else if (task->collider == STAGEDB_COLLIDER_MESH) {
        result->collision_mesh = result->mesh;
    }
}

static baked bake(bakery *shop, const order *task) {
    baked result = {.mesh = STAGEDB_NONE, .collision_mesh = STAGEDB_NONE};
    workpiece work =
        workpiece_start(shop->job, task->object, task->mesh, shop->job->request->limits.triangles);
    config_origin origin;
    const char *purpose = find_cut(work.options, task->collider, &origin);
    if (purpose == NULL || (workpiece_close(&work, origin, purpose) && workpiece_slice(&work) &&
                            workpiece_punch(&work))) {
        add_results(&work, task, &result);
    }
    shop->is_full |= work.is_too_large;
    workpiece_release(&work);
    return result;
}

static void add_vector(arena *memory, buffer *key, const config_vector *vector) {
    buffer_append(memory, key, vector->value, sizeof vector->value);
}

static void add_material(arena *memory, buffer *key, config_text name) {
    const char *text = CONFIG_OR(name, "");
    buffer_append(memory, key, text, strlen(text) + 1);
}

/* Equal for two objects if their results would be. */
static map_key order_key(arena *memory, const order *task, const object_options *options) {
    const int64_t numbers[] = {task->mesh,
                               task->collider,
                               options->max_parts.value,
                               options->slice.keep.value,
                               options->fracture.pieces.value,
                               options->fracture.seed.value};
    buffer key = {0};
    buffer_append(memory, &key, numbers, sizeof numbers);
    buffer_append(memory, &key, &task->tolerance, sizeof task->tolerance);
    add_vector(memory, &key, &options->slice.point);
    add_vector(memory, &key, &options->slice.normal);
    add_material(memory, &key, options->slice.cap_material);
    add_material(memory, &key, options->fracture.cap_material);
    for (size_t i = 0; i < options->holes.list.count; i++) {
        const hole_settings *hole = &options->holes.list.items[i];
        buffer_append(memory, &key, &hole->outline.list.count, sizeof hole->outline.list.count);
        for (size_t corner = 0; corner < hole->outline.list.count; corner++) {
            add_vector(memory, &key, &hole->outline.list.items[corner]);
        }
        add_vector(memory, &key, &hole->direction);
        add_material(memory, &key, hole->cap_material);
    }
    return (map_key){.bytes = key.bytes, .size = key.size};
}

/* The scale is rounded to 8 bits, so that instances that are only turned have the same. */
static double local_tolerance(const object_options *options, const stagedb_transform *world) {
    float scale = 0;
    for (int axis = 0; axis < 3; axis++) {
        scale = float_max(scale, vec3_length(transform_column(world, axis)));
    }
    int exponent = 0;
    double digits = round(256 * frexp(scale > 0 && isfinite(scale) ? scale : 1.0, &exponent));
    return CONFIG_OR(options->parts_tolerance, DEFAULT_PARTS_TOLERANCE) /
           ldexp(digits / 256, exponent);
}

static void apply_result(scene_object *object, const baked *result) {
    if (result->mesh != STAGEDB_NONE && object->mesh != STAGEDB_NONE) {
        object->mesh = result->mesh;
    }
    if (result->collision_mesh != STAGEDB_NONE) {
        object->collision_mesh = result->collision_mesh;
    }
    object->parts.items = result->parts.items;
    object->parts.count = object->parts.capacity = result->parts.count;
}

static uint64_t triangles_in(const scene *stage, uint32_t mesh) {
    return mesh != STAGEDB_NONE ? stage->meshes.items[mesh].triangle_count : 0;
}

/* An object's only part is the object itself. */
static void count_parts(bakery *shop, const scene_object *object) {
    for (size_t i = 0; object->parts.count > 1 && i < object->parts.count; i++) {
        shop->objects++;
        shop->triangles += triangles_in(&shop->job->scene, object->parts.items[i].mesh);
    }
}

static void check_room(bakery *shop, uint32_t object, uint64_t objects, uint64_t triangles) {
    const import_limits *limits = &shop->job->request->limits;
    if (!shop->is_full && objects > limits->objects) {
        shop->is_full = !report_pieces_past_limit(shop->job, object, limits->objects, "objects");
    }
    if (!shop->is_full && triangles > limits->triangles) {
        shop->is_full =
            !report_pieces_past_limit(shop->job, object, limits->triangles, "triangles");
    }
}

/* Counts the stage as it stands, and refuses it at once if what it asks for cannot fit. */
static void take_stock(bakery *shop) {
    const uint64_t fewest_triangles = 4; /* of a piece */
    import_job *job = shop->job;
    const import_limits *limits = &job->request->limits;
    shop->objects = job->scene.objects.count;
    for (size_t i = 0; i < job->scene.objects.count; i++) {
        shop->triangles += triangles_in(&job->scene, job->scene.objects.items[i].mesh);
    }
    shop->is_full =
        !import_within_limit(job, place_of_stage(job), shop->objects, limits->objects, "objects") ||
        !import_within_limit(job, place_of_stage(job), shop->triangles, limits->triangles,
                             "triangles");
    uint64_t pieces = 0;
    for (uint32_t i = 0; i < job->scene.objects.count; i++) {
        if (job->scene.objects.items[i].mesh != STAGEDB_NONE) {
            pieces += (uint64_t)job->notes.items[i].options.fracture.pieces.value;
        }
        check_room(shop, i, shop->objects + pieces, shop->triangles + fewest_triangles * pieces);
    }
}

static void bake_object(bakery *shop, uint32_t index, const stagedb_transform *world) {
    import_job *job = shop->job;
    scene_object *object = &job->scene.objects.items[index];
    const object_options *options = &job->notes.items[index].options;
    order task = {index, object->mesh, object->collider, 0};
    task.mesh = task.mesh != STAGEDB_NONE ? task.mesh : object->collision_mesh;
    config_origin origin;
    const char *purpose = find_cut(options, task.collider, &origin);
    bool has_mesh =
        task.mesh != STAGEDB_NONE && job->scene.meshes.items[task.mesh].triangle_count > 0;
    if (!has_mesh && purpose != NULL) {
        import_report(job, CODE_CUT_MISSES, place_of_option(job, index, origin),
                      "'%s' has no mesh, so it cannot be %s; name the object that has the mesh",
                      object->name, purpose);
    }
    if (!has_mesh || (purpose == NULL && task.collider != STAGEDB_COLLIDER_CONVEX)) {
        return;
    }
    if (task.collider == STAGEDB_COLLIDER_CONVEX_PARTS) {
        task.tolerance = local_tolerance(options, world);
    }
    arena scratch = {0};
    map_key key = order_key(&scratch, &task, options);
    baked *result;
    if (MAP_CLAIM(&shop->memory, &shop->results, key, &result)) {
        *result = bake(shop, &task);
    }
    arena_release(&scratch);
    shop->triangles -= triangles_in(&job->scene, object->mesh);
    apply_result(object, result);
    shop->triangles += triangles_in(&job->scene, object->mesh);
    count_parts(shop, object);
    check_room(shop, index, shop->objects, shop->triangles);
}

void bake_objects(import_job *job) {
    bakery shop = {.job = job};
    take_stock(&shop);
    const stagedb_transform *worlds = import_world_transforms(job, &shop.memory);
    for (uint32_t i = 0; i < job->scene.objects.count && !shop.is_full; i++) {
        bake_object(&shop, i, &worlds[i]);
    }
    arena_release(&shop.memory);
}
