/* An open pipeline file: its tree, which is the only truth, and the graph that the tree last gave.
 * Emits "checked" when the graph has been replaced. */
#pragma once

#include "pipeline/graph.h"

#define MR_TYPE_PIPELINE (mr_pipeline_get_type ())
G_DECLARE_FINAL_TYPE (MrPipeline, mr_pipeline, MR, PIPELINE, GObject)

/* Reads no input of the pipeline, so its first graph has no schemas. */
void mr_pipeline_open_async (GFile *file, GCancellable *cancellable, GAsyncReadyCallback callback,
                             gpointer data);
MrPipeline *mr_pipeline_open_finish (GAsyncResult *result, GError **error);

/* Builds and binds a graph on another thread, from the tree as it is now. Abandons any earlier check. */
void mr_pipeline_check (MrPipeline *self);

const char *mr_pipeline_get_path (MrPipeline *self);
const MrElement *mr_pipeline_get_document (MrPipeline *self);

/* Lasts until the next "checked". */
const MrGraph *mr_pipeline_get_graph (MrPipeline *self);

/* An unbound graph for the caller to keep. */
MrGraph *mr_pipeline_build_graph (MrPipeline *self);

/* The label of a node, or failing that its id or its element's name. */
const char *mr_pipeline_node_title (const MrNode *node);
