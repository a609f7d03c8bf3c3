/* Choosing a stage, and hot reload. */
#include "menu.h"

#include <stdio.h>
#include <string.h>

const stagedb_entry *menu_chosen(const menu *list) {
    return stagedb_list_entry(list->stages, list->choice);
}

static void open_choice(menu *list) {
    const stagedb_entry *entry = menu_chosen(list);
    stagedb_error error;
    if (entry == NULL) {
        game_close(&list->run);
    } else if (game_open(&list->run, list->catalog, entry->id, &error)) {
        printf("opened %s\n", entry->id);
    } else {
        fprintf(stderr, "%s: %s\n", entry->id, error.message);
        game_close(&list->run);
    }
}

void menu_move(menu *list, int by) {
    size_t count = stagedb_list_count(list->stages);
    list->choice = count > 0 ? (list->choice + count + (size_t)by) % count : 0;
    open_choice(list);
}

/* The first, if that stage has gone. */
static size_t find_again(const stagedb_list *stages, const stagedb_entry *old) {
    for (size_t i = 0; old != NULL && i < stagedb_list_count(stages); i++) {
        if (strcmp(stagedb_list_entry(stages, i)->id, old->id) == 0) {
            return i;
        }
    }
    return 0;
}

/* A blob is named by its content, so a new title or another stage's change disturbs no run. */
static void take_stages(menu *list, stagedb_list *stages) {
    const stagedb_entry *old = menu_chosen(list);
    list->choice = find_again(stages, old);
    const stagedb_entry *current = stagedb_list_entry(stages, list->choice);
    bool is_same = old != NULL && current != NULL && strcmp(old->blob, current->blob) == 0;
    stagedb_list_destroy(list->stages);
    list->stages = stages;
    if (!is_same) {
        open_choice(list);
    }
}

/* The cursor moves only on success, so a failure is tried again in the next frame. */
void menu_follow_catalog(menu *list) {
    stagedb_query easiest_first = STAGEDB_QUERY_INIT;
    easiest_first.sort = STAGEDB_SORT_DIFFICULTY;
    stagedb_cursor seen = list->seen;
    stagedb_list *changes = NULL, *stages = NULL;
    if (stagedb_catalog_poll(list->catalog, &seen, &changes, NULL) != STAGEDB_OK) {
        return;
    }
    if (changes == NULL) {
        list->seen = seen;
    } else if (stagedb_catalog_select(list->catalog, &easiest_first, &stages, NULL) == STAGEDB_OK) {
        list->seen = seen;
        take_stages(list, stages);
    }
    stagedb_list_destroy(changes);
}

void menu_close(menu *list) {
    game_close(&list->run);
    stagedb_list_destroy(list->stages);
    stagedb_catalog_close(list->catalog);
}
