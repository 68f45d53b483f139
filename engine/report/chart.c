#include "report/chart-private.h"

MrChart *
mr_chart_new (const MrFieldStatistics *field)
{
  MrChart *chart = g_new0 (MrChart, 1);

  chart->name = g_strdup (field->name);
  chart->count = field->count;
  chart->bars = g_array_new (FALSE, FALSE, sizeof (MrChartBar));
  for (guint values = 0; values < field->histogram->len; values++)
    {
      guint64 keys = g_array_index (field->histogram, guint64, values);

      chart->all_keys += keys;
      chart->tallest = MAX (chart->tallest, keys);
      if (keys > 0)
        g_array_append_vals (chart->bars, &(MrChartBar){ values, keys, chart->all_keys }, 1);
    }
  return chart;
}

void
mr_chart_free (MrChart *chart)
{
  g_free (chart->name);
  g_array_unref (chart->bars);
  g_free (chart);
}

static MrChartBar
find_bar (const MrChart *chart, guint64 values)
{
  MrChartBar found = { values, 0, 0 };

  for (guint i = 0; i < chart->bars->len; i++)
    {
      const MrChartBar *bar = &g_array_index (chart->bars, MrChartBar, i);

      if (bar->values >= values)
        return bar->values == values ? *bar : found;
      found.keys_so_far = bar->keys_so_far;
    }
  return found;
}

static char *
format_share (const MrChart *chart, guint64 keys)
{
  /* Translators: a percentage, such as 96.42%. */
  return g_strdup_printf (_("%.2f%%"), mr_percentage_hundredths (keys, chart->all_keys) / 100.0);
}

gboolean
mr_chart_find_values (const MrChart *chart, double x, guint64 *values)
{
  if (chart->all_keys == 0 || x < chart->plot.x || x >= chart->plot.x + chart->plot.width)
    return FALSE;
  *values = mr_band_axis_value (&chart->bands, x - chart->plot.x);
  return TRUE;
}

char *
mr_chart_describe_values (const MrChart *chart, guint64 values)
{
  MrChartBar bar = find_bar (chart, values);
  g_autofree char *n_keys = mr_format_count (bar.keys);
  g_autofree char *n_values = mr_format_count (values);
  g_autofree char *share = format_share (chart, bar.keys_so_far);
  g_autofree char *keys = g_strdup_printf (ngettext ("%s key", "%s keys", bar.keys), n_keys);

  /* Translators: "71 keys with 2 values", then a percentage. */
  return g_strdup_printf (ngettext ("%s with %s value\n%s of keys have no more",
                                    "%s with %s values\n%s of keys have no more", values),
                          keys, n_values, share);
}

char *
mr_chart_describe_count (const MrChart *chart)
{
  if (chart->all_keys == 0)
    return g_strdup_printf (ngettext ("%u repeat", "%u repeats", chart->count), chart->count);

  g_autofree char *share = format_share (chart, find_bar (chart, chart->count).keys_so_far);
  /* Translators: the second value is a percentage. */
  return g_strdup_printf (ngettext ("%u repeat holds %s of keys", "%u repeats hold %s of keys", chart->count),
                          chart->count, share);
}
