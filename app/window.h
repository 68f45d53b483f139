/* A window on one pipeline, or on none yet. */
#pragma once

#include <adwaita.h>

#define MR_TYPE_WINDOW (mr_window_get_type ())
G_DECLARE_FINAL_TYPE (MrWindow, mr_window, MR, WINDOW, AdwApplicationWindow)

MrWindow *mr_window_new (GtkApplication *application);

/* In this window if it is empty, else in a new one. Returns at once, and tells the user of a failure. */
void mr_window_open (MrWindow *self, GFile *file);
