/* Unflatten after flatten gives back each key's values that are not blank, in order. */
#include "properties/property.h"

#define N_KEYS 30

static void
undoes_flatten (GRand *random)
{
  g_autoptr (GString) input = g_string_new ("k,a,b\n");
  g_autoptr (GPtrArray) groups = g_ptr_array_new ();
  GString *rows_of[N_KEYS] = { NULL };
  guint n_keys = draw (random, 1, N_KEYS), count = draw (random, 1, 5);
  for (guint rows = draw_row_count (random); rows > 0; rows--)
    {
      guint key = draw (random, 0, n_keys - 1);
      gboolean has_a = g_rand_boolean (random), has_b = g_rand_boolean (random);
      g_autofree char *row =
          g_strdup_printf ("%u,%.0u,%.0u\n", key, has_a ? draw (random, 1, 9) : 0, has_b ? rows : 0);
      g_string_append (input, row);
      if (rows_of[key] == NULL)
        g_ptr_array_add (groups, &rows_of[key]);
      if (rows_of[key] == NULL)
        rows_of[key] = g_string_new (NULL);
      if (has_a || has_b)
        g_string_append (rows_of[key], row);
    }
  g_autoptr (GString) wanted = g_string_new ("k,a,b\n");
  for (guint i = 0; i < groups->len; i++)
    {
      GString **group = groups->pdata[i];
      g_autoptr (GString) rows = *group;
      if (rows->len > 0)
        g_string_append (wanted, rows->str);
      else
        g_string_append_printf (wanted, "%u,,\n", (guint) (group - rows_of));
    }
  g_autofree char *repeat =
      g_strdup_printf ("<repeat count='%u'><field column='a'/><field column='b'/></repeat>", count);
  g_autofree char *nodes = g_strdup_printf (
      "<read-csv id='in' path='in.csv'/><flatten id='flat' from='in'><key column='k'/>%s</flatten><unflatten "
      "id='it' from='flat'>%s</unflatten><write-csv id='out' from='it' path='out.csv'/>",
      repeat, repeat);
  g_autoptr (TestTrial) trial = property_expect_run (random, nodes, input->str, wanted->str);
}

int
main (int argc, char **argv)
{
  return property_main (argc, argv, "/undoes-flatten", undoes_flatten);
}
