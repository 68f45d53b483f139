#include "dialogs.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

/* A native chooser is no widget, so its parent keeps it alive under this key. */
#define CHOOSER_KEY "mr-file-chooser"

static void
finish_choosing (GtkNativeDialog *chooser, int response, gpointer chosen)
{
  GtkWindow *parent = gtk_native_dialog_get_transient_for (chooser);

  if (!parent)
    return;
  if (response == GTK_RESPONSE_ACCEPT)
    {
      g_autoptr (GFile) file = gtk_file_chooser_get_file (GTK_FILE_CHOOSER (chooser));

      if (file)
        ((MrFileChosen) chosen) (parent, file);
    }
  g_object_set_data (G_OBJECT (parent), CHOOSER_KEY, NULL);
}

void
mr_dialogs_choose_pipeline (GtkWindow *parent, MrFileChosen chosen)
{
  GtkFileChooserNative *chooser =
      gtk_file_chooser_native_new (_("Open Pipeline"), parent, GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL);
  g_autoptr (GtkFileFilter) filter = gtk_file_filter_new ();

  gtk_file_filter_set_name (filter, _("Pipelines"));
  gtk_file_filter_add_suffix (filter, "millrace");
  gtk_file_chooser_add_filter (GTK_FILE_CHOOSER (chooser), filter);
  g_signal_connect (chooser, "response", G_CALLBACK (finish_choosing), chosen);
  g_object_set_data_full (G_OBJECT (parent), CHOOSER_KEY, chooser, g_object_unref);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

void
mr_dialogs_show_error (GtkWindow *parent, const char *heading, const char *message)
{
  g_autofree char *body = g_utf8_make_valid (message, -1);
  GtkWidget *dialog = adw_message_dialog_new (parent, heading, body);

  adw_message_dialog_add_response (ADW_MESSAGE_DIALOG (dialog), "close", _("_Close"));
  gtk_window_present (GTK_WINDOW (dialog));
}
