#include "io/table-frame.h"

#include "table/evidence.h"
#include "table/real.h"
#include <math.h>

static const MrNumberSpelling any_number = { .declared = TRUE };

static gboolean
is_number_or_date (MrCell cell)
{
  MrEvidence evidence = { 0 };
  mr_evidence_gather (&evidence, &cell, 1, &any_number);
  return cell.data != NULL && !(evidence.found & MR_FOUND_ODD);
}

static gboolean
matches (const char *pattern, MrCell cell)
{
  if (cell.data == NULL || cell.length > 40)
    return FALSE;
  g_autofree char *text = g_utf8_make_valid (cell.data, (gssize) cell.length);
  return g_regex_match_simple (pattern, text, G_REGEX_CASELESS, 0);
}

guint
mr_frame_usual_width (const MrSheetRow *rows, guint n_rows, guint *n_usual)
{
  guint usual = 1, best_weight = 0;
  *n_usual = 0;
  n_rows = MIN (n_rows, MR_FRAME_ROWS);
  for (guint i = 0; i < n_rows; i++)
    {
      guint count = 0;
      for (guint j = i; j < n_rows; j++)
        count += rows[j].n_filled > 0 && rows[j].n_cells == rows[i].n_cells
                 && (!rows[j].commented || rows[j].n_cells > 1);
      /* Notes are single cells, and weigh less. Of equals the first wins, unless a blank line sets the later
       * apart. */
      guint weight = rows[i].n_filled > 0 ? count * MIN (rows[i].n_cells, 2) : 0;
      if (weight > best_weight
          || (weight == best_weight && weight > 0 && i > 0 && rows[i - 1].n_filled == 0
              && rows[i].n_cells > usual))
        {
          best_weight = weight;
          usual = rows[i].n_cells;
          *n_usual = count;
        }
    }
  return usual;
}

static gboolean
is_all_text (const MrSheetRow *row)
{
  for (guint i = 0; i < row->n_cells; i++)
    if (is_number_or_date (row->cells[i]))
      return FALSE;
  return TRUE;
}

/* Whether the rows under the first hold only numbers or dates in this column, and at least one. */
static gboolean
is_typed_below (const MrSheetRow *rows, guint n_rows, guint column)
{
  guint typed = 0;
  for (guint i = 1; i < MIN (n_rows, MR_FRAME_ROWS); i++)
    {
      if (rows[i].n_cells != rows[0].n_cells || rows[i].cells[column].data == NULL)
        continue;
      if (!is_number_or_date (rows[i].cells[column]))
        return FALSE;
      typed++;
    }
  return typed > 0;
}

static gboolean
is_text_above_typed (const MrSheetRow *rows, guint n_rows)
{
  for (guint column = 0; n_rows > 1 && column < rows[0].n_cells; column++)
    if (rows[0].cells[column].data != NULL && is_typed_below (rows, n_rows, column))
      return is_all_text (rows);
  return FALSE;
}

/* A row as wide as the table may be a header such as "# of items,price". */
static gboolean
is_comment (const MrSheetRow *rows, guint n_rows, guint width)
{
  if (!rows[0].commented)
    return FALSE;
  if (rows[0].n_cells != width || (rows[0].n_filled == 1 && width > 1))
    return TRUE;
  guint next = 1;
  while (next < n_rows && (rows[next].commented || rows[next].n_filled == 0))
    next++;
  return next < n_rows && is_text_above_typed (rows + next, n_rows - next);
}

gboolean
mr_frame_find_header (const MrSheetRow *rows, guint n_rows, const char *file, guint *header, GError **error)
{
  guint n_usual, width = mr_frame_usual_width (rows, n_rows, &n_usual), most_filled = 1, first = 0;
  for (guint i = 0; i < MIN (n_rows, MR_FRAME_ROWS); i++)
    if (rows[i].n_cells == width)
      most_filled = MAX (most_filled, rows[i].n_filled);
  while (first < n_rows && (rows[first].n_filled == 0 || is_comment (rows + first, n_rows - first, width)))
    first++;
  if (first == n_rows)
    return mr_fail (error, MR_ERROR_INPUT,
                    _("%s has only comments, and no header. Set “skip-rows” to 0 to read them as rows."),
                       file);

  guint full = first;
  while (full < n_rows && (rows[full].n_filled < most_filled || (full > first && rows[full].commented)))
    full++;
  const MrSheetRow *top = &rows[first];
  *header = first;
  if (full == first || full == n_rows)
    return TRUE;

  gboolean sparse = top->n_cells < width || (top->n_filled * 2 <= most_filled && top->cells[0].data != NULL);
  gboolean set_apart = rows[full - 1].n_filled == 0 && (sparse || is_all_text (&rows[full]));
  if (set_apart || is_text_above_typed (rows + full, n_rows - full))
    *header = full;
  /* Else the top row is a header with unnamed columns, or one over rows with too many cells. */
  else if (top->n_cells == width ? sparse : top->n_filled == 1)
    return mr_fail (error, MR_ERROR_INPUT,
                    _("%s:%llu: It is unclear whether this line is the header, or a title above the header on line %llu. Set “skip-rows” to %llu to skip it, or to %llu to take it as the header; if the file has one column, set “delimiter” to a character that it lacks."),
                       file, (unsigned long long) top->line, (unsigned long long) rows[full].line,
                       (unsigned long long) rows[full].line - 1, (unsigned long long) top->line - 1);
  return TRUE;
}

