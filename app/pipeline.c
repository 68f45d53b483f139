#include "pipeline.h"

#include "nodes/kinds.h"
#include "pipeline/document.h"

struct _MrPipeline
{
  GObject parent_instance;
  char *path;
  MrElement *document;
  MrGraph *graph;
  GCancellable *checking;
};

G_DEFINE_FINAL_TYPE (MrPipeline, mr_pipeline, G_TYPE_OBJECT)

static guint checked_signal;

static void
mr_pipeline_finalize (GObject *object)
{
  MrPipeline *self = MR_PIPELINE (object);

  g_clear_object (&self->checking);
  g_clear_pointer (&self->graph, mr_graph_free);
  g_clear_pointer (&self->document, mr_element_free);
  g_free (self->path);
  G_OBJECT_CLASS (mr_pipeline_parent_class)->finalize (object);
}

static void
mr_pipeline_class_init (MrPipelineClass *class)
{
  G_OBJECT_CLASS (class)->finalize = mr_pipeline_finalize;
  checked_signal =
      g_signal_new ("checked", MR_TYPE_PIPELINE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
mr_pipeline_init (MrPipeline *self)
{
}

static MrGraph *
build_graph (const MrElement *document, const char *path)
{
  return mr_graph_new (document, path, mr_kinds, NULL);
}

static void
open_in_thread (GTask *task, gpointer source, gpointer file, GCancellable *cancellable)
{
  g_autoptr (MrPipeline) self = g_object_new (MR_TYPE_PIPELINE, NULL);
  GError *error = NULL;

  self->path = g_file_get_path (file);
  if (self->path)
    self->document = mr_document_load (self->path, &error);
  else
    mr_fail (&error, MR_ERROR_INPUT, _("Only local files can be opened. Copy it to this computer first."));

  if (!self->document)
    {
      g_task_return_error (task, error);
      return;
    }
  self->graph = mr_pipeline_build_graph (self);
  g_task_return_pointer (task, g_steal_pointer (&self), g_object_unref);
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

static void
check_in_thread (GTask *task, gpointer source, gpointer document, GCancellable *cancellable)
{
  MrGraph *graph = build_graph (document, MR_PIPELINE (source)->path);

  mr_graph_bind (graph, cancellable);
  g_task_return_pointer (task, graph, (GDestroyNotify) mr_graph_free);
}

static void
finish_check (GObject *source, GAsyncResult *result, gpointer data)
{
  MrPipeline *self = MR_PIPELINE (source);
  MrGraph *graph = g_task_propagate_pointer (G_TASK (result), NULL);

  if (!graph)
    return;
  mr_graph_free (self->graph);
  self->graph = graph;
  g_signal_emit (self, checked_signal, 0);
}

void
mr_pipeline_check (MrPipeline *self)
{
  g_cancellable_cancel (self->checking);
  g_clear_object (&self->checking);
  self->checking = g_cancellable_new ();

  g_autoptr (GTask) task = g_task_new (self, self->checking, finish_check, NULL);
  g_task_set_task_data (task, mr_element_copy (self->document), (GDestroyNotify) mr_element_free);
  g_task_run_in_thread (task, check_in_thread);
}

const char *
mr_pipeline_get_path (MrPipeline *self)
{
  return self->path;
}

const MrElement *
mr_pipeline_get_document (MrPipeline *self)
{
  return self->document;
}

const MrGraph *
mr_pipeline_get_graph (MrPipeline *self)
{
  return self->graph;
}

MrGraph *
mr_pipeline_build_graph (MrPipeline *self)
{
  return build_graph (self->document, self->path);
}

const char *
mr_pipeline_node_title (const MrNode *node)
{
  const char *label = mr_element_get (node->settings, "label");

  if (label && *label)
    return label;
  return *node->id ? node->id : node->settings->name;
}
