/* A searchable list of the node kinds, as a sidebar. Dragging a row to the canvas adds a node there, and
 * activating a row adds one that is wired to the selection. Grabbing its focus starts a search. */
#pragma once

#include "canvas/canvas.h"

#define MR_TYPE_PALETTE (mr_palette_get_type ())
G_DECLARE_FINAL_TYPE (MrPalette, mr_palette, MR, PALETTE, GtkWidget)

void mr_palette_set_canvas (MrPalette *self, MrCanvas *canvas);

/* Makes it the canvas's own list of what to add: with a line of help on each kind, with the first one chosen,
 * and only of kinds that have the ports that are needed. */
void mr_palette_offer (MrPalette *self, gboolean needs_input, gboolean needs_output);

/* Takes the focus, and goes on from `text` as if that had been typed. */
void mr_palette_search (MrPalette *self, const char *text);
