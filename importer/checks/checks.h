/* The playability checks. Where one cannot tell a mistake from a design, it says nothing.
 * docs/designer/checks-and-pictures.md gives each rule. */
#ifndef IMPORTER_CHECKS_CHECKS_H
#define IMPORTER_CHECKS_CHECKS_H

#include "importer/checks/inspection.h"

/* Runs those below. It follows the writing of the blob, and sees the stage just as a game will. */
void check_playability(import_job *job);

/* The stage has a spawn and a goal, each spawn is in the open above a floor, and no goal lies
 * beyond a fall-out volume. */
void check_markers(inspection *look);

/* No floor faces down. */
void check_floors(inspection *look);

/* The stage is of a likely size, and within the triangle budget. */
void check_size(inspection *look);

/* What repeats ends where it starts. */
void check_loops(inspection *look);

/* Each option has something to bear on, and each goal can open. */
void check_mechanics(inspection *look);

/* Once for each object, whichever check finds it. */
void report_upside_down(inspection *look, uint32_t object);

#endif
