/* Zooming with the wheel and by pinching. The scrolled window does the scrolling. */
#include "canvas/canvas-private.h"

#include <math.h>

#define TOUCHPAD_PIXELS_PER_STEP 40.0

static gboolean
scroll (MrCanvas *self, double x, double y, GtkEventControllerScroll *controller)
{
  if (!(gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller)) & GDK_CONTROL_MASK))
    return GDK_EVENT_PROPAGATE;
  if (gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_SURFACE)
    y /= TOUCHPAD_PIXELS_PER_STEP;
  mr_canvas_zoom_about (self, self->zoom * pow (MR_ZOOM_STEP, -y), self->pointer.x, self->pointer.y);
  return GDK_EVENT_STOP;
}

static void
begin_pinch (MrCanvas *self)
{
  self->zoom_at_pinch = self->zoom;
}

static void
update_pinch (MrCanvas *self, double scale, GtkGesture *gesture)
{
  double x;
  double y;

  if (gtk_gesture_get_bounding_box_center (gesture, &x, &y))
    mr_canvas_zoom_about (self, self->zoom_at_pinch * scale, x, y);
}

void
mr_canvas_add_navigation (MrCanvas *self)
{
  GtkGesture *pinch =
      mr_canvas_add_controller (self, gtk_gesture_zoom_new (), "begin", G_CALLBACK (begin_pinch));

  g_signal_connect_swapped (pinch, "scale-changed", G_CALLBACK (update_pinch), self);
  mr_canvas_add_controller (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_VERTICAL),
                            "scroll", G_CALLBACK (scroll));
}
