/* The copy that a dialog works on: a node's element, or the whole <pipeline> for its parameters.
 *
 * Emits "changed" after each edit and each check, and "reveal" (element, setting) so that a page can bring
 * out the widgets of a setting that is about to be shown. Elements last as long as the draft, removed ones
 * too, so a widget never holds one that is gone. */
#pragma once

#include "pipeline.h"

#include <adwaita.h>

typedef enum
{
  MR_FAULT_WARNING,
  MR_FAULT_UNFINISHED, /* something is still to be chosen */
  MR_FAULT_ERROR,
  MR_FAULT_MALFORMED, /* typed in this dialog, and not to be saved */
} MrFaultLevel;

typedef struct
{
  MrFaultLevel level;
  MrElement *element; /* the draft's */
  char *name;         /* of the setting or the list at fault, or NULL */
  char *message;
} MrFault;

#define MR_TYPE_DRAFT (mr_draft_get_type ())
G_DECLARE_FINAL_TYPE (MrDraft, mr_draft, MR, DRAFT, GObject)

/* Takes `finished`, and puts it in the edit. */
typedef void (*MrDraftApply) (MrDraft *self, MrEdit *edit, MrElement *finished);

struct _MrDraft
{
  GObject parent_instance;
  MrPipeline *pipeline;
  char *id;           /* the node's when the dialog opened; NULL for parameters */
  const MrKind *kind; /* NULL for parameters and for an unknown element */
  const MrPart *part;
  MrElement *root;
  const MrNode *node; /* bound by the latest check, or NULL; lasts until the next "changed" */
  gboolean checked;   /* no edit has followed that check */

  /*< private >*/
  MrDraftApply apply;
  GPtrArray *kept;       /* elements outside the tree */
  GHashTable *originals; /* from an element to what it was at the start */
  char *starting_text;
  GPtrArray *outputs;         /* the elements that stand for the node's outputs at the start */
  const MrSchema *schemas[2]; /* of the first two inputs */
  MrArena *arena;
  GPtrArray *faults, *engine_faults;
  GPtrArray *sent; /* the elements under check, parents first */
  MrGraph *graph;
  GCancellable *checking;
  guint check_source;
};

MrDraft *mr_draft_new_for_node (MrPipeline *pipeline, const MrElement *element);
MrDraft *mr_draft_new (MrPipeline *pipeline, const MrElement *element, const MrPart *part,
                       MrDraftApply apply);

/* Ends the setting up: what has been changed so far is no reason to commit. */
void mr_draft_start (MrDraft *self);

/* One step to undo, or none if nothing has changed. */
void mr_draft_commit (MrDraft *self, const char *description);

/* The pipeline as it would be with the draft in it. Adds the draft's elements that are in it to `sources`,
 * parents first, unless that is NULL. */
MrEdit *mr_draft_to_edit (MrDraft *self, GPtrArray *sources);

/* NULL for what is undeclared or removed. */
const MrPart *mr_draft_part (MrDraft *self, const MrElement *element);
const MrSetting *mr_draft_setting (MrDraft *self, const MrElement *element, const char *name);

/* The value at the start, or NULL. */
const char *mr_draft_original (MrDraft *self, const MrElement *element, const char *name);

/* Whether the setting or list called `name` is to be shown. What is not is left out when the draft is
 * committed. */
gboolean mr_draft_shows (MrDraft *self, const MrElement *element, const char *name);

/* A default is written only where the file had spelled it out. */
void mr_draft_set (MrDraft *self, MrElement *element, const MrSetting *setting, const char *value);

/* These three leave it to the caller to call mr_draft_changed() once all is done. */
MrElement *mr_draft_add (MrDraft *self, MrElement *parent, const char *name);
void mr_draft_discard (MrDraft *self, MrElement *element);
MrElement *mr_draft_insert_after (MrElement *sibling, MrElement *element);

void mr_draft_changed (MrDraft *self);

/* Its index among the siblings of its name, or -1 once it is removed. */
int mr_item_position (const MrElement *element);

/* The children of `parent` called `name` stand for the node's outputs, and wires follow them. */
void mr_draft_track_outputs (MrDraft *self, const MrElement *parent, const char *name);

/* Columns. A setting called "right" picks from the second input, and a reader's from its own output.
 * `setting` may be NULL. */

/* NULL while it is unknown. It lasts as long as the draft, and another pointer means other columns. */
const MrSchema *mr_draft_schema (MrDraft *self, const MrSetting *setting);
const MrColumn *mr_draft_find_column (MrDraft *self, const MrSetting *setting, const char *value);
void mr_draft_take_schemas (MrDraft *self, const MrNode *node);

/* Whether `value`, a setting's, means the column called `name`. */
gboolean mr_draft_names_column (MrDraft *self, const char *value, const char *name);

/* The first child that names the column, among those called `part` or, if that is NULL, all. */
MrElement *mr_draft_find_item (MrDraft *self, const MrElement *parent, const char *part, const char *setting,
                               const char *column);

/* The value that names a column. A name that is no column's was typed as a value, and stays as it is. */
char *mr_column_value (MrDraft *self, const char *name);

/* Dollars are special in a setting's value. */
char *mr_value_unescape (const char *value);
gboolean mr_value_has_parameter (const char *value);

const char *mr_type_label (MrType type);

/* Faults. */

#define MR_ANY_SETTING "*"

/* The gravest fault, or NULL. A NULL `element` stands for any, and a NULL `name` for the element itself. */
const MrFault *mr_draft_fault (MrDraft *self, const MrElement *element, const char *name);

/* The draft's element that stands where `element`, a node's in some graph, does. */
MrElement *mr_draft_locate (MrDraft *self, const MrElement *element, const MrElement *top);

/* Finds at once what needs no input, and starts the engine on the rest. */
void mr_draft_check (MrDraft *self);
void mr_draft_cancel_check (MrDraft *self);
void mr_fault_free (gpointer fault);

/* Finds a node that has no id too. */
const MrNode *mr_draft_find_node (MrDraft *self, const MrGraph *graph);
