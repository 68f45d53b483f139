/* A picture of the pipeline. Text and icons need the main thread, so it is recorded there, and rendered and
 * written on another. */
#include "canvas/canvas-private.h"
#include "io/output-file.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <math.h>

#define MARGIN 32.0
#define ICON_SCALE 4.0
#define PNG_SCALE 2.0
#define MOST_PNG_SIDE 30000.0
#define MOST_PNG_PIXELS 64e6

typedef struct
{
  char *path;
  MrBox bounds;
  GByteArray *bytes;
  cairo_surface_t *surface; /* only records until it is finished; NULL for an unknown format */
} Picture;

static void
picture_free (Picture *picture)
{
  cairo_surface_destroy (picture->surface);
  g_byte_array_unref (picture->bytes);
  g_free (picture->path);
  g_free (picture);
}

static cairo_status_t
append_bytes (void *bytes, const unsigned char *data, unsigned int length)
{
  g_byte_array_append (bytes, data, length);
  return CAIRO_STATUS_SUCCESS;
}

static MrBox
measure (const MrScene *scene)
{
  MrBox bounds = { 0 };

  MR_FOR_EACH_NODE (node, scene)
    {
      MrBox ink = mr_scene_node_ink (node);

      bounds = mr_box_union (&bounds, &ink);
    }
  MR_FOR_EACH_WIRE (wire, scene)
    {
      MrBox ink = mr_scene_wire_ink (wire);

      bounds = mr_box_union (&bounds, &ink);
    }
  MR_FOR_EACH_NOTE (note, scene)
    bounds = mr_box_union (&bounds, &note->box);
  return mr_box_grow (&bounds, MARGIN);
}

static cairo_surface_t *
create_surface (const Picture *picture)
{
  g_autofree char *name = g_ascii_strdown (picture->path, -1);
  cairo_rectangle_t page = { 0, 0, picture->bounds.width, picture->bounds.height };

  if (g_str_has_suffix (name, ".svg"))
    return cairo_svg_surface_create_for_stream (append_bytes, picture->bytes, page.width, page.height);
  if (g_str_has_suffix (name, ".pdf"))
    return cairo_pdf_surface_create_for_stream (append_bytes, picture->bytes, page.width, page.height);
  return g_str_has_suffix (name, ".png") ? cairo_recording_surface_create (CAIRO_CONTENT_COLOR_ALPHA, &page)
                                         : NULL;
}

/* In the light style, and without the selection, the problems or the figures. */
static Picture *
record (MrCanvas *self, const char *path)
{
  g_autoptr (MrScene) scene =
      mr_scene_new (mr_pipeline_get_graph (self->pipeline), mr_pipeline_get_document (self->pipeline));
  Picture *picture = g_new (Picture, 1);

  *picture = (Picture){ g_strdup (path), measure (scene), g_byte_array_new () };
  picture->surface = create_surface (picture);
  if (!picture->surface)
    return picture;
  MR_FOR_EACH_NODE (node, scene)
    node->spare_input = node->spare_output = FALSE;

  cairo_t *cr = cairo_create (picture->surface);
  cairo_set_source_rgb (cr, 1, 1, 1);
  cairo_paint (cr);
  cairo_translate (cr, -picture->bounds.x, -picture->bounds.y);
  mr_paint_scene (&(MrPainter){ cr, self->text_context, mr_theme_get (FALSE), picture->bounds, ICON_SCALE },
                  scene);
  cairo_destroy (cr);
  return picture;
}

static cairo_status_t
render_png (const Picture *picture)
{
  double width = picture->bounds.width;
  double height = picture->bounds.height;
  double scale =
      fmin (PNG_SCALE, fmin (MOST_PNG_SIDE / fmax (width, height), sqrt (MOST_PNG_PIXELS / width / height)));
  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_RGB24, MAX ((int) (width * scale), 1),
                                                       MAX ((int) (height * scale), 1));
  cairo_t *cr = cairo_create (image);

  cairo_scale (cr, scale, scale);
  cairo_set_source_surface (cr, picture->surface, 0, 0);
  cairo_paint (cr);
  cairo_destroy (cr);

  cairo_status_t status = cairo_surface_write_to_png_stream (image, append_bytes, picture->bytes);
  cairo_surface_destroy (image);
  return status;
}

static gboolean
render (const Picture *picture, GError **error)
{
  cairo_status_t status = CAIRO_STATUS_SUCCESS;

  if (!picture->surface)
    return mr_fail (error, MR_ERROR_OUTPUT, _("The name of a picture must end in .png, .svg or .pdf."));
  if (cairo_surface_get_type (picture->surface) == CAIRO_SURFACE_TYPE_RECORDING)
    status = render_png (picture);
  cairo_surface_finish (picture->surface);
  status = status ? status : cairo_surface_status (picture->surface);
  return !status
         || mr_fail (error, MR_ERROR_OUTPUT,
                     _("The picture could not be drawn: %s"), cairo_status_to_string (status));
}

static void
write_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Picture *picture = data;
  const GByteArray *bytes = picture->bytes;
  GError *error = NULL;

  if (render (picture, &error) && !g_cancellable_set_error_if_cancelled (cancellable, &error)
      && mr_output_file_replace (picture->path, bytes->data, bytes->len, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
hand_on (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  GError *error = NULL;

  if (g_task_propagate_boolean (G_TASK (result), &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

void
mr_canvas_export_async (MrCanvas *self, const char *path, GCancellable *cancellable,
                        GAsyncReadyCallback callback, gpointer data)
{
  g_return_if_fail (self->pipeline != NULL);

  /* The thread has a task of its own, so that it never holds the last reference to a widget. */
  g_autoptr (GTask) writing =
      g_task_new (NULL, cancellable, hand_on, g_task_new (self, cancellable, callback, data));
  g_task_set_task_data (writing, record (self, path), (GDestroyNotify) picture_free);
  g_task_run_in_thread (writing, write_in_thread);
}

gboolean
mr_canvas_export_finish (MrCanvas *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
