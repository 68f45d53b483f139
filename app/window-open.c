/* Opening a pipeline in a window. */
#include "dialogs.h"
#include "documents/opening.h"
#include "window-private.h"

static char *
describe_folder (const char *path)
{
  g_autoptr (GFile) home = g_file_new_for_path (g_get_home_dir ());
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *in_home = g_file_get_relative_path (home, file);
  g_autofree char *shortened = in_home ? g_build_filename ("~", in_home, NULL) : g_strdup (path);
  g_autofree char *folder = g_path_get_dirname (shortened);

  return g_filename_display_name (folder);
}

static void
adopt_pipeline (MrWindow *self, MrPipeline *pipeline)
{
  g_autofree char *name = g_filename_display_basename (mr_pipeline_get_path (pipeline));
  g_autofree char *folder = describe_folder (mr_pipeline_get_path (pipeline));

  self->pipeline = pipeline;
  gtk_window_set_title (GTK_WINDOW (self), name);
  adw_window_title_set_subtitle (self->title, folder);
  gtk_stack_set_visible_child_name (self->views, "editor");
  gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
  mr_window_show_graph (self);
  g_signal_connect_object (pipeline, "checked", G_CALLBACK (mr_window_show_graph), self, G_CONNECT_SWAPPED);
  mr_pipeline_check (pipeline);
}

static void
finish_opening (GObject *source, GAsyncResult *result, gpointer window)
{
  g_autoptr (GError) error = NULL;
  MrPipeline *pipeline = mr_pipeline_open_finish (result, &error);
  MrWindow *self = window;

  /* The window is gone. */
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  g_clear_object (&self->opening);
  if (pipeline)
    adopt_pipeline (self, pipeline);
  else
    {
      gtk_stack_set_visible_child_name (self->views, "welcome");
      mr_dialogs_show_error (GTK_WINDOW (self), _("Could Not Open the Pipeline"), error->message);
    }
}

void
mr_window_open (MrWindow *self, GFile *file)
{
  if (self->pipeline || self->opening)
    {
      self = mr_window_new (gtk_window_get_application (GTK_WINDOW (self)));
      gtk_window_present (GTK_WINDOW (self));
    }
  self->opening = g_cancellable_new ();
  gtk_stack_set_visible_child_name (self->views, "opening");
  mr_pipeline_open_async (file, self->opening, finish_opening, self);
}

static void
open_chosen (GFile *file, gpointer window)
{
  mr_window_open (MR_WINDOW (window), file);
}

void
mr_window_choose_file (GtkWidget *widget, const char *action, GVariant *parameter)
{
  mr_dialogs_choose_pipeline (GTK_WINDOW (widget), open_chosen);
}
