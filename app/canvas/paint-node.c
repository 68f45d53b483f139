#include "canvas/icons.h"
#include "canvas/paint-private.h"

#include <math.h>

#define RADIUS 12.0
#define PADDING 12.0
#define TILE 36.0
#define ICON 20.0
#define PORT_RADIUS 4.5
#define PORT_NAME_OFFSET 8.0
#define BADGE_RADIUS 9.0
#define WHITE 0xffffffff

static MrBox
grown (const MrBox *box, double by)
{
  return (MrBox){ box->x - by, box->y - by, box->width + 2 * by, box->height + 2 * by };
}

static void
fill_rounded (const MrPainter *painter, MrBox box, double radius, MrColor color)
{
  if (mr_painter_shows_detail (painter))
    mr_draw_rounded_box (painter->cr, &box, radius);
  else
    cairo_rectangle (painter->cr, box.x, box.y, box.width, box.height);
  mr_draw_set_color (painter->cr, color);
  cairo_fill (painter->cr);
}

static void
paint_card (const MrPainter *painter, const MrSceneNode *node)
{
  const MrTheme *theme = painter->theme;
  MrColor plain = node->selected ? theme->accent : theme->outline;
  double border = fmax (1, 1 / painter->scale) * (node->selected || node->severity ? 2 : 1);
  MrBox shadow = grown (&node->box, 1.5);

  shadow.y += 1.5;
  if (node->selected)
    fill_rounded (painter, grown (&node->box, 3 * border), RADIUS + 3 * border, theme->halo);
  else if (mr_painter_shows_detail (painter))
    fill_rounded (painter, shadow, RADIUS + 1.5, theme->shadow);
  fill_rounded (painter, grown (&node->box, border), RADIUS + border,
                node->severity ? theme->severities[node->severity] : plain);
  fill_rounded (painter, node->box, RADIUS, theme->card);
}

/* `side` is -1 for the inputs and 1 for the outputs. A port with no wire is hollow. */
static void
paint_ports (const MrPainter *painter, const MrSceneNode *node, MrScenePort *ports, guint n_ports, int side)
{
  const MrTheme *theme = painter->theme;
  MrColor color = node->selected ? theme->accent : theme->wire;
  MrTextStyle style = { 10.5, PANGO_WEIGHT_BOLD, MR_PORT_NAME_WIDTH };
  double x = side < 0 ? node->box.x : node->box.x + node->box.width;

  for (guint i = 0; i < n_ports; i++)
    {
      double y = mr_layout_port_y (&node->box, i, n_ports);

      cairo_arc (painter->cr, x, y, PORT_RADIUS, 0, 2 * G_PI);
      mr_paint_outlined (painter, ports[i].wired ? color : theme->card, ports[i].wired ? theme->card : color,
                         1.5);
      if (!ports[i].name.text)
        continue;
      mr_draw_set_color (painter->cr, theme->dim_text);
      mr_draw_text (painter->cr, mr_paint_lay_out (painter, &ports[i].name, style),
                    x + side * PORT_NAME_OFFSET, y - 2, side < 0, 1);
    }
}

/* An error's badge is round and a warning's a triangle, so that they differ without colour. */
static void
paint_problem (const MrPainter *painter, MrSceneNode *node)
{
  cairo_t *cr = painter->cr;
  MrColor color = painter->theme->severities[node->severity];
  MrTextStyle style = { 11, PANGO_WEIGHT_NORMAL, node->box.width - 4, MR_PROBLEM_HEIGHT - 2 };
  double x = node->box.x + node->box.width - PADDING - 6;
  double y = node->box.y - 1;

  if (node->severity == MR_SEVERITY_ERROR)
    cairo_arc (cr, x, y, BADGE_RADIUS + 1, 0, 2 * G_PI);
  else
    {
      cairo_move_to (cr, x, y - BADGE_RADIUS - 4);
      cairo_line_to (cr, x + BADGE_RADIUS + 3, y + BADGE_RADIUS - 1);
      cairo_line_to (cr, x - BADGE_RADIUS - 3, y + BADGE_RADIUS - 1);
      cairo_close_path (cr);
    }
  mr_paint_outlined (painter, color, painter->theme->card, 1.5);
  cairo_rectangle (cr, x - 1, y - 5, 2, 6);
  cairo_rectangle (cr, x - 1, y + 3, 2, 2);
  cairo_fill (cr);

  mr_draw_set_color (cr, color);
  mr_draw_text (cr, mr_paint_lay_out (painter, &node->problem, style), node->box.x + 2,
                node->box.y + node->box.height + 8, 0, 0);
}

void
mr_paint_node (const MrPainter *painter, MrSceneNode *node)
{
  cairo_t *cr = painter->cr;
  double middle = node->box.y + node->box.height / 2;
  MrBox tile = { node->box.x + PADDING, middle - TILE / 2, TILE, TILE };
  double text_x = tile.x + TILE + 10;
  double text_width = node->box.x + node->box.width - 8 - text_x;

  paint_card (painter, node);
  fill_rounded (painter, tile, 8, painter->theme->families[node->family]);
  if (!mr_painter_shows_detail (painter))
    return;

  mr_draw_set_color (cr, WHITE);
  mr_kind_icon_paint (node->kind, cr, tile.x + (TILE - ICON) / 2, middle - ICON / 2, ICON, painter->scale);
  mr_draw_set_color (cr, painter->theme->text);
  mr_draw_text (cr,
                mr_paint_lay_out (painter, &node->title, (MrTextStyle){ 14, PANGO_WEIGHT_BOLD, text_width }),
                text_x, middle - 9, 0, 0.5);
  mr_draw_set_color (cr, painter->theme->dim_text);
  mr_draw_text (
      cr, mr_paint_lay_out (painter, &node->summary, (MrTextStyle){ 11.5, PANGO_WEIGHT_NORMAL, text_width }),
      text_x, middle + 10, 0, 0.5);
  paint_ports (painter, node, node->inputs, node->n_inputs, -1);
  paint_ports (painter, node, node->outputs, node->n_outputs, 1);
  if (node->problem.text)
    paint_problem (painter, node);
}
