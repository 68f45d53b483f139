#include "tuning/statistics-page.h"

#include "pipeline.h"
#include "report/chart-drawing.h"
#include "report/text.h"
#include "tuning/chart-view.h"

struct _MrStatisticsPage
{
  AdwBin parent_instance;
  MrJob *job;
  GPtrArray *flattens; /* MrNode, of the job's graph, in the chooser's order */

  GtkStack *stack;
  GtkLabel *placeholder;
  GtkWidget *content, *stale_notice;
  GtkDropDown *chooser;
  GtkLabel *title, *rows_in, *unique_keys, *rows_out, *overflow_rows;
  GtkFlowBox *charts;
};

G_DEFINE_FINAL_TYPE (MrStatisticsPage, mr_statistics_page, ADW_TYPE_BIN)

static const MrNode *
shown_node (MrStatisticsPage *self)
{
  guint index = gtk_drop_down_get_selected (self->chooser);

  return index < self->flattens->len ? self->flattens->pdata[index] : NULL;
}

static void
show_count (GtkLabel *label, guint64 count)
{
  g_autofree char *text = mr_format_count (count);

  gtk_label_set_text (label, text);
}

static void
show_chosen (MrStatisticsPage *self)
{
  const MrNode *node = shown_node (self);
  GtkFlowBoxChild *child;

  gtk_stack_set_visible_child_name (self->stack, node ? "statistics" : "placeholder");
  while ((child = gtk_flow_box_get_child_at_index (self->charts, 0)))
    gtk_flow_box_remove (self->charts, GTK_WIDGET (child));
  if (!node)
    return;

  const MrLoadStatistics *load = node->figures.load;
  gtk_label_set_text (self->title, mr_pipeline_node_title (node));
  show_count (self->rows_in, load->rows_in);
  show_count (self->unique_keys, load->unique_keys);
  show_count (self->rows_out, load->rows_out);
  show_count (self->overflow_rows, load->rows_out - load->unique_keys);
  gtk_flow_box_set_max_children_per_line (self->charts, CLAMP (load->n_fields, 1, 3));
  for (guint i = 0; i < load->n_fields; i++)
    gtk_flow_box_append (self->charts, mr_chart_view_new (&load->fields[i]));
}

static void
copy_report (MrStatisticsPage *self)
{
  g_autofree char *report = mr_report_load_statistics (shown_node (self)->figures.load);

  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), report);
  gtk_widget_activate_action (GTK_WIDGET (self), "win.toast", "s", _("Report copied"));
}

void
mr_statistics_page_show_node (MrStatisticsPage *self, const char *id)
{
  for (guint i = 0; i < self->flattens->len; i++)
    if (g_strcmp0 (((const MrNode *) self->flattens->pdata[i])->id, id) == 0)
      gtk_drop_down_set_selected (self->chooser, i);
}

void
mr_statistics_page_set_stale (MrStatisticsPage *self, gboolean stale)
{
  gtk_widget_set_opacity (self->content, stale ? 0.45 : 1);
  gtk_widget_set_visible (self->stale_notice, stale);
}

gboolean
mr_statistics_page_set_job (MrStatisticsPage *self, MrJob *job)
{
  const MrGraph *graph = mr_job_get_graph (job);
  const MrNode *shown = shown_node (self);
  g_autofree char *shown_id = shown ? g_strdup (shown->id) : NULL;
  g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);

  g_ptr_array_set_size (self->flattens, 0);
  g_set_object (&self->job, job);
  for (guint i = 0; i < graph->nodes->len; i++)
    {
      MrNode *node = graph->nodes->pdata[i];

      if (!node->figures.load)
        continue;
      g_ptr_array_add (self->flattens, node);
      gtk_string_list_append (titles, mr_pipeline_node_title (node));
    }

  gtk_label_set_text (self->placeholder, _("Only a Flatten node gathers load statistics"));
  gtk_widget_set_visible (GTK_WIDGET (self->chooser), self->flattens->len > 1);
  gtk_widget_set_visible (GTK_WIDGET (self->title), self->flattens->len <= 1);
  gtk_drop_down_set_model (self->chooser, G_LIST_MODEL (titles));
  mr_statistics_page_show_node (self, shown_id);
  show_chosen (self);
  return self->flattens->len > 0;
}

static void
mr_statistics_page_finalize (GObject *object)
{
  MrStatisticsPage *self = MR_STATISTICS_PAGE (object);

  g_ptr_array_unref (self->flattens);
  g_clear_object (&self->job);
  G_OBJECT_CLASS (mr_statistics_page_parent_class)->finalize (object);
}

static void
mr_statistics_page_class_init (MrStatisticsPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = mr_statistics_page_finalize;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/millrace/Millrace/tuning/statistics-page.ui");
  gtk_widget_class_bind_template_child (widget_class, MrStatisticsPage, stack);
  gtk_widget_class_bind_template_child (widget_class, MrStatisticsPage, placeholder);
  gtk_widget_class_bind_template_child (widget_class, MrStatisticsPage, content);
  gtk_widget_class_bind_template_child (widget_class, MrStatisticsPage, stale_notice);
  gtk_widget_class_bind_template_child (widget_class, MrStatisticsPage, chooser);
  gtk_widget_class_bind_template_child (widget_class, MrStatisticsPage, title);
  gtk_widget_class_bind_template_child (widget_class, MrStatisticsPage, rows_in);
  gtk_widget_class_bind_template_child (widget_class, MrStatisticsPage, unique_keys);
  gtk_widget_class_bind_template_child (widget_class, MrStatisticsPage, rows_out);
  gtk_widget_class_bind_template_child (widget_class, MrStatisticsPage, overflow_rows);
  gtk_widget_class_bind_template_child (widget_class, MrStatisticsPage, charts);
  gtk_widget_class_bind_template_callback (widget_class, show_chosen);
  gtk_widget_class_bind_template_callback (widget_class, copy_report);
}

static void
mr_statistics_page_init (MrStatisticsPage *self)
{
  self->flattens = g_ptr_array_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
}
