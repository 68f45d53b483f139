/* The examples: each pipeline file in a folder of its own under the installed "examples", or under
 * $MILLRACE_EXAMPLES. */
#pragma once

#include <gio/gio.h>

typedef struct
{
  char *path;
  char *title;   /* from its folder's name */
  char *summary; /* the kinds of its nodes */
} MrExample;

/* Gives each MrExample, in the order of their paths. */
void mr_examples_list_async (GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data);
GPtrArray *mr_examples_list_finish (GAsyncResult *result, GError **error);

/* Copies an example's folder among the user's documents, and returns the path of its copy. Files of an
 * earlier copy stay as the user left them. Blocks. */
char *mr_example_copy (const char *path, GError **error);
