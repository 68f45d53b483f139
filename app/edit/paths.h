/* Keeps a pipeline's paths pointing at the same files. Folders are absolute. */
#pragma once

#include "pipeline/element.h"

/* The value of a path setting that names `file`: relative if it lies under `folder`, and with dollars
 * doubled. */
char *mr_path_setting_for (const char *file, const char *folder);

/* Rewrites the relative paths of a <pipeline> that moves between folders. With `to` NULL they become
 * absolute. */
void mr_paths_rebase (MrElement *root, const char *from, const char *to);

/* Makes relative the absolute paths that lie under `folder`. */
void mr_paths_shorten (MrElement *root, const char *folder);

/* How often the settings in and under `element` use the parameter. */
guint mr_count_parameter_uses (const MrElement *element, const char *name);
