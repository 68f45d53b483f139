#pragma once

#include "report/chart-axis.h"
#include "report/chart-drawing.h"
#include "report/chart.h"

typedef struct
{
  guint64 values;
  guint64 keys;
  guint64 keys_so_far; /* with this many values or fewer */
} MrChartBar;

struct MrChart
{
  char *name;
  guint count;
  GArray *bars; /* MrChartBar, ascending, and only those with keys */
  guint64 all_keys;
  guint64 tallest;

  /* Of the latest drawing. */
  MrBox plot;
  MrBandAxis bands;
  MrCountAxis counts;
};
