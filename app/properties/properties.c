#include "properties/properties.h"

#include "nodes/kinds.h"
#include "properties/pages.h"

/* Kinds whose first tabs are not simply their declaration. */
static const struct
{
  const MrKind *kind;
  void (*add_tabs) (MrPropertiesFrame *frame, MrDraft *draft);
} own_dialogs[] = {
  { &mr_aggregate_kind, mr_add_aggregate_tabs },
  { &mr_flatten_kind, mr_add_flatten_tabs },
  { &mr_read_csv_kind, mr_add_reader_tabs },
  { &mr_splitter_kind, mr_add_splitter_tabs },
};

static void
add_first_tabs (MrPropertiesFrame *frame, MrDraft *draft)
{
  for (gsize i = 0; i < G_N_ELEMENTS (own_dialogs); i++)
    if (own_dialogs[i].kind == draft->kind)
      {
        own_dialogs[i].add_tabs (frame, draft);
        return;
      }
  mr_add_declared_tab (frame, draft, MR_TAB_CONFIGURATION);
  if (draft->kind && draft->kind->most_inputs > 1)
    mr_add_input_order_tab (frame, draft);
}

void
mr_properties_edit_node (GtkWindow *parent, MrPipeline *pipeline, const char *id, const MrProblem *problem)
{
  const MrElement *element =
      mr_find_node_element (mr_element_first (mr_pipeline_get_document (pipeline), "pipeline"), id);

  if (!element)
    return;
  g_autoptr (MrDraft) draft = mr_draft_new_for_node (pipeline, element);
  const MrNode *node = mr_draft_find_node (draft, mr_pipeline_get_graph (pipeline));
  MrElement *at_fault =
      problem && problem->node ? mr_draft_locate (draft, problem->element, problem->node->settings) : NULL;
  MrPropertiesFrame *frame =
      mr_properties_frame_new (parent, draft, node ? mr_pipeline_node_title (node) : id,
                               draft->kind ? _(draft->part->label) : element->name, _("Change Settings"));

  add_first_tabs (frame, draft);
  mr_add_declared_tab (frame, draft, MR_TAB_ADVANCED);
  mr_add_declared_tab (frame, draft, MR_TAB_EXECUTION);
  mr_properties_frame_present (frame);
  if (at_fault)
    mr_reveal (frame, draft, at_fault, problem->setting);
}
