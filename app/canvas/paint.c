#include "canvas/paint-private.h"

#include <math.h>

#define OVERHANG 100.0 /* how far port names, counts and loops may reach out of a box */
#define NOTE_PADDING 12.0
#define ROWS_HEIGHT 18.0

/* A wire runs level from `start` to `bend`, and then curves to `end`. */
typedef struct
{
  double start_x, start_y, bend_x, end_x, end_y;
  double reach; /* of the curve's handles */
  gboolean is_long;
} Course;

PangoContext *
mr_paint_context_new (const PangoFontDescription *font)
{
  PangoContext *context = pango_font_map_create_context (pango_cairo_font_map_get_default ());
  cairo_font_options_t *options = cairo_font_options_create ();

  cairo_font_options_set_hint_metrics (options, CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_hint_style (options, CAIRO_HINT_STYLE_SLIGHT);
  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  pango_cairo_context_set_font_options (context, options);
  cairo_font_options_destroy (options);
  pango_context_set_round_glyph_positions (context, FALSE);
  pango_context_set_font_description (context, font);
  return context;
}

PangoLayout *
mr_paint_lay_out (const MrPainter *painter, MrSceneText *text, MrTextStyle style)
{
  if (text->layout)
    return text->layout;

  text->layout = mr_draw_text_new (painter->context, text->text, style.size, style.weight);
  pango_layout_set_single_paragraph_mode (text->layout, style.height == 0);
  if (style.width > 0)
    {
      pango_layout_set_width (text->layout, pango_units_from_double (style.width));
      pango_layout_set_height (text->layout, pango_units_from_double (style.height));
      pango_layout_set_wrap (text->layout, PANGO_WRAP_WORD_CHAR);
      pango_layout_set_ellipsize (text->layout, PANGO_ELLIPSIZE_END);
    }
  return text->layout;
}

void
mr_paint_outlined (const MrPainter *painter, MrColor fill, MrColor outline, double line_width)
{
  mr_draw_set_color (painter->cr, fill);
  cairo_fill_preserve (painter->cr);
  mr_draw_set_color (painter->cr, outline);
  cairo_set_line_width (painter->cr, line_width);
  cairo_stroke (painter->cr);
}

static gboolean
is_visible (const MrPainter *painter, MrBox box)
{
  box = (MrBox){ box.x - OVERHANG, box.y - OVERHANG, box.width + 2 * OVERHANG, box.height + 2 * OVERHANG };
  return mr_box_overlaps (&box, &painter->visible);
}

static void
paint_note (const MrPainter *painter, MrSceneNote *note)
{
  const MrBox *box = &note->box;
  MrTextStyle style = { 13, PANGO_WEIGHT_NORMAL, box->width - 2 * NOTE_PADDING,
                        box->height - 1.5 * NOTE_PADDING };

  mr_draw_rounded_box (painter->cr, &(MrBox){ box->x + 0.5, box->y + 0.5, box->width - 1, box->height - 1 },
                       6);
  mr_paint_outlined (painter, painter->theme->note, painter->theme->note_outline, 1);
  if (!note->text.text || !mr_painter_shows_detail (painter))
    return;
  mr_draw_set_color (painter->cr, painter->theme->text);
  mr_draw_text (painter->cr, mr_paint_lay_out (painter, &note->text, style), box->x + NOTE_PADDING,
                box->y + box->height / 2, 0, 0.5);
}

/* A long wire keeps to the lane that automatic layout leaves it, and bends only before its end. */
static Course
course_of (const MrSceneWire *wire)
{
  Course course = {
    .start_x = wire->from->box.x + wire->from->box.width,
    .start_y = mr_layout_port_y (&wire->from->box, wire->output, wire->from->n_outputs),
    .end_x = wire->to->box.x,
    .end_y = mr_layout_port_y (&wire->to->box, wire->input, wire->to->n_inputs),
  };

  course.is_long = course.end_x - course.start_x > MR_NODE_WIDTH + MR_COLUMN_GAP;
  course.bend_x = course.is_long ? course.end_x - MR_COLUMN_GAP : course.start_x + wire->from->lead;
  course.reach = course.end_x >= course.bend_x ? fmax ((course.end_x - course.bend_x) / 2, 20) : 2 * OVERHANG;
  return course;
}

static gboolean
wire_is_visible (const MrPainter *painter, const MrSceneWire *wire)
{
  return is_visible (painter, mr_box_union (&wire->from->box, &wire->to->box));
}

static void
paint_wire (const MrPainter *painter, const MrSceneWire *wire)
{
  Course course = course_of (wire);
  gboolean selected = wire->from->selected || wire->to->selected;
  cairo_t *cr = painter->cr;

  cairo_move_to (cr, course.start_x, course.start_y);
  cairo_line_to (cr, course.bend_x, course.start_y);
  if (course.start_y == course.end_y)
    cairo_line_to (cr, course.end_x, course.end_y);
  else
    cairo_curve_to (cr, course.bend_x + course.reach, course.start_y, course.end_x - course.reach,
                    course.end_y, course.end_x, course.end_y);
  mr_draw_set_color (cr, selected ? painter->theme->accent : painter->theme->wire);
  cairo_set_line_width (cr, fmax (2, 1 / painter->scale));
  cairo_stroke (cr);
}

static void
paint_rows (const MrPainter *painter, const MrSceneWire *wire)
{
  MrScenePort *port = &wire->from->outputs[wire->output];

  if (!port->rows.text)
    return;

  PangoLayout *text = mr_paint_lay_out (painter, &port->rows, (MrTextStyle){ 11, PANGO_WEIGHT_BOLD });
  Course course = course_of (wire);
  double width = mr_draw_text_width (text) + 14;
  double x = ((course.is_long ? course.start_x : course.bend_x) + course.end_x) / 2;
  double y = course.is_long ? course.start_y : (course.start_y + course.end_y) / 2;
  MrBox pill = { round (x - width / 2) + 0.5, round (y - ROWS_HEIGHT / 2) + 0.5, width, ROWS_HEIGHT - 1 };
  mr_draw_rounded_box (painter->cr, &pill, pill.height / 2);
  mr_paint_outlined (painter, painter->theme->card, painter->theme->outline, 1);
  mr_draw_set_color (painter->cr, painter->theme->text);
  mr_draw_text (painter->cr, text, pill.x + width / 2, y, 0.5, 0.5);
}

static void
paint_wires (const MrPainter *painter, const MrScene *scene,
             void (*paint) (const MrPainter *, const MrSceneWire *))
{
  for (guint i = 0; i < scene->wires->len; i++)
    {
      const MrSceneWire *wire = &g_array_index (scene->wires, MrSceneWire, i);

      if (wire_is_visible (painter, wire))
        paint (painter, wire);
    }
}

void
mr_paint_scene (const MrPainter *painter, MrScene *scene)
{
  for (guint i = 0; i < scene->notes->len; i++)
    {
      MrSceneNote *note = &g_array_index (scene->notes, MrSceneNote, i);

      if (is_visible (painter, note->box))
        paint_note (painter, note);
    }
  paint_wires (painter, scene, paint_wire);
  for (guint i = 0; i < scene->n_nodes; i++)
    if (is_visible (painter, scene->nodes[i].box))
      mr_paint_node (painter, &scene->nodes[i]);
  if (mr_painter_shows_detail (painter))
    paint_wires (painter, scene, paint_rows);
}
