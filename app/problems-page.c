#include "problems-page.h"

#include "pipeline.h"

#define NODE_KEY "mr-node"

struct _MrProblemsPage
{
  AdwBin parent_instance;
  GtkStack *stack;
  GtkListBox *list;
};

G_DEFINE_FINAL_TYPE (MrProblemsPage, mr_problems_page, ADW_TYPE_BIN)

static guint node_activated_signal;

static char *
describe_place (const MrProblem *problem)
{
  const char *title = problem->node ? mr_pipeline_node_title (problem->node) : _("Pipeline");

  /* Translators: a node's label, and a line of the pipeline file. */
  return problem->line ? g_strdup_printf (_("%s, line %u"), title, problem->line) : g_strdup (title);
}

static GtkWidget *
row_new (const MrProblem *problem)
{
  gboolean is_warning = problem->kind == MR_PROBLEM_WARNING;
  GtkWidget *row = adw_action_row_new ();
  GtkWidget *icon =
      gtk_image_new_from_icon_name (is_warning ? "dialog-warning-symbolic" : "dialog-error-symbolic");
  g_autofree char *place = describe_place (problem);
  g_autofree char *message = g_utf8_make_valid (problem->message, -1);
  g_autofree char *title = g_markup_escape_text (message, -1);
  g_autofree char *subtitle = g_markup_escape_text (place, -1);

  gtk_widget_add_css_class (icon, is_warning ? "warning" : "error");
  gtk_accessible_update_property (GTK_ACCESSIBLE (icon), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  is_warning ? _("Warning") : _("Error"), -1);
  adw_action_row_add_prefix (ADW_ACTION_ROW (row), icon);
  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row), title);
  adw_action_row_set_subtitle (ADW_ACTION_ROW (row), subtitle);
  gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (row), problem->node != NULL);
  if (problem->node)
    g_object_set_data_full (G_OBJECT (row), NODE_KEY, g_strdup (problem->node->id), g_free);
  return row;
}

void
mr_problems_page_set_problems (MrProblemsPage *self, const GPtrArray *problems)
{
  GtkListBoxRow *row;

  while ((row = gtk_list_box_get_row_at_index (self->list, 0)))
    gtk_list_box_remove (self->list, GTK_WIDGET (row));
  for (guint i = 0; i < problems->len; i++)
    gtk_list_box_append (self->list, row_new (problems->pdata[i]));
  gtk_stack_set_visible_child_name (self->stack, problems->len ? "problems" : "placeholder");
}

static void
activate_row (MrProblemsPage *self, GObject *row)
{
  g_signal_emit (self, node_activated_signal, 0, g_object_get_data (row, NODE_KEY));
}

static void
mr_problems_page_class_init (MrProblemsPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  node_activated_signal = g_signal_new ("node-activated", MR_TYPE_PROBLEMS_PAGE, G_SIGNAL_RUN_LAST, 0, NULL,
                                        NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/millrace/Millrace/problems-page.ui");
  gtk_widget_class_bind_template_child (widget_class, MrProblemsPage, stack);
  gtk_widget_class_bind_template_child (widget_class, MrProblemsPage, list);
  gtk_widget_class_bind_template_callback (widget_class, activate_row);
}

static void
mr_problems_page_init (MrProblemsPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
