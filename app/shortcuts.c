#include "shortcuts.h"

#include <glib/gi18n-lib.h>

/* An entry without keys starts a group. One without an action is bound by the widget that it works in. The
 * window lists only the first of the keys. */
static const struct
{
  const char *title;
  const char *action;
  const char *keys[4];
} shortcuts[] = {
  { N_("Documents") },
    { N_("New pipeline"), "win.new", { "<Control>n" } },
      { N_("Open"), "win.open", { "<Control>o" } },
        { N_("Save"), "win.save", { "<Control>s" } },
          { N_("Save as"), "win.save-as", { "<Control><Shift>s" } },
            { N_("Export a picture"), "win.export-picture", { "<Control><Shift>e" } },
              { N_("Close the window"), "window.close", { "<Control>w" } },
                { N_("Quit"), "app.quit", { "<Control>q" } },

                  { N_("Running") },
                    { N_("Run"), "win.run", { "<Control>r", "F5" } },
                      { N_("Stop"), "win.stop", { "<Control>period", "<Shift>F5" } },
                        { N_("Parameters"), "win.parameters", { "<Control><Shift>p" } },
                          { N_("Go to the problems"), "win.show-problems", { "F8" } },

                            { N_("View") },
                              { N_("Zoom in"), "win.zoom-in",
                                    { "<Control>plus", "<Control>equal", "<Control>KP_Add" } },
                                { N_("Zoom out"), "win.zoom-out",
                                      { "<Control>minus", "<Control>KP_Subtract" } },
                                  { N_("Reset zoom"), "win.zoom-reset", { "<Control>0" } },
                                    { N_("Zoom to fit"), "win.zoom-fit", { "<Control>9" } },
                                      { N_("Pan"), NULL, { "<Alt>Right" } },
                                        { N_("Search the palette"), "win.find-node", { "<Control>f" } },
                                          { N_("Show or hide the palette"), "win.toggle-palette", { "F9" } },
                                            { N_("Show or hide the bottom panel"), "win.toggle-panel",
                                                  { "<Control>F9" } },
                                              { N_("Keyboard shortcuts"), "win.shortcuts",
                                                    { "<Control>question" } },

                                                { N_("Editing") },
                                                  { N_("Undo"), NULL, { "<Control>z" } },
                                                    { N_("Redo"), NULL, { "<Control><Shift>z" } },
                                                      { N_("Cut"), NULL, { "<Control>x" } },
                                                        { N_("Copy"), NULL, { "<Control>c" } },
                                                          { N_("Paste"), NULL, { "<Control>v" } },
                                                            { N_("Duplicate"), NULL, { "<Control>d" } },
                                                              { N_("Delete"), NULL, { "Delete" } },

                                                                { N_("Nodes and Wires") },
                                                                  { N_("Add a node"), NULL, { "Insert" } },
                                                                    { N_("Add a note"), NULL,
                                                                          { "<Control><Shift>n" } },
                                                                      { N_("Properties"), NULL,
                                                                            { "Return" } },
                                                                        { N_("Connect"), NULL,
                                                                              { "<Control>k" } },
                                                                          { N_("Disconnect"), NULL,
                                                                                { "<Control><Shift>k" } },
                                                                            { N_("Move"), NULL,
                                                                                  { "<Control>Right" } },
                                                                              { N_("Arrange automatically"),
                                                                                    NULL, { "<Control>l" } },

                                                                                { N_("Selection") },
                                                                                  { N_("Select a neighbor"),
                                                                                        NULL, { "Right" } },
                                                                                    { N_("Extend the selection"),
                                                                                          NULL,
                                                                                          { "<Shift>"
                                                                                            "Right" } },
                                                                                      { N_("Select a wire"),
                                                                                            NULL,
                                                                                            { "<Control>"
                                                                                              "j" } },
                                                                                        { N_("Select all"),
                                                                                              NULL,
                                                                                              { "<Control>"
                                                                                                "a" } },
                                                                                          { N_("Select nothing"),
                                                                                                NULL,
                                                                                                { "Escap"
                                                                                                  "e" } },
                                                                                            { N_("Context menu"),
                                                                                                  NULL,
                                                                                                  { "<Shift>"
                                                                                                    "F10" } },
                                                                                          };

void
mr_shortcuts_install (GtkApplication *application)
{
  for (guint i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    if (shortcuts[i].action)
      gtk_application_set_accels_for_action (application, shortcuts[i].action, shortcuts[i].keys);
}

/* Before GTK 4.14, only a builder can put such a window together. */
void
mr_shortcuts_show (GtkWindow *parent)
{
  g_autoptr (GString) xml = g_string_new ("<interface><object class='GtkShortcutsWindow' id='window'>"
                                          "<child><object class='GtkShortcutsSection'>"
                                          "<property name='section-name'>shortcuts</property>"
                                          "<property name='max-height'>13</property>");

  for (guint i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    {
      const char *keys = shortcuts[i].keys[0];
      g_autofree char *opening = g_markup_printf_escaped (
          "<child><object class='%s'><property name='title'>%s</property>",
          keys ? "GtkShortcutsShortcut" : "GtkShortcutsGroup", _(shortcuts[i].title));
      g_autofree char *rest =
          keys ? g_markup_printf_escaped ("<property name='accelerator'>%s</property></object></child>", keys)
               : NULL;

      g_string_append_printf (xml, "%s%s%s", !keys && i > 0 ? "</object></child>" : "", opening,
                              rest ? rest : "");
    }
  g_string_append (xml, "</object></child></object></child></object></interface>");

  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_string (xml->str, -1);
  GtkWindow *window = GTK_WINDOW (gtk_builder_get_object (builder, "window"));
  g_object_set (window, "transient-for", parent, "modal", TRUE, "destroy-with-parent", TRUE, NULL);
  gtk_window_present (window);
}
