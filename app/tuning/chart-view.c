#include "tuning/chart-view.h"

#include "report/chart.h"

#include <adwaita.h>

#define LEAST_WIDTH 400
#define LEAST_HEIGHT 220

struct _MrChartView
{
  GtkWidget parent_instance;
  MrChart *chart;
};

G_DEFINE_FINAL_TYPE (MrChartView, mr_chart_view, GTK_TYPE_WIDGET)

static void
mr_chart_view_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *least, int *natural,
                       int *least_baseline, int *natural_baseline)
{
  *least = *natural = orientation == GTK_ORIENTATION_HORIZONTAL ? LEAST_WIDTH : LEAST_HEIGHT;
}

static void
mr_chart_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  int width = gtk_widget_get_width (widget);
  int height = gtk_widget_get_height (widget);
  cairo_t *cr = gtk_snapshot_append_cairo (snapshot, &GRAPHENE_RECT_INIT (0, 0, width, height));

  mr_chart_draw (MR_CHART_VIEW (widget)->chart, cr, gtk_widget_get_pango_context (widget), width, height,
                 adw_style_manager_get_dark (adw_style_manager_get_default ()));
  cairo_destroy (cr);
}

static gboolean
mr_chart_view_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  MrChart *chart = MR_CHART_VIEW (widget)->chart;
  guint64 values;

  if (!mr_chart_find_values (chart, x, &values))
    return FALSE;

  g_autofree char *text = mr_chart_describe_values (chart, values);
  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

static void
mr_chart_view_finalize (GObject *object)
{
  mr_chart_free (MR_CHART_VIEW (object)->chart);
  G_OBJECT_CLASS (mr_chart_view_parent_class)->finalize (object);
}

static void
mr_chart_view_class_init (MrChartViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = mr_chart_view_finalize;
  widget_class->measure = mr_chart_view_measure;
  widget_class->snapshot = mr_chart_view_snapshot;
  widget_class->query_tooltip = mr_chart_view_query_tooltip;
  gtk_widget_class_set_css_name (widget_class, "chart");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
mr_chart_view_init (MrChartView *self)
{
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  gtk_widget_add_css_class (GTK_WIDGET (self), "card");
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
}

GtkWidget *
mr_chart_view_new (const MrFieldStatistics *field)
{
  MrChartView *self = g_object_new (MR_TYPE_CHART_VIEW, NULL);

  self->chart = mr_chart_new (field);

  g_autofree char *description = mr_chart_describe_count (self->chart);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, field->name,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, description, -1);
  return GTK_WIDGET (self);
}
