/* What the benchmarks share. */
#pragma once

#include <gtk/gtk.h>

static inline int
bench_compare_times (const void *first, const void *second)
{
  return (*(const double *) first > *(const double *) second)
         - (*(const double *) first < *(const double *) second);
}

static inline void
bench_report (const char *what, double *times, int count)
{
  qsort (times, count, sizeof *times, bench_compare_times);
  g_print ("%-40s median %6.1f ms, worst %6.1f ms\n", what, times[count / 2], times[count - 1]);
}

static inline void
bench_note_time (gint64 *time)
{
  gdk_display_sync (gdk_display_get_default ());
  *time = g_get_monotonic_time ();
}

/* The milliseconds from `start` until the X server has the widget's next frame. Leaves out only the wait for
 * the frame clock. */
static inline double
bench_finish_frame (gpointer widget, gint64 start)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (widget);
  gint64 begun = 0;
  gint64 ended = 0;
  gulong before = g_signal_connect_swapped (clock, "before-paint", G_CALLBACK (bench_note_time), &begun);
  gulong after = g_signal_connect_swapped (clock, "after-paint", G_CALLBACK (bench_note_time), &ended);

  gtk_widget_queue_draw (widget);
  gint64 stepping = g_get_monotonic_time () - start;
  while (!ended)
    g_main_context_iteration (NULL, TRUE);
  g_signal_handler_disconnect (clock, before);
  g_signal_handler_disconnect (clock, after);
  return (double) (stepping + ended - begun) / 1000;
}
