#pragma once

#include "canvas/canvas.h"

struct _MrCanvas
{
  GtkWidget parent_instance;
  MrPipeline *pipeline;
  MrScene *scene;
  PangoContext *text_context;

  /* The view. A point p of the scene is shown at p × zoom - offset. */
  double zoom;
  double offsets[2];             /* by GtkOrientation */
  GtkAdjustment *adjustments[2]; /* likewise */
  GtkScrollablePolicy policies[2];
  gboolean fitting;

  /* The gesture in progress. */
  double pointer[2];
  double offsets_at_press[2];
  double zoom_at_press;
  gboolean panning;
};

void mr_canvas_add_controllers (MrCanvas *self);
void mr_canvas_emit_selection_changed (MrCanvas *self);

/* At a point of the widget, or NULL. */
MrSceneNode *mr_canvas_node_at (MrCanvas *self, double x, double y);

void mr_canvas_set_adjustment (MrCanvas *self, GtkOrientation orientation, GtkAdjustment *adjustment);

/* Follows a change of size or of scene. */
void mr_canvas_update_view (MrCanvas *self);

void mr_canvas_scroll_to (MrCanvas *self, double offset_x, double offset_y);

/* What lies at this point of the widget stays there. */
void mr_canvas_zoom_about (MrCanvas *self, double zoom, double x, double y);
