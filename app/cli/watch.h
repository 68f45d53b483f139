/* Runs a graph while watching for signals and showing progress. */
#pragma once

#include "run/run.h"

/* SIGINT and SIGTERM cancel the run. With `show_progress`, a bar is drawn on standard error. */
gboolean mr_run_watched (MrGraph *graph, const MrRunOptions *options, gboolean show_progress, GError **error);
