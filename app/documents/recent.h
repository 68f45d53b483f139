/* The pipelines that were last saved or closed. Opening one does not count, since that writes no file. */
#pragma once

#include <gtk/gtk.h>

/* Their paths, the latest first. It is empty where the desktop's settings forbid a history of files. */
GtkStringList *mr_recent_get_paths (void);

/* Puts `path` first, unless it is NULL, and brings the list up to date, all on another thread. */
void mr_recent_update (const char *path);
