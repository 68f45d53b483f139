#include "window-private.h"

G_DEFINE_FINAL_TYPE (MrWindow, mr_window, ADW_TYPE_APPLICATION_WINDOW)

/* A run has seen the inputs later than the check did, unless it was cut short or refused to start. */
static const MrGraph *
best_informed_graph (MrWindow *self)
{
  const MrGraph *checked = mr_pipeline_get_checked_graph (self->pipeline);
  const MrProblem *failure = self->job ? mr_job_get_failure (self->job) : NULL;
  gboolean succeeded = self->job && mr_job_get_state (self->job) == MR_JOB_SUCCEEDED;
  gboolean refused = failure && failure->kind == MR_PROBLEM_PIPELINE && mr_graph_first_error (checked);

  return succeeded || (failure && !refused) ? mr_job_get_graph (self->job) : checked;
}

static GPtrArray *
gather_problems (MrWindow *self)
{
  const MrGraph *graph = best_informed_graph (self);
  const MrProblem *failure = self->job ? mr_job_get_failure (self->job) : NULL;
  GPtrArray *problems = g_ptr_array_new ();

  if (failure && !mr_graph_first_error (graph))
    g_ptr_array_add (problems, (gpointer) failure);
  g_ptr_array_extend (problems, graph->problems, NULL, NULL);
  return problems;
}

void
mr_window_show_problems (MrWindow *self)
{
  g_autoptr (GPtrArray) problems = gather_problems (self);
  AdwViewStackPage *page = adw_view_stack_get_page (self->panel, GTK_WIDGET (self->problems));

  mr_scene_show_problems (mr_canvas_get_scene (self->canvas), problems);
  gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
  mr_problems_page_set_problems (self->problems, problems);
  adw_view_stack_page_set_badge_number (page, problems->len);
  adw_view_stack_page_set_needs_attention (page, problems->len > 0);
}

void
mr_window_show_graph (MrWindow *self)
{
  const MrGraph *graph = mr_pipeline_get_checked_graph (self->pipeline);

  mr_canvas_set_scene (self->canvas, mr_scene_new (graph, mr_pipeline_get_document (self->pipeline)));
  mr_window_show_problems (self);
  mr_window_show_job (self);
  if (!self->job && mr_graph_first_error (graph))
    adw_view_stack_set_visible_child (self->panel, GTK_WIDGET (self->problems));
}

void
mr_window_show_node (MrWindow *self, const char *id)
{
  MrSceneNode *node = mr_scene_find_node (mr_canvas_get_scene (self->canvas), id);

  mr_canvas_select (self->canvas, node);
  if (node)
    mr_canvas_reveal (self->canvas, node);
}

static void
follow_selection (MrWindow *self)
{
  const MrSceneNode *node = mr_canvas_get_selected (self->canvas);

  if (node)
    mr_statistics_page_show_node (self->statistics, node->id);
}

static void
show_zoom (MrWindow *self)
{
  /* Translators: a whole percentage, such as 75%. */
  g_autofree char *text =
      g_strdup_printf (_("%u%%"), (guint) (mr_canvas_get_zoom (self->canvas) * 100 + 0.5));

  gtk_button_set_label (self->zoom_button, text);
}

static void
zoom (GtkWidget *widget, const char *action, GVariant *parameter)
{
  MrCanvas *canvas = MR_WINDOW (widget)->canvas;

  if (g_str_equal (action, "win.zoom-in"))
    mr_canvas_set_zoom (canvas, mr_canvas_get_zoom (canvas) * MR_ZOOM_STEP);
  else if (g_str_equal (action, "win.zoom-out"))
    mr_canvas_set_zoom (canvas, mr_canvas_get_zoom (canvas) / MR_ZOOM_STEP);
  else if (g_str_equal (action, "win.zoom-reset"))
    mr_canvas_set_zoom (canvas, 1);
  else
    mr_canvas_zoom_to_fit (canvas);
}

static void
show_toast (GtkWidget *widget, const char *action, GVariant *text)
{
  g_autofree char *title = g_markup_escape_text (g_variant_get_string (text, NULL), -1);

  adw_toast_overlay_add_toast (MR_WINDOW (widget)->toasts, adw_toast_new (title));
}

static void
mr_window_dispose (GObject *object)
{
  MrWindow *self = MR_WINDOW (object);

  g_cancellable_cancel (self->opening);
  if (self->job)
    mr_job_stop (self->job);
  g_clear_object (&self->opening);
  g_clear_object (&self->job);
  g_clear_object (&self->pipeline);
  G_OBJECT_CLASS (mr_window_parent_class)->dispose (object);
}

static void
bind_template (GtkWidgetClass *class)
{
  g_type_ensure (MR_TYPE_CANVAS);
  g_type_ensure (MR_TYPE_PROBLEMS_PAGE);
  g_type_ensure (MR_TYPE_STATISTICS_PAGE);
  gtk_widget_class_set_template_from_resource (class, "/org/millrace/Millrace/window.ui");
  gtk_widget_class_bind_template_child (class, MrWindow, title);
  gtk_widget_class_bind_template_child (class, MrWindow, toasts);
  gtk_widget_class_bind_template_child (class, MrWindow, views);
  gtk_widget_class_bind_template_child (class, MrWindow, run_buttons);
  gtk_widget_class_bind_template_child (class, MrWindow, progress);
  gtk_widget_class_bind_template_child (class, MrWindow, status);
  gtk_widget_class_bind_template_child (class, MrWindow, zoom_button);
  gtk_widget_class_bind_template_child (class, MrWindow, canvas);
  gtk_widget_class_bind_template_child (class, MrWindow, panel);
  gtk_widget_class_bind_template_child (class, MrWindow, statistics);
  gtk_widget_class_bind_template_child (class, MrWindow, problems);
  gtk_widget_class_bind_template_callback (class, follow_selection);
  gtk_widget_class_bind_template_callback (class, show_zoom);
  gtk_widget_class_bind_template_callback (class, mr_window_show_node);
}

static void
mr_window_class_init (MrWindowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = mr_window_dispose;
  bind_template (widget_class);
  gtk_widget_class_install_action (widget_class, "win.open", NULL, mr_window_choose_file);
  gtk_widget_class_install_action (widget_class, "win.run", NULL, mr_window_run);
  gtk_widget_class_install_action (widget_class, "win.stop", NULL, mr_window_stop);
  gtk_widget_class_install_action (widget_class, "win.zoom-in", NULL, zoom);
  gtk_widget_class_install_action (widget_class, "win.zoom-out", NULL, zoom);
  gtk_widget_class_install_action (widget_class, "win.zoom-reset", NULL, zoom);
  gtk_widget_class_install_action (widget_class, "win.zoom-fit", NULL, zoom);
  gtk_widget_class_install_action (widget_class, "win.toast", "s", show_toast);
}

static void
mr_window_init (MrWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  show_zoom (self);
  mr_window_show_job (self);
}

MrWindow *
mr_window_new (GtkApplication *application)
{
  return g_object_new (MR_TYPE_WINDOW, "application", application, NULL);
}
