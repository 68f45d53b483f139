#include "canvas/canvas-private.h"
static void
follow (MrCanvas *self)
{
  mr_canvas_set_scene (
      self, mr_scene_new (mr_pipeline_get_graph (self->pipeline), mr_pipeline_get_document (self->pipeline)));
}
void
mr_canvas_set_pipeline (MrCanvas *self, MrPipeline *pipeline)
{
  if (self->pipeline)
    g_signal_handlers_disconnect_by_func (self->pipeline, follow, self);
  g_set_object (&self->pipeline, pipeline);
  if (!pipeline)
    return;
  g_signal_connect_object (pipeline, "changed", G_CALLBACK (follow), self, G_CONNECT_SWAPPED);
  self->fitting = TRUE;
  follow (self);
}
void
mr_canvas_show_problems (MrCanvas *self, const GPtrArray *problems)
{
  mr_scene_show_problems (self->scene, problems);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
void
mr_canvas_show_run (MrCanvas *self, const MrGraph *run)
{
  if (run)
    mr_scene_show_rows (self->scene, run);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
void
mr_canvas_highlight_wires (MrCanvas *self, const char *id, gboolean is_output, guint index)
{
}
void
mr_canvas_add_files (MrCanvas *self, GSList *files)
{
}
void
mr_canvas_export_async (MrCanvas *self, const char *path, GCancellable *cancellable,
                        GAsyncReadyCallback callback, gpointer data)
{
}
gboolean
mr_canvas_export_finish (MrCanvas *self, GAsyncResult *result, GError **error)
{
  return FALSE;
}
