/* What a run measures. Any thread may read the atomic counters while it runs, and the rest once it has ended.
 */
#pragma once

#include "table/key-table.h"
#include "table/load-statistics.h"

typedef struct
{
  const char *name; /* the output's or the measure's */
  MrKeyTableFigures table;
} MrStoreFigures;

typedef struct
{
  _Atomic guint64 rows;
  _Atomic guint64 batches;
  MrStoreFigures *stores; /* an aggregate's groups, then the values of each distinct count */
  guint n_stores;
} MrOutputFigures;

typedef struct
{
  _Atomic guint64 rows_in;
  _Atomic guint64 rows_out;
  _Atomic guint64 microseconds; /* summed over threads */

  MrLoadStatistics *load; /* a flatten's, after a run that succeeded */
  GPtrArray *notes;       /* sentences on what was guessed or skipped; filled by binding too */
} MrNodeFigures;
