#include "properties/properties.h"

#include <adwaita.h>

static void
show_attributes (GtkWindow *parent, const MrElement *root, const char *name, const char *id)
{
  GtkWidget *window = adw_preferences_window_new (), *page = adw_preferences_page_new ();

  MR_FOR_EACH_CHILD (element, root, name)
    {
      if (id && g_strcmp0 (mr_element_get (element, "id"), id) != 0)
        continue;
      GtkWidget *group = adw_preferences_group_new ();
      for (guint i = 0; i < element->attributes->len; i++)
        {
          const MrAttribute *attribute = &g_array_index (element->attributes, MrAttribute, i);
          adw_preferences_group_add (ADW_PREFERENCES_GROUP (group),
                                     g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "title",
                                                   attribute->name, "subtitle", attribute->value, NULL));
        }
      adw_preferences_page_add (ADW_PREFERENCES_PAGE (page), ADW_PREFERENCES_GROUP (group));
    }
  adw_preferences_window_add (ADW_PREFERENCES_WINDOW (window), ADW_PREFERENCES_PAGE (page));
  gtk_window_set_transient_for (GTK_WINDOW (window), parent);
  gtk_window_present (GTK_WINDOW (window));
}

void
mr_properties_edit_node (GtkWindow *parent, MrPipeline *pipeline, const char *id, const MrProblem *problem)
{
  show_attributes (parent, mr_element_first (mr_pipeline_get_document (pipeline), "pipeline"), NULL, id);
}

void
mr_properties_edit_parameters (GtkWindow *parent, MrPipeline *pipeline)
{
  show_attributes (parent, mr_element_first (mr_pipeline_get_document (pipeline), "pipeline"), "parameter",
                   NULL);
}
