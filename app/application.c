#include "application.h"

#include "config.h"
#include "window.h"

#include <glib-unix.h>
#include <glib/gi18n-lib.h>

struct _MrApplication
{
  AdwApplication parent_instance;
};

G_DEFINE_FINAL_TYPE (MrApplication, mr_application, ADW_TYPE_APPLICATION)

static const struct
{
  const char *action;
  const char *keys[4];
} shortcuts[] = {
  { "app.quit", { "<Control>q" } },
  { "window.close", { "<Control>w" } },
  { "win.open", { "<Control>o" } },
  { "win.run", { "<Control>r", "F5" } },
  { "win.stop", { "<Control>period", "<Shift>F5" } },
  { "win.zoom-in", { "<Control>plus", "<Control>equal", "<Control>KP_Add" } },
  { "win.zoom-out", { "<Control>minus", "<Control>KP_Subtract" } },
  { "win.zoom-reset", { "<Control>0" } },
  { "win.zoom-fit", { "<Control>9" } },
};

/* Each window stops its run, and the application ends once they have removed their unfinished outputs. */
static gboolean
close_windows (gpointer application)
{
  g_autoptr (GList) windows = g_list_copy (gtk_application_get_windows (application));

  for (GList *link = windows; link; link = link->next)
    gtk_window_close (link->data);
  return G_SOURCE_REMOVE;
}

static void
quit (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  close_windows (application);
}

static void
show_about (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  adw_show_about_window (gtk_application_get_active_window (application), "application-name",
                         _("Millrace"), "application-icon", MR_APP_ID, "version", MR_VERSION, "license-type",
                            GTK_LICENSE_MIT_X11, NULL);
}

static void
mr_application_startup (GApplication *application)
{
  static const GActionEntry actions[] = { { "quit", quit }, { "about", show_about } };

  G_APPLICATION_CLASS (mr_application_parent_class)->startup (application);
  g_set_application_name (_("Millrace"));
  gtk_window_set_default_icon_name (MR_APP_ID);
  g_action_map_add_action_entries (G_ACTION_MAP (application), actions, G_N_ELEMENTS (actions), application);
  for (guint i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    gtk_application_set_accels_for_action (GTK_APPLICATION (application), shortcuts[i].action,
                                           shortcuts[i].keys);
  g_unix_signal_add (SIGINT, close_windows, application);
  g_unix_signal_add (SIGTERM, close_windows, application);
}

static void
mr_application_activate (GApplication *application)
{
  gtk_window_present (GTK_WINDOW (mr_window_new (GTK_APPLICATION (application))));
}

static void
mr_application_open (GApplication *application, GFile **files, int n_files, const char *hint)
{
  for (int i = 0; i < n_files; i++)
    {
      MrWindow *window = mr_window_new (GTK_APPLICATION (application));

      mr_window_open (window, files[i]);
      gtk_window_present (GTK_WINDOW (window));
    }
}

static void
mr_application_class_init (MrApplicationClass *class)
{
  G_APPLICATION_CLASS (class)->startup = mr_application_startup;
  G_APPLICATION_CLASS (class)->activate = mr_application_activate;
  G_APPLICATION_CLASS (class)->open = mr_application_open;
}

static void
mr_application_init (MrApplication *self)
{
  g_application_set_option_context_parameter_string (G_APPLICATION (self), _("[FILE…]"));
}

MrApplication *
mr_application_new (void)
{
  return g_object_new (MR_TYPE_APPLICATION, "application-id", MR_APP_ID, "flags", G_APPLICATION_HANDLES_OPEN,
                       NULL);
}
