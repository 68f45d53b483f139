#include "canvas/canvas-private.h"

#include "canvas/paint.h"

#include <adwaita.h>
#include <math.h>

#define GRID_PITCH 20.0
#define LEAST_GRID_PIXELS 14.0

enum
{
  PROPERTY_ZOOM = 1,
  PROPERTY_HADJUSTMENT,
  PROPERTY_VADJUSTMENT,
  PROPERTY_HSCROLL_POLICY,
  PROPERTY_VSCROLL_POLICY,
};

G_DEFINE_FINAL_TYPE_WITH_CODE (MrCanvas, mr_canvas, GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

static guint selection_changed_signal;

/* One row of dots is drawn, and stamped down the view. */
static void
paint_grid (MrCanvas *self, cairo_t *cr, const MrTheme *theme, int width, int height)
{
  double pitch = GRID_PITCH * self->zoom;

  while (pitch < LEAST_GRID_PIXELS)
    pitch *= 2;

  cairo_surface_t *row = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width, 2);
  cairo_t *row_cr = cairo_create (row);
  for (int i = 0; (i - 1) * pitch < width; i++)
    cairo_rectangle (row_cr, round (i * pitch - fmod (self->offsets[0], pitch)), 0, 1.5, 1.5);
  mr_draw_set_color (row_cr, theme->grid);
  cairo_fill (row_cr);
  cairo_destroy (row_cr);

  for (int i = 0; (i - 1) * pitch < height; i++)
    {
      cairo_set_source_surface (cr, row, 0, round (i * pitch - fmod (self->offsets[1], pitch)));
      cairo_paint (cr);
    }
  cairo_surface_destroy (row);
}

static void
mr_canvas_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  MrCanvas *self = MR_CANVAS (widget);
  int width = gtk_widget_get_width (widget);
  int height = gtk_widget_get_height (widget);
  MrPainter painter = {
    .cr = gtk_snapshot_append_cairo (snapshot, &GRAPHENE_RECT_INIT (0, 0, width, height)),
    .context = self->text_context,
    .theme = mr_theme_get (adw_style_manager_get_dark (adw_style_manager_get_default ())),
    .visible = mr_canvas_get_visible (self),
    .scale = self->zoom * gtk_widget_get_scale_factor (widget),
  };

  mr_draw_set_color (painter.cr, painter.theme->background);
  cairo_paint (painter.cr);
  paint_grid (self, painter.cr, painter.theme, width, height);
  cairo_translate (painter.cr, -self->offsets[0], -self->offsets[1]);
  cairo_scale (painter.cr, self->zoom, self->zoom);
  if (self->scene)
    mr_paint_scene (&painter, self->scene);
  cairo_destroy (painter.cr);
}

static void
mr_canvas_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  mr_canvas_update_view (MR_CANVAS (widget));
}

static gboolean
mr_canvas_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  MrCanvas *self = MR_CANVAS (widget);
  MrSceneNode *node = by_keyboard ? mr_canvas_get_selected (self) : mr_canvas_node_at (self, x, y);
  g_autofree char *text = node ? mr_scene_node_describe (node) : NULL;

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

static void
mr_canvas_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  MrCanvas *self = MR_CANVAS (object);

  if (id == PROPERTY_ZOOM)
    g_value_set_double (value, self->zoom);
  else if (id <= PROPERTY_VADJUSTMENT)
    g_value_set_object (value, self->adjustments[id == PROPERTY_VADJUSTMENT]);
  else
    g_value_set_enum (value, self->policies[id == PROPERTY_VSCROLL_POLICY]);
}

static void
mr_canvas_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  MrCanvas *self = MR_CANVAS (object);

  if (id <= PROPERTY_VADJUSTMENT)
    mr_canvas_set_adjustment (self, id == PROPERTY_VADJUSTMENT, g_value_get_object (value));
  else
    self->policies[id == PROPERTY_VSCROLL_POLICY] = g_value_get_enum (value);
}

static void
mr_canvas_dispose (GObject *object)
{
  MrCanvas *self = MR_CANVAS (object);

  mr_canvas_set_adjustment (self, GTK_ORIENTATION_HORIZONTAL, NULL);
  mr_canvas_set_adjustment (self, GTK_ORIENTATION_VERTICAL, NULL);
  g_clear_pointer (&self->scene, mr_scene_free);
  g_clear_object (&self->text_context);
  g_clear_object (&self->pipeline);
  G_OBJECT_CLASS (mr_canvas_parent_class)->dispose (object);
}

static void
mr_canvas_class_init (MrCanvasClass *class)
{
  GObjectClass *object_class = G_OBJECT_CLASS (class);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  object_class->get_property = mr_canvas_get_property;
  object_class->set_property = mr_canvas_set_property;
  object_class->dispose = mr_canvas_dispose;
  widget_class->snapshot = mr_canvas_snapshot;
  widget_class->size_allocate = mr_canvas_size_allocate;
  widget_class->query_tooltip = mr_canvas_query_tooltip;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);

  g_object_class_install_property (
      object_class, PROPERTY_ZOOM,
      g_param_spec_double ("zoom", NULL, NULL, 0, G_MAXDOUBLE, 1, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
  g_object_class_override_property (object_class, PROPERTY_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROPERTY_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROPERTY_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROPERTY_VSCROLL_POLICY, "vscroll-policy");
  selection_changed_signal = g_signal_new ("selection-changed", MR_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL,
                                           NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("node-activated", MR_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_STRING);
}

static void
mr_canvas_init (MrCanvas *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  self->zoom = 1;
  self->fitting = TRUE;
  self->text_context =
      mr_paint_context_new (pango_context_get_font_description (gtk_widget_get_pango_context (widget)));
  gtk_widget_set_focusable (widget, TRUE);
  gtk_widget_set_has_tooltip (widget, TRUE);
  gtk_widget_set_overflow (widget, GTK_OVERFLOW_HIDDEN);
  mr_canvas_add_controllers (self);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
}

void
mr_canvas_set_scene (MrCanvas *self, MrScene *scene)
{
  g_autoptr (MrScene) old = self->scene;

  self->scene = scene;
  for (guint i = 0; old && i < old->n_nodes; i++)
    {
      MrSceneNode *node = old->nodes[i].selected ? mr_scene_find_node (scene, old->nodes[i].id) : NULL;

      if (node)
        node->selected = TRUE;
    }
  mr_canvas_update_view (self);
}

MrScene *
mr_canvas_get_scene (MrCanvas *self)
{
  return self->scene;
}

void
mr_canvas_emit_selection_changed (MrCanvas *self)
{
  MrSceneNode *node = mr_canvas_get_selected (self);
  g_autofree char *description = node ? mr_scene_node_describe (node) : g_strdup ("");

  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, description,
                                  -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  g_signal_emit (self, selection_changed_signal, 0);
}

void
mr_canvas_select (MrCanvas *self, MrSceneNode *node)
{
  for (guint i = 0; self->scene && i < self->scene->n_nodes; i++)
    self->scene->nodes[i].selected = &self->scene->nodes[i] == node;
  mr_canvas_emit_selection_changed (self);
}

MrSceneNode *
mr_canvas_get_selected (MrCanvas *self)
{
  MrSceneNode *found = NULL;

  for (guint i = 0; self->scene && i < self->scene->n_nodes; i++)
    if (self->scene->nodes[i].selected)
      {
        if (found)
          return NULL;
        found = &self->scene->nodes[i];
      }
  return found;
}
