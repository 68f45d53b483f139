#include "table/evidence.h"

MrCell
mr_reading_respell (MrReading reading, const MrNumberSpelling *numbers, MrCell cell,
                    char room[MR_RESPELLING_SIZE], gboolean *short_year)
{
  if (reading == MR_READING_DAY_FIRST || reading == MR_READING_MONTH_FIRST)
    return mr_date_respell_common (reading == MR_READING_DAY_FIRST, cell, room, short_year);
  MrNumberSpelling spelling = *numbers;
  spelling.decimal_mark = reading == MR_READING_COMMA ? ',' : '.';
  return mr_number_respell (&spelling, cell, room);
}

static void
note_fit (MrEvidence *evidence, MrReading reading, guint shapes, guint64 count)
{
  evidence->fits[reading] += count;
  evidence->shapes_as[reading] |= shapes;
}

/* Weighs a cell in `reading` and its rival. Returns what it found, or MR_FOUND_ODD if neither fits. */
static guint
weigh_rivals (MrEvidence *evidence, MrReading reading, const MrNumberSpelling *numbers, MrCell cell)
{
  char rooms[2][MR_RESPELLING_SIZE];
  MrCell plain[2];
  gboolean short_year = FALSE;
  for (guint i = 0; i < 2; i++)
    {
      plain[i] = mr_reading_respell (reading + i, numbers, cell, rooms[i], &short_year);
      if (plain[i].data != NULL)
        note_fit (evidence, reading + i, mr_shape_of (plain[i]), 1);
    }
  if (plain[0].data == NULL && plain[1].data == NULL)
    return MR_FOUND_ODD;
  guint found = short_year ? MR_FOUND_SHORT_YEAR : 0;
  if (plain[0].data == NULL || plain[1].data == NULL || mr_cell_same (plain[0], plain[1]))
    return found;
  return found
         | (reading == MR_READING_POINT && memchr (cell.data, ',', cell.length) == NULL
                ? MR_FOUND_POINT_OR_THOUSANDS
                : MR_FOUND_TWO_READINGS);
}

static guint
weigh_local (MrEvidence *evidence, const MrNumberSpelling *numbers, MrCell cell, MrShape shape)
{
  gboolean hopeless = cell.length == 0 || (g_ascii_isalpha (cell.data[0]) && !numbers->formatted);
  guint found = hopeless ? MR_FOUND_ODD : weigh_rivals (evidence, MR_READING_POINT, numbers, cell);
  if (found != MR_FOUND_ODD)
    {
      evidence->numbers++;
      return found;
    }
  if (shape != MR_SHAPE_PADDED)
    return weigh_rivals (evidence, MR_READING_DAY_FIRST, numbers, cell);
  evidence->codes++;
  return 0;
}

/* Whether a plain number with a point, like 1.500, could be a whole number with a thousands mark. */
static inline gboolean
may_group_thousands (MrCell cell)
{
  return cell.length >= 5 && cell.length <= 8 && cell.data[cell.length - 4] == '.';
}

void
mr_evidence_gather (MrEvidence *evidence, const MrCell *cells, guint count, const MrNumberSpelling *numbers)
{
  /* Plain spellings fit their readings without a try, and are only counted. */
  guint64 values = 0, wholes = 0, points = 0, moments = 0;
  guint plain_shapes = 0, found_so_far = evidence->found;
  for (guint row = 0; row < count; row++)
    {
      MrCell cell = cells[row];
      if (cell.data == NULL)
        continue;
      guint found = mr_shape_of (cell), plain = found;
      values++;
      if (found & MR_SHAPES_WHOLE)
        wholes++;
      else if (found == MR_SHAPE_POINT && !may_group_thousands (cell))
        points++;
      else if (found & MR_SHAPES_MOMENT)
        moments++;
      else
        {
          plain = 0;
          if (numbers != NULL)
            found |= weigh_local (evidence, numbers, cell, found);
        }
      plain_shapes |= plain;
      for (guint fresh = found & ~found_so_far; G_UNLIKELY (fresh != 0); fresh &= fresh - 1)
        evidence->first_rows[__builtin_ctz (fresh)] = row;
      found_so_far |= found;
    }
  evidence->found = found_so_far;
  evidence->values += values;
  evidence->numbers += wholes + points;
  note_fit (evidence, MR_READING_POINT, plain_shapes & MR_SHAPES_NUMBER, wholes + points);
  note_fit (evidence, MR_READING_COMMA, plain_shapes & MR_SHAPES_WHOLE, wholes);
  note_fit (evidence, MR_READING_DAY_FIRST, plain_shapes & MR_SHAPES_MOMENT, moments);
  note_fit (evidence, MR_READING_MONTH_FIRST, plain_shapes & MR_SHAPES_MOMENT, moments);
}

void
mr_evidence_add (MrEvidence *sum, const MrEvidence *more)
{
  sum->found |= more->found;
  sum->values += more->values;
  sum->numbers += more->numbers;
  sum->codes += more->codes;
  for (MrReading reading = 0; reading < MR_N_READINGS; reading++)
    note_fit (sum, reading, more->shapes_as[reading], more->fits[reading]);
}
