#include "preview/reach-bar.h"

#include <glib/gi18n-lib.h>

struct _MrReachBar
{
  GtkBox parent_instance;
  MrInquiry *inquiry;
  GtkWidget *spinner, *label, *button;
};

G_DEFINE_FINAL_TYPE (MrReachBar, mr_reach_bar, GTK_TYPE_BOX)

static const char *
describe_part (const MrAnswer *answer, gboolean busy)
{
  if (busy)
    return _ ("Partial: reading the whole input…");
  if (answer->sample && answer->sample->leading)
    return _ ("From the start of the input");
  return _ ("Partial: the whole input may differ");
}

void
mr_reach_bar_show (MrReachBar *self, MrInquiry *inquiry)
{
  const MrAnswer *answer = mr_inquiry_get_answer (inquiry);
  const MrAnswer *failure = mr_inquiry_get_failure (inquiry);
  gboolean busy = mr_inquiry_is_busy (inquiry);
  gboolean partial = answer && (answer->sample ? answer->sample->partial : answer->profile->partial);
  const char *text = NULL;

  if (partial)
    text = describe_part (answer, busy);
  else if (failure && !failure->settled)
    text = busy ? _ ("The start fails: trying the whole input…") : _ ("From the start of the input");
  self->inquiry = inquiry;
  g_object_set (self->spinner, "visible", busy, "spinning", busy, NULL);
  gtk_label_set_text (GTK_LABEL (self->label), text ? text : "");
  gtk_button_set_label (GTK_BUTTON (self->button), busy ? _ ("Stop") : _ ("Read Whole Input"));
  gtk_widget_set_visible (GTK_WIDGET (self), text != NULL);
}

static void
press (MrReachBar *self)
{
  if (mr_inquiry_is_busy (self->inquiry))
    mr_inquiry_stop (self->inquiry);
  else
    mr_inquiry_read_whole (self->inquiry);
}

static void
mr_reach_bar_class_init (MrReachBarClass *class)
{
}

static void
mr_reach_bar_init (MrReachBar *self)
{
  self->spinner = gtk_spinner_new ();
  self->label = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  self->button = gtk_button_new ();
  g_object_set (self, "spacing", 9, "visible", FALSE, "valign", GTK_ALIGN_CENTER, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self), "reach");
  gtk_box_append (GTK_BOX (self), self->spinner);
  gtk_box_append (GTK_BOX (self), self->label);
  gtk_box_append (GTK_BOX (self), self->button);
  g_signal_connect_swapped (self->button, "clicked", G_CALLBACK (press), self);
}
