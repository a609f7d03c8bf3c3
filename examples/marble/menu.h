/* The stages of a catalog, of which one is chosen and open. It follows the catalog's changes. */
#ifndef MARBLE_MENU_H
#define MARBLE_MENU_H

#include "game.h"

/* Start one as {.catalog = an open catalog}. */
typedef struct menu {
    stagedb_catalog *catalog;
    stagedb_cursor seen;
    stagedb_list *stages; /* easiest first */
    size_t choice;
    game run; /* of the choice */
} menu;

/* NULL while there are no stages. */
const stagedb_entry *menu_chosen(const menu *list);

/* Moves the choice, round and round, and starts that stage afresh. */
void menu_move(menu *list, int by);

/* Call it every frame. It opens the chosen stage again when there is a new version of it. */
void menu_follow_catalog(menu *list);

/* Closes the catalog too. */
void menu_close(menu *list);

#endif
