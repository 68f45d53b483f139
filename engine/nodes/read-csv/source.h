/* A reader's files and columns. It is opened once, and kept from bind to bind. */
#pragma once

#include "io/csv-layout.h"
#include "run/plan.h"
#include "table/typing.h"

typedef struct
{
  MrInputFile input;
  MrCsvLayout layout;
  int *cells; /* where each of the source's columns stands in this file's rows, or -1 */
} MrSourceFile;

typedef struct
{
  MrNode *node;
  MrCsvSettings settings;
  MrCell *nulls;
  guint n_nulls;
  gboolean rejects;

  MrSourceFile *files;
  guint n_files;
  MrTyping *columns;
  gboolean *unnamed;
  guint n_columns;

  MrBatch first_rows; /* as written, for a preview; without columns in a run */

  GError *error;             /* why it could not be opened */
  const MrElement *error_at; /* the setting at fault */
  GError *bad_row;           /* the first in the sample */
} MrCsvSource;

/* An unnamed column is no column while it has no value. */
static inline gboolean
mr_csv_source_leaves_out (const MrCsvSource *source, guint column)
{
  return source->unnamed[column] && source->columns[column].verdict.type == MR_TYPE_EMPTY;
}

/* Opens the node's files and samples their first rows. Never NULL: see `error`. */
MrCsvSource *mr_csv_source_new (MrNode *node);

/* `shown` gives the source's column behind each column of the first output. */
void mr_csv_source_plan (MrCsvSource *source, const guint *shown, MrPlan *plan);
void mr_csv_source_plan_survey (MrCsvSource *source, MrPlan *plan);
