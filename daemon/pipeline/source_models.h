/* Which models a stage is made of. */
#ifndef DAEMON_PIPELINE_SOURCE_MODELS_H
#define DAEMON_PIPELINE_SOURCE_MODELS_H

#include "daemon/pipeline/work.h"

/* For a config: fills in its models and its claims, or says what is missing. */
void source_find_models(sync_state *sync, work *item);

/* For a model without a config: it is its own model, unless another shares its name. */
void source_use_own_model(sync_state *sync, work *item);

bool source_has_config_beside(sync_state *sync, work *item);
bool source_has_model_beside(sync_state *sync, work *item);

#endif
