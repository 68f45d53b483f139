/* What the tuning page says while its figures are missing or out of date. */
#include "tuning/statistics-private.h"

static char *
describe_gathering (MrJob *job)
{
  if (job && mr_job_get_state (job) == MR_JOB_STOPPED)
    return g_strdup (_ ("Gathering was stopped"));
  if (job && mr_job_get_failure (job))
    return g_strdup (mr_job_get_failure (job)->message);
  return g_strdup_printf (_ ("Reading the whole input · %d%%"),
                          job ? mr_job_get_graph (job)->progress / 10 : 0);
}

void
mr_statistics_page_show_notice (MrStatisticsPage *self, gboolean discovers)
{
  MrJob *job = mr_measurer_get_job (self->measurer);
  gboolean stale = !discovers && mr_measurer_is_stale (self->measurer);
  gboolean gathering = !job || mr_job_get_state (job) == MR_JOB_RUNNING;
  const char *title = gathering ? _ ("Gathering statistics") : _ ("No statistics");
  g_autofree char *detail = describe_gathering (job);

  gtk_widget_set_visible (self->notice, stale || (!discovers && !self->view_job));
  gtk_label_set_text (self->notice_title, stale ? _ ("These statistics are out of date") : title);
  gtk_label_set_text (self->notice_detail, detail);
  gtk_widget_set_visible (self->spinner, gathering);
  gtk_widget_set_visible (self->stop_button, mr_measurer_can_stop (self->measurer));
  gtk_widget_set_visible (self->retry_button, !gathering);
  gtk_widget_set_visible (self->gather_button, !discovers);
  gtk_widget_set_sensitive (GTK_WIDGET (self->body), !stale);
  gtk_widget_set_opacity (GTK_WIDGET (self->body), stale ? 0.45 : 1);
  gtk_widget_set_sensitive (GTK_WIDGET (self->strip), !stale);
}
