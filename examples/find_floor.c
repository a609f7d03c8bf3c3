/* Lists the downhill stages of a store, opens the easiest, and finds the floor below its spawn.
 *
 *     find_floor STORE */
#include <stdio.h>

#include <stagedb/catalog.h>
#include <stagedb/collision.h>
#include <stagedb/pose.h>

static stagedb_status select_stages(stagedb_catalog *catalog, stagedb_list **stages,
                                    stagedb_error *error) {
    const char *tags[] = {"downhill"};
    stagedb_query query = STAGEDB_QUERY_INIT;
    query.tags = tags;
    query.tag_count = 1;
    query.sort = STAGEDB_SORT_DIFFICULTY;
    return stagedb_catalog_select(catalog, &query, stages, error);
}

static void print_floor(const stagedb_stage *stage, const stagedb_pose *pose) {
    uint32_t spawn = stagedb_stage_find_role(stage, STAGEDB_ROLE_SPAWN, 0);
    if (spawn == STAGEDB_NONE) {
        puts("It has no spawn.");
        return;
    }
    const stagedb_transform *place = stagedb_pose_world(pose, spawn);
    stagedb_vec3 origin = {place->rows[0][3], place->rows[1][3], place->rows[2][3]};
    stagedb_vec3 down = {0, 0, -1}; /* in the frames of Unreal and Blender */

    stagedb_hit hit;
    if (stagedb_cast_ray(pose, origin, down, NULL, &hit)) {
        printf("Its spawn is %.2f above %s.\n", hit.distance,
               stagedb_stage_object(stage, hit.object)->name);
    } else {
        puts("There is nothing below its spawn.");
    }
}

static stagedb_status visit_stage(stagedb_catalog *catalog, const char *id, stagedb_error *error) {
    stagedb_stage *stage = NULL;
    stagedb_pose *pose = NULL;
    stagedb_status status = stagedb_catalog_open_stage(catalog, id, NULL, &stage, error);
    if (status == STAGEDB_OK) {
        status = stagedb_pose_create(stage, NULL, &pose, error);
    }
    if (status == STAGEDB_OK) {
        printf("Opened %s. ", id);
        stagedb_pose_set_time(pose, 0);
        print_floor(stage, pose);
    }
    stagedb_pose_destroy(pose);
    stagedb_stage_close(stage);
    return status;
}

static stagedb_status visit_easiest(stagedb_catalog *catalog, stagedb_error *error) {
    stagedb_list *stages = NULL;
    stagedb_status status = select_stages(catalog, &stages, error);
    for (size_t i = 0; i < stagedb_list_count(stages); i++) {
        const stagedb_entry *entry = stagedb_list_entry(stages, i);
        printf("%s (difficulty %d)\n", entry->name, (int)entry->difficulty);
    }
    if (stagedb_list_count(stages) > 0) {
        status = visit_stage(catalog, stagedb_list_entry(stages, 0)->id, error);
    }
    stagedb_list_destroy(stages);
    return status;
}

int main(int count, char **words) {
    if (count != 2) {
        fputs("usage: find_floor STORE\n", stderr);
        return 2;
    }
    stagedb_error error;
    stagedb_catalog *catalog = NULL;
    stagedb_status status = stagedb_catalog_open(words[1], NULL, &catalog, &error);
    if (status == STAGEDB_OK) {
        status = visit_easiest(catalog, &error);
    }
    if (status != STAGEDB_OK) {
        fprintf(stderr, "%s: %s\n", error.file, error.message);
    }
    stagedb_catalog_close(catalog);
    return status == STAGEDB_OK ? 0 : 1;
}
