/* The pointer and the keyboard on a canvas. */
#include "canvas/canvas-private.h"

#include <math.h>

#define TOUCHPAD_PIXELS_PER_STEP 40.0

static void
press (MrCanvas *self, int n_presses, double x, double y, GtkEventController *controller)
{
  MrSceneNode *node = mr_canvas_node_at (self, x, y);

  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (!node)
    return;
  if (gtk_event_controller_get_current_event_state (controller) & (GDK_CONTROL_MASK | GDK_SHIFT_MASK))
    {
      node->selected = !node->selected;
      mr_canvas_emit_selection_changed (self);
    }
  else
    mr_canvas_select (self, node);
}

/* A press on the background may start a pan, so the selection is dropped only at a release that ends none. */
static void
release (MrCanvas *self, int n_presses, double x, double y)
{
  if (!mr_canvas_node_at (self, x, y))
    mr_canvas_select (self, NULL);
}

static void
begin_drag (MrCanvas *self)
{
  self->offsets_at_press[0] = self->offsets[0];
  self->offsets_at_press[1] = self->offsets[1];
}

static void
update_drag (MrCanvas *self, double x, double y, GtkGesture *gesture)
{
  /* Claiming any sooner would take the presses of a click. */
  if (!self->panning && gtk_drag_check_threshold (GTK_WIDGET (self), 0, 0, (int) x, (int) y))
    {
      self->panning = TRUE;
      gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
      gtk_widget_set_cursor_from_name (GTK_WIDGET (self), "grabbing");
    }
  if (self->panning)
    mr_canvas_scroll_to (self, self->offsets_at_press[0] - x, self->offsets_at_press[1] - y);
}

static void
end_drag (MrCanvas *self)
{
  self->panning = FALSE;
  gtk_widget_set_cursor (GTK_WIDGET (self), NULL);
}

static void
track_pointer (MrCanvas *self, double x, double y)
{
  self->pointer[0] = x;
  self->pointer[1] = y;
}

static gboolean
scroll (MrCanvas *self, double x, double y, GtkEventControllerScroll *controller)
{
  if (!(gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller)) & GDK_CONTROL_MASK))
    return GDK_EVENT_PROPAGATE;
  if (gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_SURFACE)
    y /= TOUCHPAD_PIXELS_PER_STEP;
  mr_canvas_zoom_about (self, self->zoom * pow (MR_ZOOM_STEP, -y), self->pointer[0], self->pointer[1]);
  return GDK_EVENT_STOP;
}

static void
begin_pinch (MrCanvas *self)
{
  self->zoom_at_press = self->zoom;
}

static void
update_pinch (MrCanvas *self, double scale, GtkGesture *gesture)
{
  double x;
  double y;

  if (gtk_gesture_get_bounding_box_center (gesture, &x, &y))
    mr_canvas_zoom_about (self, self->zoom_at_press * scale, x, y);
}

static gboolean
move_selection (MrCanvas *self, int step_x, int step_y)
{
  MrSceneNode *selected = mr_canvas_get_selected (self);
  MrSceneNode *next =
      selected ? mr_scene_node_beside (self->scene, selected, step_x, step_y) : self->scene->nodes;

  if (next)
    {
      mr_canvas_select (self, next);
      mr_canvas_reveal (self, next);
    }
  return GDK_EVENT_STOP;
}

static gboolean
press_key (MrCanvas *self, guint key, guint code, GdkModifierType state)
{
  if (!self->scene || (state & gtk_accelerator_get_default_mod_mask ()))
    return GDK_EVENT_PROPAGATE;

  switch (key)
    {
    case GDK_KEY_Left:
      return move_selection (self, -1, 0);
    case GDK_KEY_Right:
      return move_selection (self, 1, 0);
    case GDK_KEY_Up:
      return move_selection (self, 0, -1);
    case GDK_KEY_Down:
      return move_selection (self, 0, 1);
    case GDK_KEY_Escape:
      mr_canvas_select (self, NULL);
      return GDK_EVENT_STOP;
    default:
      return GDK_EVENT_PROPAGATE;
    }
}

/* Returns the controller, with one of its signals connected to a handler that takes the canvas first. */
static gpointer
add_controller (MrCanvas *self, gpointer controller, const char *signal, GCallback handler)
{
  gtk_widget_add_controller (GTK_WIDGET (self), controller);
  g_signal_connect_swapped (controller, signal, handler, self);
  return controller;
}

void
mr_canvas_add_controllers (MrCanvas *self)
{
  GtkGesture *click = add_controller (self, gtk_gesture_click_new (), "pressed", G_CALLBACK (press));
  GtkGesture *drag = add_controller (self, gtk_gesture_drag_new (), "drag-begin", G_CALLBACK (begin_drag));
  GtkGesture *pinch = add_controller (self, gtk_gesture_zoom_new (), "begin", G_CALLBACK (begin_pinch));
  GtkEventController *motion =
      add_controller (self, gtk_event_controller_motion_new (), "motion", G_CALLBACK (track_pointer));

  g_signal_connect_swapped (click, "released", G_CALLBACK (release), self);
  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (drag), 0);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (update_drag), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (end_drag), self);
  g_signal_connect_swapped (pinch, "scale-changed", G_CALLBACK (update_pinch), self);
  g_signal_connect_swapped (motion, "enter", G_CALLBACK (track_pointer), self);
  add_controller (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_VERTICAL), "scroll",
                  G_CALLBACK (scroll));
  add_controller (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (press_key));
}
