#pragma once

#include "tuning/measurer.h"
#include "tuning/statistics-page.h"
#include "tuning/views.h"

struct _MrStatisticsPage
{
  AdwBin parent_instance;
  MrPipeline *pipeline;
  MrMeasurer *measurer;
  MrTuningChoices choices;
  char *id;
  GStrv ids; /* in the chooser's order */
  gboolean is_listing;

  /* What the view was made from. */
  MrJob *view_job;
  char *view_key;

  GtkStack *stack;
  GtkDropDown *chooser;
  GtkLabel *summary, *notice_title, *notice_detail;
  GtkBox *strip;
  AdwBin *body;
  GtkWidget *notice, *spinner, *stop_button, *retry_button, *gather_button;
};

/* Tells the measurer which node is shown. */
void mr_statistics_page_watch (MrStatisticsPage *self);

/* statistics-chooser.c */

void mr_statistics_page_list_nodes (MrStatisticsPage *self);
void mr_statistics_page_follow_chooser (MrStatisticsPage *self);

/* statistics-notice.c */

/* There is none while the page `discovers` a flatten's fields. */
void mr_statistics_page_show_notice (MrStatisticsPage *self, gboolean discovers);