gboolean
mr_frame_starts_with_units (const MrSheetRow *rows, guint n_rows)
{
  static const char units[] =
      "^(\\(\\D.*\\)|\\[.+\\]|(in )?(\\p{Sc}|%|°[CF]?|deg "
      "?[CF]?|[kmµ]?g|[kcmµ]?m[²³23]?|ml|l|t|lbs?|oz|ft|mi|m?s|sec|min|h|hrs?|hours|days|years|[kM]?Wh?|[kh]?"
      "Pa|bar|[kM]?Hz|ppm|mph|[kMG]B|pcs|pieces|units?|count|EUR|USD|GBP|CHF|JPY)(/\\w+)?)$";
  for (guint column = 0; n_rows > 1 && column < rows[0].n_cells; column++)
    {
      MrCell cell = rows[0].cells[column];
      if (cell.data != NULL && !is_number_or_date (cell) && is_typed_below (rows, n_rows, column)
          && matches (units, cell))
        return is_all_text (rows);
    }
  return FALSE;
}

/* 0 for what is no number. */
static double
rough_value (MrCell cell, MrReading reading)
{
  char room[MR_RESPELLING_SIZE];
  MrCell plain = cell.data != NULL ? mr_reading_respell (reading, &any_number, cell, room, NULL) : cell;
  return plain.data != NULL ? mr_real_parse (plain) : 0;
}

static gboolean
adds_up (const MrSheetRow *rows, guint n_rows, guint column, gboolean all_rows)
{
  for (MrReading reading = MR_READING_POINT; reading <= MR_READING_COMMA; reading++)
    {
      double total = rough_value (rows[n_rows - 1].cells[column], reading), sum = 0;
      guint terms = 0;
      for (guint i = 0; i + 1 < n_rows; i++)
        {
          double value = column < rows[i].n_cells ? rough_value (rows[i].cells[column], reading) : 0;
          sum += value;
          terms += value != 0;
        }
      if (terms >= 2 && sum != 0 && (all_rows ? fabs (total / sum - 1) < 1e-9 : total / sum > 1))
        return TRUE;
    }
  return FALSE;
}

static gboolean
has_totals_label (const MrSheetRow *rows, guint n_rows)
{
  const MrSheetRow *last = &rows[n_rows - 1];
  guint label = 0, numbers = 0;
  while (last->cells[label].data == NULL)
    label++;
  if (!matches ("^((grand |sub-?)?totals?|sum|summe|gesamt(summe|ergebnis)?|totale|totaal):?$",
                last->cells[label]))
    return FALSE;
  for (guint i = label + 1; i < last->n_cells; i++)
    numbers += matches ("\\d", last->cells[i]) ? 1 : 0;
  /* A label that other rows have too is a value like any other. */
  for (guint i = 0; i + 1 < n_rows; i++)
    if (label < rows[i].n_cells && mr_cell_same (rows[i].cells[label], last->cells[label]))
      return FALSE;
  return numbers > 0;
}

gboolean
mr_frame_ends_with_totals (const MrSheetRow *rows, guint n_rows, gboolean all_rows)
{
  if (n_rows < 2 || rows[n_rows - 1].n_filled == 0)
    return FALSE;
  if (has_totals_label (rows, n_rows))
    return TRUE;

  /* Else it is the only row with an empty first cell, and all that it has are sums. */
  const MrSheetRow *last = &rows[n_rows - 1];
  for (guint i = 0; i < n_rows; i++)
    if (rows[i].n_filled > 0 && (rows[i].cells[0].data == NULL) != (&rows[i] == last))
      return FALSE;
  for (guint column = 1; column < last->n_cells; column++)
    if (last->cells[column].data != NULL && !adds_up (rows, n_rows, column, all_rows))
      return FALSE;
  return TRUE;
}

const char **
mr_frame_name_columns (const MrSheetRow *header, gboolean *unnamed, MrArena *arena)
{
  const char **names = mr_arena_array (arena, const char *, header->n_cells);
  g_autoptr (GHashTable) firsts = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree guint *repeats = g_new0 (guint, header->n_cells);
  for (guint i = 0; i < header->n_cells; i++)
    {
      unnamed[i] = header->cells[i].data == NULL;
      names[i] = unnamed[i] ? mr_arena_printf (arena, "column%u", i + 1)
                            : mr_cell_copy (header->cells[i], arena).data;
      if (!g_hash_table_contains (firsts, names[i]))
        g_hash_table_insert (firsts, (gpointer) names[i], &repeats[i]);
    }
  for (guint i = 0; i < header->n_cells; i++)
    {
      const char *name = names[i];
      guint *count = g_hash_table_lookup (firsts, name);
      if (count == &repeats[i])
        continue;
      do
        names[i] = mr_arena_printf (arena, "%s_%u", name, ++*count + 1);
      while (g_hash_table_contains (firsts, names[i]));
      g_hash_table_insert (firsts, (gpointer) names[i], &repeats[i]);
    }
  return names;
}
