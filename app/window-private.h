#pragma once

#include "canvas/canvas.h"
#include "job.h"
#include "pipeline.h"
#include "problems-page.h"
#include "tuning/statistics-page.h"
#include "window.h"

struct _MrWindow
{
  AdwApplicationWindow parent_instance;
  GCancellable *opening; /* set while a file is being read */
  MrPipeline *pipeline;
  MrJob *job; /* the latest run */

  AdwWindowTitle *title;
  AdwToastOverlay *toasts;
  GtkStack *views;
  GtkStack *run_buttons;
  GtkProgressBar *progress;
  GtkLabel *status;
  GtkButton *zoom_button;
  MrCanvas *canvas;
  AdwViewStack *panel;
  MrStatisticsPage *statistics;
  MrProblemsPage *problems;
};

/* Each is the handler of an action. */
void mr_window_choose_file (GtkWidget *widget, const char *action, GVariant *parameter);
void mr_window_run (GtkWidget *widget, const char *action, GVariant *parameter);
void mr_window_stop (GtkWidget *widget, const char *action, GVariant *parameter);

/* Shows the pipeline's latest graph, and over it what the latest run found. */
void mr_window_show_graph (MrWindow *self);

void mr_window_show_problems (MrWindow *self);

/* Brings the buttons, the progress, the status and the wires' rows up to date with the run. */
void mr_window_show_job (MrWindow *self);

/* Selects a node and scrolls to it. */
void mr_window_show_node (MrWindow *self, const char *id);
