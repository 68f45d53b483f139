#include "canvas/paint.h"
#include "ui/driver.h"

#include <cairo-svg.h>

static void
point_at_node (TestEditor *editor, const char *id)
{
  MrCanvas *canvas = editor->window->canvas;
  const MrBox *box = &test_editor_node (editor, id)->box;
  MrBox visible = mr_canvas_get_visible (canvas);
  double zoom = mr_canvas_get_zoom (canvas);

  test_point_at (canvas, (box->x + box->width / 2 - visible.x) * zoom,
                 (box->y + box->height / 2 - visible.y) * zoom);
}

static gboolean
shows_whole (MrCanvas *canvas, const MrBox *box)
{
  MrBox visible = mr_canvas_get_visible (canvas);

  return visible.x <= box->x && visible.y <= box->y && visible.x + visible.width >= box->x + box->width
         && visible.y + visible.height >= box->y + box->height;
}

static void
test_select (TestEditor *editor, gconstpointer data)
{
  MrCanvas *canvas = editor->window->canvas;

  test_editor_open (editor, "flatten.millrace");
  point_at_node (editor, "flat");
  test_xdotool ("click 1");
  TEST_WAIT_UNTIL (mr_canvas_get_selected (canvas) == test_editor_node (editor, "flat"));

  test_xdotool ("key Right");
  TEST_WAIT_UNTIL (mr_canvas_get_selected (canvas) == test_editor_node (editor, "table"));

  point_at_node (editor, "entities");
  test_xdotool ("keydown ctrl click 1 keyup ctrl");
  TEST_WAIT_UNTIL (test_editor_node (editor, "entities")->selected);
  mr_window_show_graph (editor->window);
  g_assert_true (test_editor_node (editor, "table")->selected);
  g_assert_false (test_editor_node (editor, "flat")->selected);

  test_point_at (canvas, 10, 10);
  test_xdotool ("click 1");
  TEST_WAIT_UNTIL (!test_editor_node (editor, "table")->selected);
}

static void
test_pan (TestEditor *editor, gconstpointer data)
{
  MrCanvas *canvas = editor->window->canvas;

  test_editor_open (editor, "flatten.millrace");
  mr_window_show_node (editor->window, "flat");
  MrBox before = mr_canvas_get_visible (canvas);

  test_point_at (canvas, 20, 20);
  test_xdotool ("mousedown 1");
  test_point_at (canvas, 120, 70);
  test_xdotool ("mouseup 1");
  TEST_WAIT_UNTIL (mr_canvas_get_visible (canvas).x == before.x - 100);
  g_assert_cmpfloat (mr_canvas_get_visible (canvas).y, ==, before.y - 50);
  g_assert_true (test_editor_node (editor, "flat")->selected);
}

static void
test_zoom_about_pointer (TestEditor *editor, gconstpointer data)
{
  MrCanvas *canvas = editor->window->canvas;

  test_editor_open (editor, "flatten.millrace");
  MrBox before = mr_canvas_get_visible (canvas);

  test_point_at (canvas, 300, 100);
  test_xdotool ("keydown ctrl click 4 click 4 keyup ctrl");
  TEST_WAIT_UNTIL (test_find_label (editor->window, "156%"));
  MrBox after = mr_canvas_get_visible (canvas);
  g_assert_cmpfloat_with_epsilon (after.x + 300 / mr_canvas_get_zoom (canvas), before.x + 300, 1.5);
  g_assert_cmpfloat_with_epsilon (after.y + 100 / mr_canvas_get_zoom (canvas), before.y + 100, 1.5);

  test_xdotool ("key ctrl+9");
  TEST_WAIT_UNTIL (mr_canvas_get_zoom (canvas) == 1);
  g_assert_cmpfloat (mr_canvas_get_visible (canvas).x, ==, before.x);
}

static void
test_large_pipeline (TestEditor *editor, gconstpointer data)
{
  MrCanvas *canvas = editor->window->canvas;
  g_autoptr (GString) elements = g_string_new ("<read-csv id='n0' path='entities.csv'/>");

  for (int i = 1; i < 500; i++)
    g_string_append_printf (elements, "<merge id='n%d' from='n%d'/>", i, MAX (i - 20, 0));
  test_editor_open_elements (editor, elements->str);
  g_assert_true (shows_whole (canvas, &mr_canvas_get_scene (canvas)->bounds));

  test_xdotool ("key ctrl+0");
  TEST_WAIT_UNTIL (mr_canvas_get_zoom (canvas) == 1);
  mr_window_show_node (editor->window, "n499");
  g_assert_true (shows_whole (canvas, &test_editor_node (editor, "n499")->box));
  TEST_WAIT_UNTIL (test_editor_node (editor, "n499")->title.layout != NULL);

  /* What has never been in view has never been laid out. */
  g_assert_null (test_editor_node (editor, "n1")->title.layout);
}

static void
test_paint_as_svg (TestEditor *editor, gconstpointer data)
{
  test_editor_open (editor, "flatten.millrace");

  MrPipeline *pipeline = editor->window->pipeline;
  g_autoptr (MrScene) scene =
      mr_scene_new (mr_pipeline_get_graph (pipeline), mr_pipeline_get_document (pipeline));
  PangoContext *context = mr_paint_context_new (
      pango_context_get_font_description (gtk_widget_get_pango_context (GTK_WIDGET (editor->window))));
  g_autofree char *path = g_build_filename (editor->folder, "picture.svg", NULL);
  g_autofree char *svg = NULL;
  cairo_surface_t *surface = cairo_svg_surface_create (path, 900, 300);
  MrPainter painter = { cairo_create (surface), context, mr_theme_get (FALSE), scene->bounds, 4 };

  mr_paint_scene (&painter, scene);
  g_assert_cmpint (cairo_status (painter.cr), ==, CAIRO_STATUS_SUCCESS);
  g_object_unref (context);
  cairo_destroy (painter.cr);
  cairo_surface_destroy (surface);
  g_assert_true (g_file_get_contents (path, &svg, NULL, NULL));
  g_assert_nonnull (strstr (svg, "glyph"));
}

int
main (int argc, char **argv)
{
  test_editor_init (&argc, &argv);
  test_editor_add ("/canvas/select", test_select);
  test_editor_add ("/canvas/pan", test_pan);
  test_editor_add ("/canvas/zoom-about-pointer", test_zoom_about_pointer);
  test_editor_add ("/canvas/large-pipeline", test_large_pipeline);
  test_editor_add ("/canvas/paint-as-svg", test_paint_as_svg);
  return g_test_run ();
}
