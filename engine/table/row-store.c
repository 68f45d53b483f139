#include "table/row-store.h"

#include "table/packing.h"

MrRowStore *
mr_row_store_new (MrArena *owner, const MrSchema *schema)
{
  MrRowStore *store = mr_arena_array0 (owner, MrRowStore, 1);
  store->schema = schema;
  store->kept = mr_arena_array (owner, guint, mr_schema_width (schema));
  for (guint i = 0; i < mr_schema_width (schema); i++)
    if (schema->columns[i]->use != 0)
      store->kept[store->n_kept++] = i;
  store->bytes = mr_shared_arena_new (owner);
  mr_page_array_init (&store->rows, owner);
  return store;
}

MrStoredRow *
mr_row_store_pack (MrRowStore *store, const MrBatch *batch, MrArena *arena)
{
  MrStoredRow *rows = mr_arena_array (arena, MrStoredRow, batch->n_rows);
  if (batch->n_rows == 0)
    return rows;
  gsize size = MR_PACKING_SLACK;
  for (guint i = 0; i < store->n_kept; i++)
    size += mr_packed_column_size (batch->columns[store->kept[i]], batch->n_rows);
  char *out = mr_shared_arena_alloc (store->bytes, size);
  for (guint row = 0; row < batch->n_rows; row++)
    {
      rows[row] = (MrStoredRow){ out };
      for (guint i = 0; i < store->n_kept; i++)
        out = mr_pack (out, batch->columns[store->kept[i]][row]);
    }
  return rows;
}

void
mr_row_store_append (MrRowStore *store, const MrStoredRow *rows, guint count)
{
  mr_page_array_ensure (&store->rows, (store->size + count + 1) * sizeof *rows);
  memcpy ((MrStoredRow *) store->rows.data + store->size, rows, count * sizeof *rows);
  store->size += count;
}

gsize
mr_row_store_bytes (const MrRowStore *store)
{
  return mr_shared_arena_size (store->bytes);
}

static int
compare_ranks (gconstpointer a, gconstpointer b, gpointer unused)
{
  guint64 x = ((const MrStoredRow *) a)->rank, y = ((const MrStoredRow *) b)->rank;
  return (x > y) - (x < y);
}

void
mr_row_store_sort_by_rank (MrRowStore *store)
{
  if (store->size > G_MAXINT)
    g_error ("Out of memory: more than %d rows to sort", G_MAXINT);
  g_qsort_with_data (store->rows.data, (int) store->size, sizeof (MrStoredRow), compare_ranks, NULL);
}

MrBatch *
mr_row_store_unpack (const MrRowStore *store, const MrStoredRow *rows, guint count, MrArena *arena)
{
  MrBatch *batch = mr_batch_new (store->schema, count, arena);
  for (guint row = 0; row < count; row++)
    {
      const char *packed = rows[row].packed;
      __builtin_prefetch (rows[MIN (row + 16, count - 1)].packed);
      __builtin_prefetch (rows[MIN (row + 16, count - 1)].packed + 48);
      for (guint i = 0; i < store->n_kept; i++)
        batch->columns[store->kept[i]][row] = mr_unpack (&packed);
    }
  return batch;
}

MrCell
mr_row_store_cell (const MrRowStore *store, const MrStoredRow *row, guint column)
{
  const char *packed = row->packed;
  for (const guint *kept = store->kept; *kept != column; kept++)
    mr_unpack (&packed);
  return mr_unpack (&packed);
}
