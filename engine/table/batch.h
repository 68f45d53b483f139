/* Rows on a wire, a column at a time. A batch lives in its piece's arena and never changes once handed on. */
#pragma once

#include "table/schema.h"

typedef struct
{
  guint n_rows;
  guint width;
  MrCell **columns; /* as in the schema; NULL for a column that no node uses */
} MrBatch;

typedef struct
{
  guint batch, row;
} MrPick;

/* Has room for `n_rows` in each used column. */
MrBatch *mr_batch_new (const MrSchema *schema, guint n_rows, MrArena *arena);

/* Fills `picked` with these rows of `cells`, unless it is NULL. */
static inline void
mr_cells_pick (MrCell *picked, const MrCell *cells, const guint *rows, guint count)
{
  for (guint i = 0; picked != NULL && i < count; i++)
    picked[i] = cells[rows[i]];
}

/* These rows of a batch. Columns of `schema` that it lacks are left for the caller to fill. */
MrBatch *mr_batch_pick (const MrSchema *schema, const MrBatch *batch, const guint *rows, guint count,
                        MrArena *arena);

/* The same rows with `n_columns` visible columns. It starts with as many of `batch`'s as fit, and has its
 * marks. */
MrBatch *mr_batch_derive (const MrBatch *batch, guint n_marks, guint n_columns, MrArena *arena);

/* The picked rows of `batches`, which all have the columns of `schema`. */
MrBatch *mr_batch_gather (const MrSchema *schema, const MrBatch *const *batches, const MrPick *picks,
                          guint n_picks, MrArena *arena);

/* A cell of a mark's column, whose position is the piece's number times 2^32 plus the row's in that piece.
 * `room` holds its bytes. */
static inline MrCell
mr_mark_cell (guint64 position, guint64 *room)
{
  *room = GUINT64_TO_BE (position);
  return (MrCell){ (const char *) room, sizeof *room };
}

/* G_MAXUINT64 for a row with no mark, which so comes last. */
static inline guint64
mr_mark_position (MrCell cell)
{
  guint64 position = G_MAXUINT64;
  if (cell.data != NULL)
    memcpy (&position, cell.data, sizeof position);
  return GUINT64_FROM_BE (position);
}
