/* The pointer and the keys in the grid. */
#include "preview/grid-private.h"

#define GRIP 4
#define FAR (G_MAXINT / 2)

static gboolean
press_key (MrGrid *self, guint key, guint code, GdkModifierType modifiers)
{
  if (!self->sample || modifiers & GDK_ALT_MASK || !gtk_widget_is_focus (GTK_WIDGET (self)))
    return FALSE;

  gboolean leaps = (modifiers & GDK_CONTROL_MASK) != 0;
  int step = leaps ? FAR : 1;
  int page = MAX ((gtk_widget_get_height (GTK_WIDGET (self)) - self->heading_height) / self->row_height, 1);
  MrGridPlace place = self->cursor;

  /* The keypad's keys come in the same order as the others. */
  if (key >= GDK_KEY_KP_Home && key <= GDK_KEY_KP_End)
    key = key - GDK_KEY_KP_Home + GDK_KEY_Home;
  if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    place.column += key == GDK_KEY_Left ? -step : step;
  else if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    place.row += key == GDK_KEY_Up ? -step : step;
  else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    place.row += key == GDK_KEY_Page_Up ? -page : page;
  else if (key == GDK_KEY_Home || key == GDK_KEY_End)
    {
      place.column = key == GDK_KEY_Home ? 0 : FAR;
      place.row = leaps ? place.column : place.row;
    }
  else
    return FALSE;
  mr_grid_select (self, modifiers & GDK_SHIFT_MASK ? self->anchor : place, place);
  mr_grid_reveal (self, self->cursor);
  return TRUE;
}

/* The column whose heading ends at a point, or -1. */
static int
find_edge (MrGrid *self, double x, double y)
{
  if (!self->sample || y >= self->heading_height)
    return -1;

  MrGridPlace place = mr_grid_find_place (self, x - GRIP, y);
  GdkRectangle box = mr_grid_get_box (self, place);
  return ABS (box.x + box.width - x) <= GRIP ? place.column : -1;
}

static void
show_pointer (MrGrid *self, double x, double y)
{
  const char *name = NULL;

  if (self->resized >= 0 || find_edge (self, x, y) >= 0)
    name = "col-resize";
  else if (y < self->heading_height)
    name = "pointer";
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), name);
}

/* A press on a heading or a row's number selects whole columns or rows. */
static void
select_up_to (MrGrid *self, MrGridPlace anchor, MrGridPlace cursor)
{
  mr_grid_select (self, anchor, cursor);
  if (self->pressed.column < 0)
    gtk_widget_activate_action (GTK_WIDGET (self), "grid.select-rows", NULL);
  if (self->pressed.row < 0)
    gtk_widget_activate_action (GTK_WIDGET (self), "grid.select-columns", NULL);
}

static gboolean
extends (gpointer gesture)
{
  return (gtk_event_controller_get_current_event_state (gesture) & GDK_SHIFT_MASK) != 0;
}

static void
begin_drag (MrGrid *self, double x, double y, GtkGestureDrag *gesture)
{
  gtk_widget_grab_focus (GTK_WIDGET (self));
  self->resized = find_edge (self, x, y);
  if (!self->sample || self->resized >= 0)
    return;
  self->pressed = mr_grid_find_place (self, x, y);
  select_up_to (self, extends (gesture) ? self->anchor : self->pressed, self->pressed);
}

static void
update_drag (MrGrid *self, double across, double down, GtkGestureDrag *gesture)
{
  double x, y;

  if (!self->sample || !gtk_gesture_drag_get_start_point (gesture, &x, &y))
    return;
  x += across;
  y += down;
  if (self->resized >= 0)
    {
      mr_grid_resize_column (self, self->resized,
                             (int) x - mr_grid_get_box (self, (MrGridPlace){ self->resized, -1 }).x);
      return;
    }

  /* Past the near edges lies the cell before the first in view, which scrolls back. */
  MrGridPlace place = mr_grid_find_place (self, MAX (x, self->gutter_width), MAX (y, self->heading_height));
  place.column -= x < self->gutter_width;
  place.row -= y < self->heading_height;
  select_up_to (self, self->anchor, place);
  mr_grid_reveal (self, (MrGridPlace){ self->pressed.column < 0 ? -1 : self->cursor.column,
                                       self->pressed.row < 0 ? -1 : self->cursor.row });
}

static void
end_drag (MrGrid *self, double across, double down, GtkGestureDrag *gesture)
{
  if (self->resized < 0 && self->pressed.row < 0 && self->pressed.column >= 0 && !extends (gesture)
      && self->anchor.column == self->cursor.column)
    gtk_widget_activate_action (GTK_WIDGET (self), "grid.activate", NULL);
  self->resized = -1;
}

static void
show_menu (MrGrid *self, GdkRectangle spot)
{
  if (!self->menu)
    {
      g_autoptr (GtkBuilder) builder =
          gtk_builder_new_from_resource ("/org/millrace/Millrace/preview/grid-menu.ui");

      self->menu = gtk_popover_menu_new_from_model (G_MENU_MODEL (gtk_builder_get_object (builder, "menu")));
      gtk_popover_set_has_arrow (GTK_POPOVER (self->menu), FALSE);
      gtk_widget_set_parent (self->menu, GTK_WIDGET (self));
    }
  gtk_popover_set_pointing_to (GTK_POPOVER (self->menu), &spot);
  gtk_popover_popup (GTK_POPOVER (self->menu));
}

static void
click_for_menu (MrGrid *self, int n_presses, double x, double y)
{
  if (!self->sample)
    return;

  GdkRectangle selection = mr_grid_get_selection (self);
  self->pressed = mr_grid_find_place (self, x, y);
  if (!self->has_selection
      || !gdk_rectangle_contains_point (&selection, self->pressed.column, self->pressed.row))
    select_up_to (self, self->pressed, self->pressed);
  gtk_widget_grab_focus (GTK_WIDGET (self));
  show_menu (self, (GdkRectangle){ (int) x, (int) y, 1, 1 });
}

static gboolean
press_for_menu (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  MrGrid *self = MR_GRID (widget);

  if (!self->sample)
    return FALSE;
  mr_grid_reveal (self, self->cursor);
  show_menu (self, mr_grid_get_box (self, self->cursor));
  return TRUE;
}

void
mr_grid_class_add_input (GtkWidgetClass *class)
{
  gtk_widget_class_add_binding (class, GDK_KEY_Menu, 0, press_for_menu, NULL);
  gtk_widget_class_add_binding (class, GDK_KEY_F10, GDK_SHIFT_MASK, press_for_menu, NULL);
}

static gpointer
add_controller (MrGrid *self, gpointer controller, const char *signal, GCallback handler)
{
  g_signal_connect_swapped (controller, signal, handler, self);
  gtk_widget_add_controller (GTK_WIDGET (self), controller);
  return controller;
}

void
mr_grid_add_controllers (MrGrid *self)
{
  gpointer drag = add_controller (self, gtk_gesture_drag_new (), "drag-begin", G_CALLBACK (begin_drag));
  gpointer click = add_controller (self, gtk_gesture_click_new (), "pressed", G_CALLBACK (click_for_menu));

  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (update_drag), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (end_drag), self);
  gtk_gesture_single_set_button (click, GDK_BUTTON_SECONDARY);
  add_controller (self, gtk_event_controller_motion_new (), "motion", G_CALLBACK (show_pointer));
  add_controller (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (press_key));
}
