#include "command.h"

#include "nodes/kinds.h"
#include "pipeline/document.h"

MrExitStatus
mr_usage_error (const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  fprintf (stderr, "millrace-cli: %s\n%s\n", message, _("For help, run: millrace-cli --help"));
  return MR_EXIT_USAGE;
}

MrGraph *
mr_command_load (GOptionContext *context, GStrv *arguments)
{
  g_auto (GStrv) overrides = NULL;
  /* As file names, the values stay the bytes that were given, whatever the locale. */
  const GOptionEntry options[] = { { "set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &overrides,
                                     N_("Give a parameter a value"), N_("NAME=VALUE") },
                                     G_OPTION_ENTRY_NULL };
  g_autoptr (GError) error = NULL;
  g_option_context_add_main_entries (context, options, GETTEXT_PACKAGE);
  gboolean parsed = g_option_context_parse_strv (context, arguments, &error);
  if (!parsed || g_strv_length (*arguments) != 2)
    {
      mr_usage_error ("%s", parsed ? _("Name one pipeline file.") : error->message);
      return NULL;
    }
  g_autoptr (MrElement) document = mr_document_load ((*arguments)[1], &error);
  if (document == NULL)
    {
      fprintf (stderr, "%s\n", error->message);
      return NULL;
    }
  return mr_graph_new (document, (*arguments)[1], mr_kinds, (const char *const *) overrides);
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  guint x = (*(const MrProblem *const *) a)->line, y = (*(const MrProblem *const *) b)->line;
  return (x > y) - (x < y);
}

void
mr_print_problems (const MrGraph *graph, FILE *stream)
{
  g_autoptr (GPtrArray) problems = g_ptr_array_new ();
  g_ptr_array_extend (problems, graph->problems, NULL, NULL);
  g_ptr_array_sort (problems, compare_lines);
  for (guint i = 0; i < problems->len; i++)
    {
      g_autofree char *line = mr_problem_format (g_ptr_array_index (problems, i), graph);
      fprintf (stream, "%s\n", line);
    }
}
