#include "report/chart-private.h"

#include <math.h>

#define TITLE_SIZE 15.0
#define LABEL_SIZE 12.0
#define FIGURE_SIZE 10.0
#define HEADER_HEIGHT 60.0
#define FOOTER_HEIGHT 40.0
#define GAP 8.0
#define WIDEST_BAR 48.0
#define THINNEST_BAR 2.0 /* across and up, so that one key among millions still shows */
#define HATCH_PITCH 5.0
#define SWATCH 12.0

typedef struct
{
  MrColor text, dim_text, grid, axis, paper, fits, overflows, overflow_fill, overflow_zone, curve;
} Colors;

static const Colors light_colors = { 0x2e2e33ff, 0x66666cff, 0x00000014, 0x00000059, 0xffffffff,
                                     0x3584e4ff, 0xc64600ff, 0xffdcb8ff, 0xff78000d, 0x3d3846ff };
static const Colors dark_colors = { 0xffffffff, 0xb8b8bcff, 0xffffff17, 0xffffff59, 0x303030ff,
                                    0x62a0eaff, 0xffa348ff, 0x5e3a1aff, 0xffa3480d, 0xf6f5f4ff };

typedef struct
{
  MrChart *chart;
  cairo_t *cr;
  PangoContext *context;
  const Colors *colors;
} Painter;

static PangoLayout *
label_new (const Painter *painter, const char *text)
{
  return mr_draw_text_new (painter->context, text, LABEL_SIZE, PANGO_WEIGHT_NORMAL);
}

/* Centred on `y`. Returns its width. */
static double
paint_label (const Painter *painter, const char *text, double x, double y, double x_align)
{
  g_autoptr (PangoLayout) label = label_new (painter, text);

  mr_draw_set_color (painter->cr, painter->colors->dim_text);
  mr_draw_text (painter->cr, label, x, y, x_align, 0.5);
  return mr_draw_text_width (label);
}

static double
count_width (const Painter *painter, guint64 count)
{
  g_autofree char *text = mr_format_count (count);
  g_autoptr (PangoLayout) label = label_new (painter, text);

  return mr_draw_text_width (label);
}

static void
fill_box (cairo_t *cr, MrBox box, MrColor color)
{
  mr_draw_set_color (cr, color);
  cairo_rectangle (cr, box.x, box.y, box.width, box.height);
  cairo_fill (cr);
}

static double
x_of (const MrChart *chart, double values)
{
  return chart->plot.x + mr_band_axis_position (&chart->bands, values);
}

static double
y_of (const MrChart *chart, double fraction)
{
  return chart->plot.y + chart->plot.height * (1 - fraction);
}

static void
fit_axes (const Painter *painter, double width, double height)
{
  MrChart *chart = painter->chart;
  guint64 last = chart->bars->len ? g_array_index (chart->bars, MrChartBar, chart->bars->len - 1).values : 0;

  chart->plot.y = HEADER_HEIGHT;
  chart->plot.height = fmax (round (height) - HEADER_HEIGHT - FOOTER_HEIGHT, 1);
  chart->counts = mr_count_axis_fit (chart->tallest, chart->plot.height);
  chart->plot.x = fmax (count_width (painter, chart->counts.step * chart->counts.n_intervals), 24) + GAP;
  chart->plot.width = fmax (round (width) - chart->plot.x - count_width (painter, 100) - 3 * GAP, 1);
  chart->bands = mr_band_axis_fit (MAX (last, chart->count + 1), chart->plot.width);
}

static void
paint_axes (const Painter *painter)
{
  const MrChart *chart = painter->chart;
  const MrBox *plot = &chart->plot;
  double bottom = y_of (chart, 0);
  g_autoptr (GArray) ticks =
      mr_band_axis_ticks (&chart->bands, count_width (painter, chart->bands.last) + 1.5 * GAP);

  for (guint i = 0; i <= chart->counts.n_intervals; i++)
    {
      double y = round (y_of (chart, (double) i / chart->counts.n_intervals));
      g_autofree char *keys = mr_format_count (i * chart->counts.step);
      /* Translators: a whole percentage, such as 75%. */
      g_autofree char *share = g_strdup_printf (_("%u%%"), 100 * i / chart->counts.n_intervals);

      fill_box (painter->cr, (MrBox){ plot->x, y, plot->width, 1 },
                i ? painter->colors->grid : painter->colors->axis);
      paint_label (painter, keys, plot->x - GAP, y, 1);
      paint_label (painter, share, plot->x + plot->width + GAP, y, 0);
    }
  for (guint i = 0; i < ticks->len; i++)
    {
      guint64 value = g_array_index (ticks, guint64, i);
      g_autofree char *text = mr_format_count (value);
      double x = floor (x_of (chart, (double) value));

      fill_box (painter->cr, (MrBox){ x, bottom + 1, 1, 3 }, painter->colors->axis);
      paint_label (painter, text, x + 0.5, bottom + 13, 0.5);
    }
  paint_label (painter,
               chart->bands.logarithmic ? _("Values per key (logarithmic)")
                                        : _("Values per key"), plot->x + plot->width / 2, bottom + 32, 0.5);
}

