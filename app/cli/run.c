#include "command.h"
#include "io/output-file.h"
#include "report/json.h"
#include "report/text.h"
#include "watch.h"
#include <unistd.h>

#define MOST_THREADS 1024
#define LEAST_MEMORY (1 << 20)

typedef struct
{
  char *threads, *memory_limit, *statistics;
  gboolean quiet;
} Arguments;

static void
clear_arguments (Arguments *given)
{
  g_free (given->threads);
  g_free (given->memory_limit);
  g_free (given->statistics);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Arguments, clear_arguments)

static gboolean
parse_size (const char *text, guint64 *size)
{
  static const char units[] = "KMGT";
  char *end;
  double number = g_ascii_strtod (text, &end);
  const char *unit = *end != '\0' ? strchr (units, g_ascii_toupper (*end)) : NULL;
  if (unit != NULL)
    {
      number *= (double) (G_GUINT64_CONSTANT (1) << 10 * (unit - units + 1));
      end++;
    }
  gboolean valid =
      number >= LEAST_MEMORY && number < 0x1p62
      && (*end == '\0' || g_ascii_strcasecmp (end, "B") == 0 || g_ascii_strcasecmp (end, "iB") == 0);
  *size = valid ? (guint64) number : 0;
  return valid;
}

static MrExitStatus
read_options (const Arguments *given, MrRunOptions *options)
{
  guint64 threads = 0;
  if (given->threads != NULL
      && !g_ascii_string_to_unsigned (given->threads, 10, 1, MOST_THREADS, &threads, NULL))
    return mr_usage_error (_("--threads must be a whole number from 1 to %d, not “%s”."), MOST_THREADS,
                              given->threads);
  *options = (MrRunOptions){ (guint) threads };
  if (given->memory_limit != NULL && !parse_size (given->memory_limit, &options->memory_limit))
    return mr_usage_error (_("--memory-limit must be a size of at least 1M, such as 512M or 4G, not “%s”."),
                              given->memory_limit);
  return MR_EXIT_DONE;
}

static gboolean
names_file (const MrGraph *graph, const char *path, gboolean writers_only)
{
  g_autofree char *wanted = mr_output_file_resolve (path);
  for (guint i = 0; i < graph->nodes->len; i++)
    {
      const MrNode *node = g_ptr_array_index (graph->nodes, i);
      const char *own = node->invalid || (writers_only && !node->kind->writes)
                            ? NULL
                            : mr_element_get (node->settings, "path");
      g_autofree char *file = own != NULL ? mr_output_file_resolve (own) : NULL;
      if (g_strcmp0 (file, wanted) == 0)
        return TRUE;
    }
  return FALSE;
}

static gboolean
writes_to (const MrGraph *graph, const char *path)
{
  return names_file (graph, path, TRUE);
}

static gboolean
needs_file (const MrGraph *graph, const char *path)
{
  g_autofree char *wanted = mr_output_file_resolve (path);
  g_autofree char *own = mr_output_file_resolve (graph->path);
  return g_str_equal (wanted, own) || names_file (graph, path, g_str_equal (path, "-"));
}

static gboolean
save_statistics (const MrGraph *graph, double seconds, MrOutputFile *file, GError **error)
{
  g_autofree char *json = mr_report_json (graph, seconds);
  return mr_output_file_finish (file, json, strlen (json), error);
}

MrExitStatus
mr_command_run (GOptionContext *context, GStrv *arguments)
{
  g_auto (Arguments) given = { 0 };
  const GOptionEntry entries[] = {
    { "threads", 0, 0, G_OPTION_ARG_FILENAME, &given.threads,
      N_("How many threads to use; one for each processor by default"), "N" },
      { "memory-limit", 0, 0, G_OPTION_ARG_FILENAME, &given.memory_limit,
        N_("The most memory that sizing hints may reserve, such as 512M"), N_("SIZE") },
        { "stats", 0, 0, G_OPTION_ARG_FILENAME, &given.statistics,
          N_("Save the figures as JSON"), N_("FILE") },
          { "quiet", 'q', 0, G_OPTION_ARG_NONE, &given.quiet, N_("Print only warnings and errors"), NULL },
            G_OPTION_ENTRY_NULL,
         };
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  g_autoptr (MrGraph) graph = mr_command_load (context, arguments, NULL);
  MrRunOptions options;
  if (graph == NULL || read_options (&given, &options) != MR_EXIT_DONE)
    return MR_EXIT_USAGE;
  if (given.statistics != NULL && needs_file (graph, given.statistics))
    return mr_usage_error (_("--stats names “%s”, which is the pipeline or one of its files."),
                              given.statistics);

  /* Opened first, so that a wrong path fails before any output is replaced. */
  g_autoptr (GError) error = NULL;
  g_autoptr (MrOutputFile) statistics =
      given.statistics != NULL ? mr_output_file_new (given.statistics, &error) : NULL;
  g_autoptr (GTimer) timer = g_timer_new ();
  if (error != NULL || !mr_run_watched (graph, &options, !given.quiet && isatty (STDERR_FILENO), &error)
      || (statistics != NULL && !save_statistics (graph, g_timer_elapsed (timer, NULL), statistics, &error)))
    return mr_report_failure (graph, error);

  mr_print_problems (graph, stderr);
  g_autofree char *report = given.quiet ? NULL : mr_report_text (graph);
  if (report != NULL)
    fputs (report, writes_to (graph, "-") || writes_to (graph, "/dev/stdout")
                           || g_strcmp0 (given.statistics, "-") == 0
                       ? stderr
                       : stdout);
  return MR_EXIT_DONE;
}
