/* Running a window's pipeline. */
#include "window-private.h"

static char *
describe_job (MrJob *job)
{
  switch (mr_job_get_state (job))
    {
    case MR_JOB_RUNNING:
      /* Translators: s stands for seconds. */
      return g_strdup_printf (_("Running for %.0f s"), mr_job_get_seconds (job));
    case MR_JOB_SUCCEEDED:
      /* Translators: s stands for seconds. */
      return g_strdup_printf (_("Finished in %.2f s"), MAX (mr_job_get_seconds (job), 0.01));
    case MR_JOB_STOPPED:
      return g_strdup (_("Stopped"));
    default:
      return g_strdup (_("Failed"));
    }
}

void
mr_window_show_job (MrWindow *self)
{
  gboolean running = self->job && mr_job_get_state (self->job) == MR_JOB_RUNNING;

  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.run", self->pipeline && !running);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.stop", running);
  gtk_widget_set_visible (GTK_WIDGET (self->run_buttons), self->pipeline != NULL);
  gtk_stack_set_visible_child_name (self->run_buttons, running ? "stop" : "run");
  gtk_widget_set_visible (GTK_WIDGET (self->progress), running);
  if (!self->job)
    return;

  const MrGraph *graph = mr_job_get_graph (self->job);
  g_autofree char *status = describe_job (self->job);
  gtk_label_set_text (self->status, status);
  gtk_progress_bar_set_fraction (self->progress, graph->progress / 1000.0);
  mr_scene_show_rows (mr_canvas_get_scene (self->canvas), graph);
  gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
}

static void
show_outcome (MrWindow *self)
{
  const MrProblem *failure = mr_job_get_failure (self->job);

  mr_window_show_job (self);
  mr_window_show_problems (self);
  if (mr_job_get_state (self->job) == MR_JOB_SUCCEEDED)
    {
      mr_statistics_page_set_job (self->statistics, self->job);
      adw_view_stack_set_visible_child (self->panel, GTK_WIDGET (self->statistics));
    }
  else if (failure)
    {
      adw_view_stack_set_visible_child (self->panel, GTK_WIDGET (self->problems));
      if (failure->node)
        mr_window_show_node (self, failure->node->id);
    }
}

void
mr_window_run (GtkWidget *widget, const char *action, GVariant *parameter)
{
  MrWindow *self = MR_WINDOW (widget);
  GtkApplication *application = gtk_window_get_application (GTK_WINDOW (self));

  g_clear_object (&self->job);
  self->job = mr_job_start (mr_pipeline_build_graph (self->pipeline), G_APPLICATION (application));
  g_signal_connect_object (self->job, "progress", G_CALLBACK (mr_window_show_job), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->job, "ended", G_CALLBACK (show_outcome), self, G_CONNECT_SWAPPED);
  mr_window_show_job (self);
  mr_window_show_problems (self);
}

void
mr_window_stop (GtkWidget *widget, const char *action, GVariant *parameter)
{
  mr_job_stop (MR_WINDOW (widget)->job);
}