static void
paint_bar (const Painter *painter, MrBox box, gboolean overflows)
{
  cairo_t *cr = painter->cr;

  fill_box (cr, box, overflows ? painter->colors->overflows : painter->colors->fits);
  if (!overflows || box.width < 4 || box.height < 3)
    return;

  box = (MrBox){ box.x + 1, box.y + 1, box.width - 2, box.height - 2 };
  fill_box (cr, box, painter->colors->overflow_fill);
  cairo_save (cr);
  cairo_rectangle (cr, box.x, box.y, box.width, box.height);
  cairo_clip (cr);
  for (int i = 1; i * HATCH_PITCH < box.width + box.height; i++)
    {
      cairo_move_to (cr, box.x + i * HATCH_PITCH, box.y);
      cairo_rel_line_to (cr, -box.height, box.height);
    }
  mr_draw_set_color (cr, painter->colors->overflows);
  cairo_set_line_width (cr, 1.2);
  cairo_stroke (cr);
  cairo_restore (cr);
}

/* Most bars of a tail are slivers, so each states its keys where that stays clear of its neighbours and of
 * the curve. */
static void
paint_bar_figure (const Painter *painter, const MrChartBar *bar, const MrBox *box, double band)
{
  const MrChart *chart = painter->chart;

  if (band < 1.5 * GAP
      || box->y - 2 * LABEL_SIZE
             < y_of (chart, (double) (bar->keys_so_far - bar->keys) / (double) chart->all_keys))
    return;

  g_autofree char *text = mr_format_count (bar->keys);
  g_autoptr (PangoLayout) label = mr_draw_text_new (painter->context, text, FIGURE_SIZE, PANGO_WEIGHT_NORMAL);
  mr_draw_set_color (painter->cr, painter->colors->dim_text);
  if (mr_draw_text_width (label) < band)
    mr_draw_text (painter->cr, label, box->x + box->width / 2, box->y - 1, 0.5, 1);
}

static void
paint_bars (const Painter *painter)
{
  const MrChart *chart = painter->chart;
  double top = (double) (chart->counts.step * chart->counts.n_intervals);
  MrBox previous = { 0 };

  for (guint i = 0; i < chart->bars->len; i++)
    {
      const MrChartBar *bar = &g_array_index (chart->bars, MrChartBar, i);
      double middle = x_of (chart, (double) bar->values);
      double band = x_of (chart, (double) bar->values + 0.5) - x_of (chart, (double) bar->values - 0.5);
      double width = fmax (round (fmin (band * 0.78, WIDEST_BAR)), THINNEST_BAR);
      double height = fmax (round (chart->plot.height * (double) bar->keys / top), THINNEST_BAR);
      MrBox box = { round (middle - width / 2), y_of (chart, 0) - height, width, height };

      /* In a long tail thousands of bars fall on one pixel. */
      if (box.x == previous.x && box.height <= previous.height)
        continue;
      paint_bar (painter, box, bar->values > chart->count);
      paint_bar_figure (painter, bar, &box, band);
      previous = box;
    }
}

static void
paint_dot (const Painter *painter, double x, double y)
{
  cairo_new_sub_path (painter->cr);
  cairo_arc (painter->cr, x, y, 2.75, 0, 2 * G_PI);
  mr_draw_set_color (painter->cr, painter->colors->paper);
  cairo_fill_preserve (painter->cr);
  mr_draw_set_color (painter->cr, painter->colors->curve);
  cairo_set_line_width (painter->cr, 1.5);
  cairo_stroke (painter->cr);
}

static void
paint_curve (const Painter *painter)
{
  const MrChart *chart = painter->chart;
  const MrChartBar *bars = &g_array_index (chart->bars, MrChartBar, 0);
  cairo_t *cr = painter->cr;
  double drawn_x = -1;

  for (guint i = 0; i < chart->bars->len; i++)
    {
      double x = x_of (chart, (double) bars[i].values);
      guint64 before = bars[i].keys_so_far - bars[i].keys;

      if (x - drawn_x < 0.5 && i + 1 < chart->bars->len)
        continue;
      /* The curve is level across numbers of values that no key has. */
      if (i == 0 && bars[i].values > 0)
        cairo_move_to (cr, x_of (chart, 0), y_of (chart, 0));
      if (bars[i].values > 0)
        cairo_line_to (cr, x_of (chart, (double) bars[i].values - 1),
                       y_of (chart, (double) before / (double) chart->all_keys));
      cairo_line_to (cr, x, y_of (chart, (double) bars[i].keys_so_far / (double) chart->all_keys));
      drawn_x = x;
    }
  cairo_line_to (cr, x_of (chart, (double) chart->bands.last), y_of (chart, 1));
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  mr_draw_set_color (cr, painter->colors->curve);
  cairo_set_line_width (cr, 1.75);
  cairo_stroke (cr);

  for (guint i = 0; i < chart->bars->len; i++)
    {
      double x = x_of (chart, (double) bars[i].values);

      if (x_of (chart, (double) bars[i].values + 1) - x < GAP)
        break;
      paint_dot (painter, x, y_of (chart, (double) bars[i].keys_so_far / (double) chart->all_keys));
    }
}

