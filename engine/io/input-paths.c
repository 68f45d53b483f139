/* Expands a reader's path. */
#include "io/input-file.h"
#include "io/output-file.h"
#include <errno.h>
#include <glob.h>

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

static int
stop_at_unreadable (const char *folder, int reason)
{
  return reason != ENOENT && reason != ENOTDIR;
}

/* Returns FALSE if a folder cannot be listed. Brackets before `patterned` stand for themselves, as in a
 * folder called "Exports [2024]". */
static gboolean
add_matches (GPtrArray *paths, const char *pattern, const char *patterned, GHashTable *excluded)
{
  g_autoptr (GString) escaped = g_string_new (NULL);
  for (const char *c = pattern; *c != '\0'; c++)
    g_string_append_printf (escaped, "%s%c", *c == '\\' || (*c == '[' && c < patterned) ? "\\" : "", *c);
  glob_t matches = { 0 };
  int status = glob (escaped->str, GLOB_NOSORT | GLOB_MARK, stop_at_unreadable, &matches);
  for (gsize i = 0; i < matches.gl_pathc; i++)
    {
      g_autofree char *real = mr_output_file_resolve (matches.gl_pathv[i]);
      if (!g_str_has_suffix (matches.gl_pathv[i], "/") && !g_hash_table_contains (excluded, real))
        g_ptr_array_add (paths, g_strdup (matches.gl_pathv[i]));
    }
  globfree (&matches);
  return status != GLOB_ABORTED;
}

GPtrArray *
mr_input_paths (const char *pattern, GHashTable *excluded, GError **error)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  const char *slash = strrchr (pattern, '/');
  gboolean listed = TRUE;
  if (strpbrk (pattern, "*?[") == NULL || g_file_test (pattern, G_FILE_TEST_EXISTS))
    g_ptr_array_add (paths, g_strdup (pattern));
  else
    listed = add_matches (paths, pattern, pattern + strlen (pattern), excluded);
  if (listed && paths->len == 0)
    listed = add_matches (paths, pattern, slash != NULL ? slash : pattern, excluded);
  if (!listed || paths->len == 0)
    {
      mr_fail (error, MR_ERROR_INPUT,
               listed ? _ ("No file matches %s.") : _ ("A folder of %s cannot be read."), pattern);
      return NULL;
    }
  g_ptr_array_sort (paths, compare_paths);
  return g_steal_pointer (&paths);
}
