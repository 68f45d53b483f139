/* Keys: the values of some columns, as bytes that are equal exactly if the values are. */
#pragma once

#include "table/batch.h"
#include "table/value.h"

typedef struct
{
  guint column;
  MrType type;
  MrIgnore ignore;
} MrKeyPart;

/* Up to 15 bytes stand in `words`, with their count in the last byte. Longer keys point to theirs. */
typedef struct
{
  guint32 hash;
  guint32 id; /* in a table */
  union
  {
    guint64 words[2];
    const char *bytes;
  };
} MrKey;

#define MR_KEY_NULL (G_GUINT64_CONSTANT (0x40) << 56)
#define MR_KEY_LONG (G_GUINT64_CONSTANT (0x80) << 56)

static inline gboolean
mr_key_is_long (const MrKey *key)
{
  return (GUINT64_FROM_LE (key->words[1]) & MR_KEY_LONG) != 0;
}

/* The key's bytes, which for a short key lie inside it. */
static inline MrCell
mr_key_bytes (const MrKey *key)
{
  guint64 last = GUINT64_FROM_LE (key->words[1]);
  if (last & MR_KEY_LONG)
    return (MrCell){ key->bytes, last & ~MR_KEY_LONG };
  return last == MR_KEY_NULL ? MR_NULL_CELL : (MrCell){ (const char *) key->words, last >> 56 };
}

static inline gboolean
mr_key_equal (const MrKey *a, const MrKey *b)
{
  if (a->words[1] != b->words[1])
    return FALSE;
  return a->words[0] == b->words[0]
         || (mr_key_is_long (a) && memcmp (a->bytes, b->bytes, mr_key_bytes (a).length) == 0);
}

/* A copy that needs nothing but `arena`. */
static inline MrKey
mr_key_copy (const MrKey *key, MrArena *arena)
{
  MrKey copy = *key;
  if (mr_key_is_long (key))
    copy.bytes = mr_arena_copy (arena, key->bytes, mr_key_bytes (key).length);
  return copy;
}

typedef struct
{
  MrKey *keys;
  const MrCell **canonical; /* for each part; the batch's own column if no cell differs from it */
} MrKeys;

/* A key for each row. Equal seeds give equal hashes. With `scopes`, rows are equal only within one scope. */
MrKeys mr_keys_build (const MrKeyPart *parts, guint n_parts, const MrBatch *batch, const guint32 *scopes,
                      guint64 seed, MrArena *arena);

/* A key for each of `count` cells, taken as they are. */
MrKey *mr_keys_from_bytes (const MrCell *cells, guint count, guint64 seed, MrArena *arena);

/* The canonical cells of a key that has no scope. */
void mr_key_unpack (const MrKey *key, guint n_parts, MrCell *cells);

/* Cells joined for a message. */
char *mr_cells_describe (const MrCell *cells, guint count);
