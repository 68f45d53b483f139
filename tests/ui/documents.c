#include "documents/background.h"
#include "documents/recent.h"
#include "ui/driver.h"

#include <glib/gstdio.h>

#define FILE_NAME "flatten.millrace"
#define THEIRS "<pipeline version='1'><read-csv id='theirs' path='entities.csv'/></pipeline>"

static void
write_theirs (TestEditor *editor)
{
  g_autofree char *path = g_build_filename (editor->folder, FILE_NAME, NULL);

  g_assert_true (g_file_set_contents (path, THEIRS, -1, NULL));
}

static gboolean
file_holds (TestEditor *editor, const char *part)
{
  g_autofree char *text = test_editor_read (editor, FILE_NAME);

  return strstr (text, part) != NULL;
}

static gboolean
pipeline_holds (TestEditor *editor, const char *part)
{
  return editor->window->pipeline && strstr (mr_pipeline_get_text (editor->window->pipeline), part);
}

static gboolean
has_title (TestEditor *editor, const char *title)
{
  return g_str_equal (gtk_window_get_title (GTK_WINDOW (editor->window)), title);
}

/* Also checks that each is private. */
static guint
count_drafts (void)
{
  g_autofree char *path = mr_state_path ("drafts");
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  guint count = 0;

  for (const char *name; folder && (name = g_dir_read_name (folder));)
    {
      g_autofree char *file = g_build_filename (path, name, NULL);
      GStatBuf status;

      if (!g_str_has_suffix (name, ".draft") || g_stat (file, &status) != 0)
        continue;
      g_assert_cmpuint (status.st_mode & 077, ==, 0);
      count++;
    }
  return count;
}

static void
keep_result (GObject *source, GAsyncResult *result, gpointer orphans)
{
  *(GPtrArray **) orphans = mr_draft_find_orphans_finish (result, NULL);
}

static guint
count_orphans (void)
{
  g_autoptr (GPtrArray) orphans = NULL;

  mr_draft_find_orphans_async (NULL, keep_result, &orphans);
  TEST_WAIT_UNTIL (orphans);
  return orphans->len;
}

static void
open_and_edit (TestEditor *editor)
{
  test_editor_open (editor, FILE_NAME);
  test_editor_set (editor, "flat", "label", "Mine");
}

static void
test_opening_writes_nothing (TestEditor *editor, gconstpointer data)
{
  g_autoptr (GHashTable) home = test_folder_read (g_get_home_dir ());

  test_editor_open (editor, FILE_NAME);
  TEST_WAIT_UNTIL (mr_background_is_idle ());
  g_autoptr (GHashTable) home_after = test_folder_read (g_get_home_dir ());
  g_autoptr (GHashTable) folder = test_folder_read (editor->folder);
  g_assert_cmpuint (g_hash_table_size (home_after), ==, g_hash_table_size (home));
  g_assert_cmpuint (g_hash_table_size (folder), ==, 2);
}

static void
test_save (TestEditor *editor, gconstpointer data)
{
  open_and_edit (editor);
  g_assert_true (has_title (editor, "• " FILE_NAME));
  TEST_WAIT_UNTIL (count_drafts () == 1);
  test_xdotool ("key ctrl+s ctrl+s");
  TEST_WAIT_UNTIL (has_title (editor, FILE_NAME) && count_drafts () == 0 && mr_background_is_idle ());
  g_assert_true (file_holds (editor, "Mine"));
  g_assert_cmpint (mr_disk_file_get_state (editor->window->file), ==, MR_DISK_AS_KNOWN);
  g_assert_cmpstr (gtk_string_list_get_string (mr_recent_get_paths (), 0), ==,
                   mr_pipeline_get_path (editor->window->pipeline));
}

static void
test_failed_save_keeps_window (TestEditor *editor, gconstpointer data)
{
  g_autofree char *path = g_build_filename (editor->folder, FILE_NAME, NULL);

  open_and_edit (editor);
  g_assert_no_errno (g_unlink (path));
  g_assert_no_errno (g_mkdir (path, 0700));
  test_xdotool ("key ctrl+w");
  test_answer ("Save Changes?", "Save");
  test_answer ("Replace the File?", "Replace");
  test_answer ("Could Not Save", "Close");
  g_assert_true (has_title (editor, "• " FILE_NAME));
}

