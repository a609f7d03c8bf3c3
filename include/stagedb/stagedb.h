/* All of stagedb. Everything but catalog.h is also in libstagedb-runtime. */
#ifndef STAGEDB_STAGEDB_H
#define STAGEDB_STAGEDB_H

#include <stagedb/ball.h>
#include <stagedb/catalog.h>
#include <stagedb/collision.h>
#include <stagedb/interest.h>
#include <stagedb/object.h>
#include <stagedb/pose.h>
#include <stagedb/replay.h>
#include <stagedb/stage.h>
#include <stagedb/types.h>

#endif
