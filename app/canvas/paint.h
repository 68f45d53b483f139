/* Paints a scene with cairo, in the scene's coordinates. */
#pragma once

#include "canvas/theme.h"

typedef struct
{
  cairo_t *cr;
  PangoContext *context; /* from mr_paint_context_new(), and the same one for a scene's whole life */
  const MrTheme *theme;
  MrBox visible; /* what lies outside may be left out */
  double scale;  /* device pixels to a unit; what would be too small to read is left out */
} MrPainter;

/* A context whose text keeps its shape at every zoom, so that it need be laid out only once. */
PangoContext *mr_paint_context_new (const PangoFontDescription *font);

/* Leaves the background to the caller. */
void mr_paint_scene (const MrPainter *painter, MrScene *scene);
