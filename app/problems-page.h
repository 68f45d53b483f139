/* A list of problems. Emits "node-activated" with the id of the node that the chosen one concerns. */
#pragma once

#include "pipeline/graph.h"

#include <adwaita.h>

#define MR_TYPE_PROBLEMS_PAGE (mr_problems_page_get_type ())
G_DECLARE_FINAL_TYPE (MrProblemsPage, mr_problems_page, MR, PROBLEMS_PAGE, AdwBin)

/* Copies what it shows of each MrProblem. */
void mr_problems_page_set_problems (MrProblemsPage *self, const GPtrArray *problems);
