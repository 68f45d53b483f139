/* A view of a scene, as large as its viewport, that pans, zooms and selects.
 * Emits "selection-changed", and notifies "zoom". */
#pragma once

#include "canvas/scene.h"

#include <gtk/gtk.h>

#define MR_ZOOM_STEP 1.25

#define MR_TYPE_CANVAS (mr_canvas_get_type ())
G_DECLARE_FINAL_TYPE (MrCanvas, mr_canvas, MR, CANVAS, GtkWidget)

/* Takes the scene. The view stays where it is, and nodes stay selected. */
void mr_canvas_set_scene (MrCanvas *self, MrScene *scene);

/* NULL until one is set. Whoever changes it queues a draw. */
MrScene *mr_canvas_get_scene (MrCanvas *self);

/* Selects only this node, or nothing if it is NULL. */
void mr_canvas_select (MrCanvas *self, MrSceneNode *node);

/* The selected node if there is just one, or NULL. */
MrSceneNode *mr_canvas_get_selected (MrCanvas *self);

/* Scrolls no further than it takes to show the node. */
void mr_canvas_reveal (MrCanvas *self, const MrSceneNode *node);

double mr_canvas_get_zoom (MrCanvas *self);

/* About the middle of the view. */
void mr_canvas_set_zoom (MrCanvas *self, double zoom);

/* Shows the whole scene, at 100% or less, and goes on doing so until the view is moved. */
void mr_canvas_zoom_to_fit (MrCanvas *self);

/* The part of the scene that is in view. */
MrBox mr_canvas_get_visible (MrCanvas *self);
