/* A repeating field's histogram: bars of keys by their number of values, the cumulative percentage of keys on
 * a second axis, and a marker at the repeat count. Bars past the marker overflow, and are hatched. */
#pragma once

#include "table/load-statistics.h"

#include <pango/pangocairo.h>

typedef struct MrChart MrChart;

/* Copies what it needs of the field. */
MrChart *mr_chart_new (const MrFieldStatistics *field);
void mr_chart_free (MrChart *chart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MrChart, mr_chart_free)

/* Leaves the background to the caller, who says whether it is `dark`. */
void mr_chart_draw (MrChart *chart, cairo_t *cr, PangoContext *context, double width, double height,
                    gboolean dark);

/* The number of values at `x` in the latest drawing. FALSE outside its plot. */
gboolean mr_chart_find_values (const MrChart *chart, double x, guint64 *values);

/* The exact figures for keys with this number of values, in two lines. */
char *mr_chart_describe_values (const MrChart *chart, guint64 values);

/* The repeat count, and the share of keys that it holds. */
char *mr_chart_describe_count (const MrChart *chart);