static void
test_close_and_save (TestEditor *editor, gconstpointer data)
{
  open_and_edit (editor);
  test_xdotool ("key ctrl+w");
  test_answer ("Save Changes?", "Cancel");
  g_assert_false (file_holds (editor, "Mine"));

  test_focus (editor->window);
  test_xdotool ("key ctrl+w");
  test_answer ("Save Changes?", "Save");
  TEST_WAIT_UNTIL (!editor->window);
  g_assert_true (file_holds (editor, "Mine"));
}

static void
test_quit_and_discard (TestEditor *editor, gconstpointer data)
{
  open_and_edit (editor);
  TEST_WAIT_UNTIL (count_drafts () == 1);
  test_xdotool ("key ctrl+q");
  test_answer ("Save Changes?", "Discard");
  TEST_WAIT_UNTIL (!editor->window && mr_background_is_idle ());
  g_assert_false (file_holds (editor, "Mine"));
  g_assert_cmpuint (count_drafts (), ==, 0);
}

static void
test_reload (TestEditor *editor, gconstpointer data)
{
  open_and_edit (editor);
  write_theirs (editor);
  TEST_WAIT_UNTIL (test_find_label (editor->window, "Reload"));
  g_assert_true (pipeline_holds (editor, "Mine"));

  test_click (test_find_label (editor->window, "Reload"));
  TEST_WAIT_UNTIL (pipeline_holds (editor, "theirs"));
  g_assert_true (has_title (editor, FILE_NAME));
  test_xdotool ("key ctrl+z");
  TEST_WAIT_UNTIL (pipeline_holds (editor, "Mine"));
}

static void
test_change_is_not_overwritten (TestEditor *editor, gconstpointer data)
{
  open_and_edit (editor);
  write_theirs (editor);
  test_xdotool ("key ctrl+s");
  test_answer ("has changed on disk", "Cancel");
  g_assert_true (file_holds (editor, "theirs"));

  test_focus (editor->window);
  test_xdotool ("key ctrl+s");
  test_answer ("has changed on disk", "Replace");
  TEST_WAIT_UNTIL (has_title (editor, FILE_NAME));
  g_assert_true (file_holds (editor, "Mine"));
}

static void
test_deleted_file (TestEditor *editor, gconstpointer data)
{
  test_editor_open (editor, FILE_NAME);
  g_assert_no_errno (g_unlink (mr_pipeline_get_path (editor->window->pipeline)));
  TEST_WAIT_UNTIL (has_title (editor, "• " FILE_NAME));
  test_xdotool ("key ctrl+s");
  TEST_WAIT_UNTIL (has_title (editor, FILE_NAME));
  g_assert_true (file_holds (editor, "alt_ent_num"));
}

/* Another editor deletes every node, and is then ended by the signal. */
static void
leave_draft (TestEditor *editor, int signal)
{
  g_autofree char *path = g_build_filename (editor->folder, FILE_NAME, NULL);
  g_autoptr (GSubprocess) program = g_subprocess_new (0, NULL, g_getenv ("MILLRACE"), path, NULL);

  test_xdotool ("search --sync --onlyvisible --name ^" FILE_NAME "$ windowfocus --sync");
  test_xdotool ("key ctrl+a Delete");
  test_xdotool ("search --sync --onlyvisible --name .+" FILE_NAME " windowfocus");
  if (signal == SIGKILL)
    TEST_WAIT_UNTIL (count_drafts () == 1);
  g_assert_cmpuint (count_orphans (), ==, 0);
  g_subprocess_send_signal (program, signal);
  g_assert_true (g_subprocess_wait (program, NULL, NULL));
  g_assert_cmpuint (count_orphans (), ==, 1);
}

static void
test_recover_after_kill (TestEditor *editor, gconstpointer data)
{
  leave_draft (editor, SIGKILL);
  write_theirs (editor);
  mr_window_offer_drafts (editor->window);
  test_answer ("Recover Unsaved Work?", "Recover");
  g_assert_true (has_title (editor, "• " FILE_NAME));
  g_assert_cmpuint (mr_pipeline_get_graph (editor->window->pipeline)->nodes->len, ==, 0);
  g_assert_cmpuint (count_orphans (), ==, 0);
  TEST_WAIT_UNTIL (test_find_label (editor->window, "Reload"));
}

