#include "table/batch.h"

MrBatch *
mr_batch_new (const MrSchema *schema, guint n_rows, MrArena *arena)
{
  MrBatch *batch = mr_arena_alloc (arena, sizeof *batch);
  *batch = (MrBatch){ n_rows, mr_schema_width (schema),
                      mr_arena_array (arena, MrCell *, mr_schema_width (schema)) };
  for (guint i = 0; i < batch->width; i++)
    batch->columns[i] = schema->columns[i]->use != 0 ? mr_arena_array (arena, MrCell, n_rows) : NULL;
  return batch;
}

MrBatch *
mr_batch_gather (const MrSchema *schema, const MrBatch *const *batches, const MrPick *picks, guint n_picks,
                 MrArena *arena)
{
  MrBatch *batch = mr_batch_new (schema, n_picks, arena);
  for (guint column = 0; column < batch->width; column++)
    {
      MrCell *cells = batch->columns[column];
      for (guint i = 0; cells != NULL && i < n_picks; i++)
        cells[i] = batches[picks[i].batch]->columns[column][picks[i].row];
    }
  return batch;
}

MrBatch *
mr_batch_pick (const MrSchema *schema, const MrBatch *batch, const guint *rows, guint count, MrArena *arena)
{
  MrBatch *picked = mr_batch_new (schema, count, arena);
  for (guint column = 0; column < MIN (batch->width, picked->width); column++)
    mr_cells_pick (picked->columns[column], batch->columns[column], rows, count);
  return picked;
}

MrBatch *
mr_batch_derive (const MrBatch *batch, guint n_marks, guint n_columns, MrArena *arena)
{
  MrBatch *derived = mr_arena_array (arena, MrBatch, 1);
  *derived =
      (MrBatch){ batch->n_rows, n_columns + n_marks, mr_arena_array0 (arena, MrCell *, n_columns + n_marks) };
  memcpy (derived->columns, batch->columns, MIN (n_columns, batch->width - n_marks) * sizeof (MrCell *));
  memcpy (derived->columns + n_columns, batch->columns + batch->width - n_marks, n_marks * sizeof (MrCell *));
  return derived;
}
