/* However a file is damaged, its result or its error is the same for every piece size, thread count and
 * scanner. */
#include "support/trial.h"

static const char pipeline[] =
    "<pipeline version='1'><read-csv id='in' path='in.csv' bad-rows='reject' nulls='n/a' %s><column name='n' "
    "type='decimal'/></read-csv>"
    "<aggregate id='sums' from='in'><output><group-by column='key' ignore='case'/><measure operation='sum' "
    "column='n'/>"
    "<measure operation='last' column='day'/><measure operation='count-distinct' "
    "column='day'/></output></aggregate>"
    "<flatten id='flat' from='in' duplicates='remove' varying='first'><key column='key'/><repeat "
    "column='day' count='2'/></flatten>"
    "<write-csv id='a' from='sums' path='sums.csv'/><write-csv id='b' from='flat' path='flat.csv'/>"
    "<write-csv id='c' from='in.rejects' path='rejects.csv'/><write-csv id='d' from='in' "
    "path='copy.csv'/></pipeline>";

static GBytes *
damaged_table (GRand *random)
{
  static const char *const damage[] = { "\"", "\"\"", ",",         ",\"",     "\",",
                                        "\n", "\r",   "\r\n",      "\n,,,\n", " ",
                                        "\\", ";",    ".",         "-",       "e9",
                                        "0",  "é",    "e\xcc\x81", "n/a",     "99999999999999999999" };
  GString *text = g_string_new ("key,n,day,note\n");
  gsize header = text->len;
  for (int row = g_rand_int_range (random, 1, 30); row > 0; row--)
    g_string_append_printf (text, "%d,%d.5,2024-01-%02d,%s\n", row % 4, row, row % 3 + 1,
                            row % 3 == 0 ? "\"two\nlines, \"\"quoted\"\"\"" : "plain");
  for (int i = g_rand_int_range (random, 1, 6); i > 0; i--)
    {
      gssize at = g_rand_int_range (random, (int) header, (int) text->len + 1);
      if ((text->str[at] & 0xc0) != 0x80)
        g_string_insert (text, at, damage[g_rand_int_range (random, 0, G_N_ELEMENTS (damage))]);
    }
  return g_string_free_to_bytes (text);
}

/* The rejects name the input by its path, which has the trial's own folder in it. */
static char *
outcome_of (GHashTable *files, const MrRunOptions *options)
{
  static const char *const outputs[] = { "sums.csv", "flat.csv", "copy.csv", "rejects.csv" };
  g_autoptr (TestTrial) trial = test_trial_run (files, NULL, options);
  g_autoptr (GString) outcome = g_string_new (trial->errors);
  for (gsize i = 0; trial->error == NULL && i < G_N_ELEMENTS (outputs); i++)
    {
      GBytes *bytes = g_hash_table_lookup (trial->files, outputs[i]);
      g_string_append_len (outcome, g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes));
    }
  g_autofree char *folder = g_path_get_dirname (trial->graph->path);
  g_string_replace (outcome, folder, "", 0);
  return g_strdup (outcome->str);
}

static void
test_outcome_is_the_same (void)
{
  static const char *const settings[] = { "", "", "", "escape='\\'", "trim='false'", "quote='none'" };
  for (guint32 seed = 1; seed <= (g_test_thorough () ? 20000U : 300U); seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autoptr (GHashTable) files = test_files_new ();
      char *xml = g_strdup_printf (pipeline, settings[g_rand_int_range (random, 0, G_N_ELEMENTS (settings))]);
      GBytes *table = damaged_table (random);
      g_hash_table_insert (files, g_strdup (TEST_PIPELINE_NAME), g_bytes_new_take (xml, strlen (xml)));
      g_hash_table_insert (files, g_strdup ("in.csv"), table);
      MrRunOptions plain = test_options (0, 0),
                   other = test_options (1 + seed % (TEST_N_OPTIONS - 1), g_bytes_get_size (table));
      g_autofree char *expected = outcome_of (files, &plain);
      g_autofree char *found = outcome_of (files, &other);
      if (!g_str_equal (found, expected))
        g_test_message ("seed %u", seed);
      g_assert_cmpstr (found, ==, expected);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/outcome-is-the-same", test_outcome_is_the_same);
  return g_test_run ();
}
