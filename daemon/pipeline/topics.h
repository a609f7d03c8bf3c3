/* Topics: the things that a source's outcome can depend on. It subscribes to those that it did
 * depend on, and whatever changes one touches it. */
#ifndef DAEMON_PIPELINE_TOPICS_H
#define DAEMON_PIPELINE_TOPICS_H

#include "base/program/text.h"

/* Any file has come or gone. For messages that suggest a name, and for links. */
#define TOPIC_LISTING "listing"

/* Any file that is neither a model nor a config has changed. For an import that ended before it
 * could say which files it read. */
#define TOPIC_SIDE_FILES "side files"

/* Any stage has come or gone. For messages that suggest an id. */
#define TOPIC_STAGES "stages"

/* It is time for another try at what failed through the machine's fault. */
#define TOPIC_RETRY "retry"

/* Covers every spelling that a reference could use, whether or not the file exists. A model and a
 * config of one name share a topic, since each decides what becomes of the other. */
char *topic_of_file(arena *memory, const char *path);

/* The stage with this id has come or gone. */
char *topic_of_stage(arena *memory, const char *id);

#endif
