/* Private temporary files, and writing to descriptors. */
#pragma once

#include "table/error.h"

/* A file with no name, which so vanishes even on a kill. It lies in $TMPDIR, or else in /var/tmp, since /tmp
 * is often memory. Returns -1 on failure. */
int mr_scratch_file_open (GError **error);

/* Writes all of the bytes, or leaves the reason in errno. */
gboolean mr_write_all (int descriptor, const void *bytes, gsize length);

/* Fails with the reason in errno. */
gboolean mr_fail_to_write (GError **error, const char *target);
