#include "documents/recent.h"

#include "documents/background.h"

#define MOST_PATHS 10

GtkStringList *
mr_recent_get_paths (void)
{
  static GtkStringList *paths;

  if (!paths)
    paths = gtk_string_list_new (NULL);
  return paths;
}

/* The file has a path on each line. */
static GStrv
read_and_add (const char *latest)
{
  static GMutex mutex;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);
  g_autofree char *file = mr_state_path ("recent");
  g_autofree char *old_text = NULL;
  g_autoptr (GPtrArray) paths = g_ptr_array_new_null_terminated (MOST_PATHS, NULL, TRUE);

  g_file_get_contents (file, &old_text, NULL, NULL);
  g_auto (GStrv) lines = g_strsplit (old_text ? old_text : "", "\n", -1);
  if (latest)
    g_ptr_array_add (paths, (gpointer) latest);
  for (GStrv line = lines; *line && paths->len < MOST_PATHS; line++)
    if (g_path_is_absolute (*line) && g_utf8_validate (*line, -1, NULL) && g_strcmp0 (*line, latest) != 0)
      g_ptr_array_add (paths, *line);

  g_autofree char *text = g_strjoinv ("\n", (GStrv) paths->pdata);
  if (latest && g_strcmp0 (text, old_text) != 0)
    mr_state_write (file, text, NULL);
  return g_strdupv ((GStrv) paths->pdata);
}

/* A file that is missing stays on record: its disk may come back. */
static void
update_in_thread (GTask *task, gpointer source, gpointer latest, GCancellable *cancellable)
{
  g_auto (GStrv) paths = read_and_add (latest);
  g_autoptr (GStrvBuilder) present = g_strv_builder_new ();

  for (GStrv path = paths; *path; path++)
    if (g_file_test (*path, G_FILE_TEST_IS_REGULAR))
      g_strv_builder_add (present, *path);
  g_task_return_pointer (task, g_strv_builder_end (present), (GDestroyNotify) g_strfreev);
}

static void
show (const char *const *paths)
{
  GtkStringList *list = mr_recent_get_paths ();
  guint same = 0, count = g_list_model_get_n_items (G_LIST_MODEL (list));

  while (paths[same] && g_strcmp0 (paths[same], gtk_string_list_get_string (list, same)) == 0)
    same++;
  if (paths[same] || same < count)
    gtk_string_list_splice (list, same, count - same, paths + same);
}

static void
finish_updating (GObject *source, GAsyncResult *result, gpointer data)
{
  g_auto (GStrv) paths = g_task_propagate_pointer (G_TASK (result), NULL);

  show ((const char *const *) paths);
}

void
mr_recent_update (const char *path)
{
  gboolean enabled;

  g_object_get (gtk_settings_get_default (), "gtk-recent-files-enabled", &enabled, NULL);
  if (!enabled)
    {
      show ((const char *const[]){ NULL });
      return;
    }

  g_autoptr (GTask) task = g_task_new (NULL, NULL, finish_updating, NULL);
  if (path && g_utf8_validate (path, -1, NULL) && !strchr (path, '\n'))
    g_task_set_task_data (task, g_strdup (path), g_free);
  mr_background_run (task, update_in_thread);
}
