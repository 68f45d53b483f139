/* Holds a run against what its case expects. */
#pragma once

#include "harness/case.h"
#include "support/trial.h"

/* A line for each way in which `trial` falls short; "" if there is none. `before` is from case_files(). */
char *case_find_faults (const Case *self, GHashTable *before, const TestTrial *trial);
