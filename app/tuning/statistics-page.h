/* The load statistics of a run's flattens, one flatten at a time. */
#pragma once

#include "job.h"

#include <adwaita.h>

#define MR_TYPE_STATISTICS_PAGE (mr_statistics_page_get_type ())
G_DECLARE_FINAL_TYPE (MrStatisticsPage, mr_statistics_page, MR, STATISTICS_PAGE, AdwBin)

/* `job` has succeeded. The page stays on the flatten that it showed, if the job has it. Returns whether there
 * are any statistics. */
gboolean mr_statistics_page_set_job (MrStatisticsPage *self, MrJob *job);

/* Says that they may not be those of the pipeline as it is now. */
void mr_statistics_page_set_stale (MrStatisticsPage *self, gboolean stale);

/* Does nothing if the node has no statistics. */
void mr_statistics_page_show_node (MrStatisticsPage *self, const char *id);