static void
test_discard_after_termination (TestEditor *editor, gconstpointer data)
{
  leave_draft (editor, SIGTERM);
  mr_window_offer_drafts (editor->window);
  test_answer ("Recover Unsaved Work?", "Later");
  mr_window_offer_drafts (editor->window);
  test_answer ("Recover Unsaved Work?", "Discard");
  TEST_WAIT_UNTIL (count_drafts () == 0);
  g_assert_null (editor->window->pipeline);
}

static void
test_example_and_recent (TestEditor *editor, gconstpointer data)
{
  GtkApplication *application = gtk_window_get_application (GTK_WINDOW (editor->window));

  TEST_WAIT_UNTIL (test_find_label (editor->window, "Load Statistics"));
  test_click (test_find_label (editor->window, "Load Statistics"));
  TEST_WAIT_UNTIL (editor->window->pipeline && mr_pipeline_is_checked (editor->window->pipeline));
  g_assert_true (g_str_has_prefix (mr_pipeline_get_path (editor->window->pipeline), g_get_home_dir ()));
  g_assert_null (mr_graph_first_error (mr_pipeline_get_checked_graph (editor->window->pipeline)));
  test_editor_set (editor, "flat", "label", "Mine");
  test_xdotool ("key ctrl+s ctrl+w");
  TEST_WAIT_UNTIL (!editor->window && mr_background_is_idle ());

  for (const char *const *row = (const char *const[]){ "Millrace Examples", "Load Statistics", NULL }; *row;
       row++)
    {
      MrWindow *window = mr_window_new (application);

      gtk_window_present (GTK_WINDOW (window));
      TEST_WAIT_UNTIL (test_find_label (window, *row));
      test_focus (window);
      test_click (test_find_label (window, *row));
      TEST_WAIT_UNTIL (window->pipeline);
      g_assert_nonnull (strstr (mr_pipeline_get_text (window->pipeline), "Mine"));
      gtk_window_destroy (GTK_WINDOW (window));
    }
}

static void
test_drop_starts_pipeline (TestEditor *editor, gconstpointer data)
{
  g_autoptr (GFile) file = g_file_new_build_filename (editor->folder, "entities.csv", NULL);
  g_autoptr (GdkContentProvider) content =
      gdk_content_provider_new_typed (GDK_TYPE_FILE_LIST, &(GSList){ file });
  GtkWidget *label = gtk_label_new ("File");
  GtkWindow *source = g_object_new (GTK_TYPE_WINDOW, "child", label, "decorated", FALSE, NULL);

  gtk_widget_add_controller (label, g_object_new (GTK_TYPE_DRAG_SOURCE, "content", content, NULL));
  gtk_window_present (source);
  test_focus (source);
  test_point_at (label, 5, 5);
  test_xdotool ("mousedown 1");
  for (int step = 1; step <= 8; step++)
    test_point_at (editor->window, 60 * step, 50 * step);
  test_xdotool ("mouseup 1");
  TEST_WAIT_UNTIL (pipeline_holds (editor, "entities.csv"));
  g_assert_true (has_title (editor, "• Untitled"));
  gtk_window_destroy (source);
}

int
main (int argc, char **argv)
{
  test_editor_init (&argc, &argv);
  test_editor_add ("/documents/opening-writes-nothing", test_opening_writes_nothing);
  test_editor_add ("/documents/save", test_save);
  test_editor_add ("/documents/failed-save-keeps-window", test_failed_save_keeps_window);
  test_editor_add ("/documents/close-and-save", test_close_and_save);
  test_editor_add ("/documents/quit-and-discard", test_quit_and_discard);
  test_editor_add ("/documents/reload", test_reload);
  test_editor_add ("/documents/change-is-not-overwritten", test_change_is_not_overwritten);
  test_editor_add ("/documents/deleted-file", test_deleted_file);
  test_editor_add ("/documents/example-and-recent", test_example_and_recent);
  test_editor_add ("/documents/drop-starts-pipeline", test_drop_starts_pipeline);
  test_editor_add ("/documents/recover-after-kill", test_recover_after_kill);
  test_editor_add ("/documents/discard-after-termination", test_discard_after_termination);
  return g_test_run ();
}
