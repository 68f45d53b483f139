/* Pointer gestures on the editor's canvas, in the scene's coordinates. */
#pragma once

#include "canvas/canvas-private.h"
#include "ui/driver.h"

/* Opens these elements and places, at 100% and with the scene's origin in the canvas's corner. */
void test_canvas_open (TestEditor *editor, const char *elements, const char *places);

MrPoint test_canvas_middle (TestEditor *editor, const char *id);
MrPoint test_canvas_input (TestEditor *editor, const char *id, guint index);
MrPoint test_canvas_output (TestEditor *editor, const char *id, guint index);

void test_canvas_point_at (TestEditor *editor, MrPoint point);
void test_canvas_click (TestEditor *editor, MrPoint point);

/* The first leaves the button down. */
void test_canvas_hold (TestEditor *editor, MrPoint start, MrPoint end);
void test_canvas_drag (TestEditor *editor, MrPoint start, MrPoint end);

/* Whether the node exists, and its `from` is this; "" stands for none. */
gboolean test_canvas_is_fed (TestEditor *editor, const char *id, const char *from);
gboolean test_canvas_has_text (TestEditor *editor, const char *text);
