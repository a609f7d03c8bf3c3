/* Puts objects and materials in an order that does not depend on the exporter's whim. */
#include "importer/steps/steps.h"

#include <stdlib.h>
#include <string.h>

typedef struct sorted_name {
    const char *name;
    uint32_t index;
} sorted_name;

static int compare_names(const void *first, const void *second) {
    const sorted_name *a = first;
    const sorted_name *b = second;
    int order = strcmp(a->name, b->name);
    return order != 0 ? order : (a->index > b->index) - (a->index < b->index);
}

/* The objects' present indexes, depth first, with siblings by name. */
static uint32_t *walk_tree(const scene *stage, arena *memory) {
    uint32_t count = (uint32_t)stage->objects.count;
    sorted_name *names = ARENA_NEW(memory, sorted_name, count);
    for (uint32_t i = 0; i < count; i++) {
        names[i] = (sorted_name){stage->objects.items[i].name, i};
    }
    qsort(names, count, sizeof *names, compare_names);

    /* Each list of children runs from the last name to the first, as the stack below wants them. */
    uint32_t *last_child = ARENA_NEW(memory, uint32_t, count + 1);
    uint32_t *previous_sibling = ARENA_NEW(memory, uint32_t, count);
    memset(last_child, 0xff, (count + 1) * sizeof *last_child);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t parent = stage->objects.items[names[i].index].parent;
        uint32_t *last = &last_child[parent == STAGEDB_NONE ? count : parent];
        previous_sibling[names[i].index] = *last;
        *last = names[i].index;
    }
    uint32_t *order = ARENA_NEW(memory, uint32_t, count);
    uint32_t *stack = ARENA_NEW(memory, uint32_t, count);
    for (uint32_t done = 0, height = 0, parent = count; done < count; done++) {
        for (uint32_t i = last_child[parent]; i != STAGEDB_NONE; i = previous_sibling[i]) {
            stack[height++] = i;
        }
        parent = order[done] = stack[--height];
    }
    return order;
}

/* Moves item order[i] to place i, and gives the new place of each. */
static const uint32_t *rearrange(arena *memory, void *items, size_t count, size_t item_size,
                                 const uint32_t *order) {
    const char *before = arena_copy(memory, items, count * item_size);
    uint32_t *places = ARENA_NEW(memory, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        memcpy((char *)items + i * item_size, before + order[i] * item_size, item_size);
        places[order[i]] = i;
    }
    return places;
}

static void renumber(uint32_t *index, const uint32_t *places) {
    *index = *index != STAGEDB_NONE ? places[*index] : STAGEDB_NONE;
}

static void order_materials(import_job *job, arena *memory) {
    scene *stage = &job->scene;
    size_t count = stage->materials.count;
    sorted_name *names = ARENA_NEW(memory, sorted_name, count);
    uint32_t *order = ARENA_NEW(memory, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        names[i] = (sorted_name){stage->materials.items[i].name, i};
    }
    qsort(names, count, sizeof *names, compare_names);
    for (size_t i = 0; i < count; i++) {
        order[i] = names[i].index;
    }
    rearrange(memory, job->surfaces.items, count, sizeof(object_options), order);
    const uint32_t *places =
        rearrange(memory, stage->materials.items, count, sizeof(stagedb_material), order);
    for (size_t i = 0; i < stage->meshes.count; i++) {
        scene_mesh *mesh = &stage->meshes.items[i];
        for (uint32_t triangle = 0; mesh->materials && triangle < mesh->triangle_count;
             triangle++) {
            renumber(&mesh->materials[triangle], places);
        }
    }
}

void order_objects(import_job *job) {
    scene *stage = &job->scene;
    size_t count = stage->objects.count;
    arena scratch = {0};
    const uint32_t *order = walk_tree(stage, &scratch);
    rearrange(&scratch, job->notes.items, count, sizeof(object_notes), order);
    const uint32_t *places =
        rearrange(&scratch, stage->objects.items, count, sizeof(scene_object), order);
    for (size_t i = 0; i < count; i++) {
        renumber(&stage->objects.items[i].parent, places);
        renumber(&stage->objects.items[i].finest, places);
        renumber(&job->notes.items[i].principal, places);
    }
    order_materials(job, &scratch);
    arena_release(&scratch);
}
