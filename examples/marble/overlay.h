/* The words over the picture. */
#ifndef MARBLE_OVERLAY_H
#define MARBLE_OVERLAY_H

#include <SDL2/SDL.h>

#include "menu.h"

void overlay_draw_menu(SDL_Renderer *renderer, const menu *list);

/* A stage must be open. */
void overlay_draw_run(SDL_Renderer *renderer, const menu *list);

/* "" while the run goes on. */
const char *outcome_words(stagedb_outcome outcome);

#endif
