#include "command.h"
#include "report/html/destination.h"
#include "report/html/page.h"
#include "report/json.h"
#include "report/text.h"
#include "watch.h"
#include <unistd.h>

#define MOST_THREADS 1024
#define LEAST_MEMORY (1 << 20)

typedef struct
{
  char *threads, *memory_limit, *statistics, *report;
  gboolean quiet;
} Arguments;

static void
clear_arguments (Arguments *given)
{
  g_free (given->threads);
  g_free (given->memory_limit);
  g_free (given->statistics);
  g_free (given->report);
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
    return mr_usage_error (_ ("--threads must be a whole number from 1 to %d, not “%s”."), MOST_THREADS,
                           given->threads);
  *options = (MrRunOptions){ (guint) threads };
  if (given->memory_limit != NULL && !parse_size (given->memory_limit, &options->memory_limit))
    return mr_usage_error (_ ("--memory-limit must be a size of at least 1M, such as 512M or 4G, not “%s”."),
                           given->memory_limit);
  if (mr_same_file (given->statistics, given->report))
    return mr_usage_error (_ ("--stats and --report name the same file."));
  return MR_EXIT_DONE;
}

static gboolean
takes_stdout (const MrGraph *graph, const Arguments *given)
{
  for (const char *const *name = (const char *const[]){ "-", "/dev/stdout", NULL }; *name != NULL; name++)
    if (mr_graph_writes_to (graph, *name) || g_strcmp0 (given->statistics, *name) == 0
        || g_strcmp0 (given->report, *name) == 0)
      return TRUE;
  return FALSE;
}

static gboolean
save_report (const MrGraph *graph, const MrElement *document, const MrReportSamples *samples, double seconds,
             MrOutputFile *file, GError **error)
{
  g_autofree char *name = g_filename_display_basename (graph->path);
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *html = mr_report_html (&(MrReport){ name, graph, document, samples, now, seconds }, error);
  return html != NULL && mr_output_file_finish (file, html, strlen (html), error);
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
      N_ ("How many threads to use; one for each processor by default"), "N" },
    { "memory-limit", 0, 0, G_OPTION_ARG_FILENAME, &given.memory_limit,
      N_ ("The most memory that sizing hints may reserve, such as 512M"), N_ ("SIZE") },
    { "stats", 0, 0, G_OPTION_ARG_FILENAME, &given.statistics, N_ ("Save the figures as JSON"), N_ ("FILE") },
    { "report", 0, 0, G_OPTION_ARG_FILENAME, &given.report, N_ ("Save a report as one HTML page"),
      N_ ("FILE") },
    { "quiet", 'q', 0, G_OPTION_ARG_NONE, &given.quiet, N_ ("Print only warnings and errors"), NULL },
    G_OPTION_ENTRY_NULL,
  };
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  g_autoptr (MrElement) document = NULL;
  g_autoptr (MrGraph) graph = mr_command_load (context, arguments, &document);
  MrRunOptions options;
  if (graph == NULL || read_options (&given, &options) != MR_EXIT_DONE)
    return MR_EXIT_USAGE;

  g_autoptr (MrOutputFile) statistics = NULL;
  g_autoptr (MrOutputFile) report = NULL;
  MrExitStatus status = mr_command_open_output (graph, "--stats", given.statistics, &statistics);
  if (status == MR_EXIT_DONE)
    status = mr_command_open_output (graph, "--report", given.report, &report);
  if (status != MR_EXIT_DONE)
    return status;

  g_autoptr (GError) error = NULL;
  g_autoptr (MrReportSamples) samples = report != NULL ? mr_report_samples_attach (graph) : NULL;
  g_autoptr (GTimer) timer = g_timer_new ();
  gboolean ran = mr_run_watched (graph, &options, !given.quiet && isatty (STDERR_FILENO), &error);
  double seconds = g_timer_elapsed (timer, NULL);
  if (!ran || (statistics != NULL && !save_statistics (graph, seconds, statistics, &error))
      || (report != NULL && !save_report (graph, document, samples, seconds, report, &error)))
    return mr_report_failure (graph, error);

  mr_print_problems (graph, stderr);
  g_autofree char *text = given.quiet ? NULL : mr_report_text (graph);
  if (text != NULL)
    fputs (text, takes_stdout (graph, &given) ? stderr : stdout);
  return MR_EXIT_DONE;
}
