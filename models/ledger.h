/* The ledger: what the pipeline knows of the stage folder. */
#ifndef MODELS_LEDGER_H
#define MODELS_LEDGER_H

extern const char ledger_schema[];

#endif
