#include "support/folder.h"

#include <ftw.h>
#include <stdio.h>

#define MOST_OPEN_FOLDERS 16

TestFolder *
test_folder_new (void)
{
  g_autoptr (GError) error = NULL;
  char *path = g_dir_make_tmp ("millrace-test-XXXXXX", &error);
  g_assert_no_error (error);
  return path;
}

static int
remove_entry (const char *path, const struct stat *status, int type, struct FTW *position)
{
  return remove (path);
}

void
test_folder_free (TestFolder *folder)
{
  g_assert_no_errno (nftw (folder, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS));
  g_free (folder);
}

void
test_folder_write (const TestFolder *folder, const char *name, const char *contents, gssize length)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autofree char *parent = g_path_get_dirname (path);
  g_autoptr (GError) error = NULL;

  g_assert_no_errno (g_mkdir_with_parents (parent, 0700));
  g_file_set_contents_full (path, contents, length, G_FILE_SET_CONTENTS_CONSISTENT, 0600, &error);
  g_assert_no_error (error);
}

GHashTable *
test_files_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_bytes_unref);
}

static void
read_files (GHashTable *files, const char *path, gsize prefix_length)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GDir) entries = g_dir_open (path, 0, NULL);

  if (entries == NULL)
    {
      char *contents = NULL;
      gsize length = 0;
      g_file_get_contents (path, &contents, &length, &error);
      g_assert_no_error (error);
      g_hash_table_insert (files, g_strdup (path + prefix_length), g_bytes_new_take (contents, length));
      return;
    }
  for (const char *name; (name = g_dir_read_name (entries)) != NULL;)
    {
      g_autofree char *child = g_build_filename (path, name, NULL);
      read_files (files, child, prefix_length);
    }
}

GHashTable *
test_folder_read (const TestFolder *folder)
{
  GHashTable *files = test_files_new ();
  read_files (files, folder, strlen (folder) + 1);
  return files;
}
