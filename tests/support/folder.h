/* Temporary folders for tests. A failure of the file system aborts the test. */
#pragma once

#include <glib.h>

/* The folder's path. */
typedef char TestFolder;

TestFolder *test_folder_new (void);

/* Removes the folder and all that it holds. */
void test_folder_free (TestFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TestFolder, test_folder_free)

/* Makes missing folders. A `length` of -1 stands for a terminated string. */
void test_folder_write (const TestFolder *folder, const char *name, const char *contents, gssize length);

/* An empty table of files: a path within a folder to its GBytes, both owned. */
GHashTable *test_files_new (void);

/* Every file at any depth, hidden ones too, as such a table. */
GHashTable *test_folder_read (const TestFolder *folder);
