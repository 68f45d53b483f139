#include "documents/opening.h"

#include "pipeline/document.h"

static void
open_in_thread (GTask *task, gpointer source, gpointer file, GCancellable *cancellable)
{
  g_autofree char *path = g_file_get_path (file);
  GError *error = NULL;
  MrElement *document = path ? mr_document_load (path, &error) : NULL;

  if (!path)
    mr_fail (&error, MR_ERROR_INPUT, _("Only local files can be opened. Copy it to this computer first."));
  if (document)
    g_task_return_pointer (task, mr_pipeline_new (document, path), g_object_unref);
  else
    g_task_return_error (task, error);
}

void
mr_pipeline_open_async (GFile *file, GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, data);

  g_task_set_task_data (task, g_object_ref (file), g_object_unref);
  g_task_run_in_thread (task, open_in_thread);
}

MrPipeline *
mr_pipeline_open_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
