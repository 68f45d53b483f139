/* Every use of the dialogs that GTK and libadwaita replaced after the oldest versions that we support. */
#pragma once

#include <gtk/gtk.h>

typedef void (*MrFileChosen) (GtkWindow *parent, GFile *file);

/* Calls `chosen` unless the user cancels or `parent` closes. */
void mr_dialogs_choose_pipeline (GtkWindow *parent, MrFileChosen chosen);

/* Both texts are plain. */
void mr_dialogs_show_error (GtkWindow *parent, const char *heading, const char *message);