/* A line after the last bar that fits, under a flag that states the count. */
static void
paint_marker (const Painter *painter)
{
  const MrChart *chart = painter->chart;
  const MrBox *plot = &chart->plot;
  cairo_t *cr = painter->cr;
  g_autofree char *text = mr_chart_describe_count (chart);
  g_autoptr (PangoLayout) label = mr_draw_text_new (painter->context, text, LABEL_SIZE, PANGO_WEIGHT_BOLD);
  double x = round (x_of (chart, chart->count + 0.5));
  MrBox flag = { 0, plot->y - 30, mr_draw_text_width (label) + 2.5 * GAP, 21 };

  flag.x = round (fmax (fmin (x - flag.width / 2, plot->x + plot->width - flag.width), plot->x));
  fill_box (cr, (MrBox){ x, plot->y, plot->x + plot->width - x, plot->height },
            painter->colors->overflow_zone);

  mr_draw_set_color (cr, painter->colors->curve);
  cairo_move_to (cr, x - 0.5, flag.y + flag.height / 2);
  cairo_line_to (cr, x - 0.5, y_of (chart, 0));
  cairo_set_line_width (cr, 1);
  cairo_set_dash (cr, (const double[]){ 4, 3 }, 2, 0);
  cairo_stroke (cr);
  cairo_set_dash (cr, NULL, 0, 0);
  mr_draw_rounded_box (cr, &flag, flag.height / 2);
  cairo_fill (cr);
  mr_draw_set_color (cr, painter->colors->paper);
  mr_draw_text (cr, label, flag.x + flag.width / 2, flag.y + flag.height / 2, 0.5, 0.5);
}

/* Works leftwards from `x`, and returns where it ended. */
static double
paint_legend (const Painter *painter, double x, double y)
{
  x -= paint_label (painter, _("Cumulative"), x, y, 1) + 25;
  fill_box (painter->cr, (MrBox){ x, y - 0.875, 20, 1.75 }, painter->colors->curve);
  paint_dot (painter, x + 10, y);
  for (int overflows = 1; overflows >= 0; overflows--)
    {
      x -= 1.5 * GAP;
      x -= paint_label (painter, overflows ? _("Overflow") : _("Fit one row"), x, y, 1) + SWATCH + 5;
      paint_bar (painter, (MrBox){ x, y - SWATCH / 2, SWATCH, SWATCH }, overflows);
    }
  return x;
}

static void
paint_title (const Painter *painter, double width, double y)
{
  g_autoptr (PangoLayout) title =
      mr_draw_text_new (painter->context, painter->chart->name, TITLE_SIZE, PANGO_WEIGHT_BOLD);

  pango_layout_set_single_paragraph_mode (title, TRUE);
  pango_layout_set_auto_dir (title, FALSE);
  pango_layout_set_width (title, pango_units_from_double (fmax (width, 0)));
  pango_layout_set_ellipsize (title, PANGO_ELLIPSIZE_MIDDLE);
  mr_draw_set_color (painter->cr, painter->colors->text);
  mr_draw_text (painter->cr, title, 0, y, 0, 0.5);
}

void
mr_chart_draw (MrChart *chart, cairo_t *cr, PangoContext *context, double width, double height, gboolean dark)
{
  Painter painter = { chart, cr, context, dark ? &dark_colors : &light_colors };
  double title_y = 10;

  fit_axes (&painter, width, height);
  cairo_save (cr);
  if (chart->all_keys == 0)
    {
      paint_title (&painter, width, title_y);
      paint_label (&painter, _("No rows reached this node"), width / 2, height / 2, 0.5);
    }
  else
    {
      paint_title (&painter, paint_legend (&painter, round (width), title_y) - 2 * GAP, title_y);
      paint_label (&painter, _("Keys"), 0, chart->plot.y - 20, 0);
      paint_axes (&painter);
      paint_marker (&painter);
      paint_bars (&painter);
      paint_curve (&painter);
    }
  cairo_restore (cr);
}
