/* A repeating field's chart, with exact figures under the pointer. */
#pragma once

#include "table/load-statistics.h"

#include <gtk/gtk.h>

#define MR_TYPE_CHART_VIEW (mr_chart_view_get_type ())
G_DECLARE_FINAL_TYPE (MrChartView, mr_chart_view, MR, CHART_VIEW, GtkWidget)

GtkWidget *mr_chart_view_new (const MrFieldStatistics *field);
