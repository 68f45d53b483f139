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
