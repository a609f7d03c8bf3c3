/* A level-select menu with hot reload, for a terminal.
 *
 *     level_select STORE [LANGUAGE]
 *
 * Type a number to play that stage, + or - to turn the page, and anything else to search. With
 * `stagedb watch` running, save a stage: the menu follows, and so does the stage being played. */
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <stagedb/catalog.h>

enum {
    PAGE_SIZE = 5,
    FRAME_MS = 16,
    TEXT_SIZE = 1100,
};

typedef struct game {
    stagedb_catalog *catalog;
    stagedb_cursor seen;
    stagedb_error error;

    const char *language;
    char search[TEXT_SIZE];
    size_t page, page_count;
    stagedb_list *menu;

    char playing[TEXT_SIZE]; /* a stage's id, or "" */
    stagedb_stage *stage;
} game;

static bool succeeded(const game *self, stagedb_status status) {
    if (status != STAGEDB_OK) {
        fprintf(stderr, "%s: %s\n", self->error.file, self->error.message);
    }
    return status == STAGEDB_OK;
}

static void show_tags(game *self, const stagedb_query *query) {
    stagedb_list *tags = NULL;
    succeeded(self,
              stagedb_catalog_facets(self->catalog, STAGEDB_FACET_TAG, query, &tags, &self->error));
    for (size_t i = 0; i < stagedb_list_count(tags); i++) {
        const stagedb_facet *tag = stagedb_list_facet(tags, i);
        printf(" %s (%zu)", tag->value, tag->stage_count);
    }
    stagedb_list_destroy(tags);
}

static void show_menu(game *self) {
    stagedb_query query = STAGEDB_QUERY_INIT;
    query.search = self->search;
    query.language = self->language;
    query.sort = STAGEDB_SORT_DIFFICULTY;
    query.offset = self->page * PAGE_SIZE;
    query.limit = PAGE_SIZE;

    size_t count = 0;
    stagedb_list_destroy(self->menu);
    succeeded(self, stagedb_catalog_select(self->catalog, &query, &self->menu, &self->error));
    succeeded(self, stagedb_catalog_count(self->catalog, &query, &count, &self->error));
    for (size_t i = 0; i < stagedb_list_count(self->menu); i++) {
        const stagedb_entry *entry = stagedb_list_entry(self->menu, i);
        printf("%zu. %s%s\n", i + 1, entry->name, entry->is_stale ? " (stale)" : "");
    }

    self->page_count = (count + PAGE_SIZE - 1) / PAGE_SIZE;
    printf("Page %zu of %zu. Tags:", self->page + 1, self->page_count);
    show_tags(self, &query);
    puts("");
}

/* The old version stays in play until the new one is open. */
static void load_stage(game *self) {
    stagedb_stage *stage = NULL;
    if (succeeded(self, stagedb_catalog_open_stage(self->catalog, self->playing, NULL, &stage,
                                                   &self->error))) {
        stagedb_stage_close(self->stage);
        self->stage = stage;
        unsigned long long triangles = stagedb_stage_describe(stage)->triangle_count;
        printf("Playing %s, of %llu triangles.\n", self->playing, triangles);
    }
}

static bool renews_stage(const stagedb_change *change, const char *id) {
    if (change->kind == STAGEDB_CHANGE_START_OVER) {
        return true;
    }
    return change->kind != STAGEDB_CHANGE_REMOVED && !change->is_course &&
           strcmp(change->id, id) == 0;
}

/* Called every frame. The first call says START_OVER, and so draws the first menu. */
static void follow_changes(game *self) {
    stagedb_list *changes = NULL;
    succeeded(self, stagedb_catalog_poll(self->catalog, &self->seen, &changes, &self->error));
    if (stagedb_list_count(changes) > 0) {
        show_menu(self);
    }
    for (size_t i = 0; i < stagedb_list_count(changes); i++) {
        if (self->stage != NULL && renews_stage(stagedb_list_change(changes, i), self->playing)) {
            load_stage(self);
        }
    }
    stagedb_list_destroy(changes);
}

static void obey(game *self, const char *line) {
    char *end = NULL;
    const stagedb_entry *chosen = stagedb_list_entry(self->menu, strtoul(line, &end, 10) - 1);
    if (chosen != NULL && *end == '\0') {
        snprintf(self->playing, sizeof self->playing, "%s", chosen->id);
        load_stage(self);
        return;
    }
    if (strcmp(line, "+") == 0) {
        self->page += self->page + 1 < self->page_count ? 1 : 0;
    } else if (strcmp(line, "-") == 0) {
        self->page -= self->page > 0 ? 1 : 0;
    } else {
        snprintf(self->search, sizeof self->search, "%s", line);
        self->page = 0;
    }
    show_menu(self);
}

/* Waits out the frame. False at the end of the input. */
static bool take_input(game *self) {
    struct pollfd input = {STDIN_FILENO, POLLIN, 0};
    char line[TEXT_SIZE];
    if (poll(&input, 1, FRAME_MS) <= 0) {
        return true;
    }
    if (fgets(line, sizeof line, stdin) == NULL) {
        return false;
    }
    line[strcspn(line, "\n")] = '\0';
    obey(self, line);
    return true;
}

int main(int count, char **words) {
    if (count != 2 && count != 3) {
        fputs("usage: level_select STORE [LANGUAGE]\n", stderr);
        return 2;
    }
    static game self;
    self.language = count == 3 ? words[2] : NULL;
    if (!succeeded(&self, stagedb_catalog_open(words[1], NULL, &self.catalog, &self.error))) {
        return 1;
    }
    /* A buffer would hide waiting lines from poll. */
    setvbuf(stdin, NULL, _IONBF, 0);
    do {
        follow_changes(&self);
        fflush(stdout);
    } while (take_input(&self));

    stagedb_stage_close(self.stage);
    stagedb_list_destroy(self.menu);
    stagedb_catalog_close(self.catalog);
    return 0;
}
