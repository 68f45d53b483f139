/* Says that an inquiry's answer comes from part of the input, and offers to read all of it, or to stop. It is
 * hidden while there is nothing to say. */
#pragma once

#include "preview/inquiry.h"

#include <gtk/gtk.h>

#define MR_TYPE_REACH_BAR (mr_reach_bar_get_type ())
G_DECLARE_FINAL_TYPE (MrReachBar, mr_reach_bar, MR, REACH_BAR, GtkBox)

/* Borrows the inquiry, which its button acts on. */
void mr_reach_bar_show (MrReachBar *self, MrInquiry *inquiry);
