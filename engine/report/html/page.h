/* A successful run as one HTML page, which has no script and refers to nothing outside itself. */
#pragma once

#include "report/html/samples.h"

typedef struct
{
  const char *name; /* of the pipeline */
  const MrGraph *graph;
  const MrElement *document; /* for its layout */
  const MrReportSamples *samples;
  GDateTime *ended;
  double seconds;
} MrReport;

/* Any thread may call it. It loads fonts, and takes the nodes' icons from the program's resources. */
char *mr_report_html (const MrReport *report, GError **error);
