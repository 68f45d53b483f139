/* A copy of a pipeline's unsaved work in the user's state folder, which outlives a crash.
 *
 * Whoever has a draft holds a lock on a file beside it. The kernel lets go of that when the process dies, so
 * a draft that can be locked is an orphan, and no running editor's draft is ever taken for one. */
#pragma once

#include "documents/disk-file.h"

#define MR_TYPE_DRAFT (mr_draft_get_type ())
G_DECLARE_FINAL_TYPE (MrDraft, mr_draft, MR, DRAFT, GObject)

/* Emits "failed" with a message when it first cannot be written. */
MrDraft *mr_draft_new (void);

/* From now on it is written a second after an edit, and removed whenever nothing is unsaved. */
void mr_draft_follow (MrDraft *self, MrDiskFile *file);

/* Each stops following. The first leaves any unsaved work for the next start; the second removes it. */
void mr_draft_keep (MrDraft *self);
void mr_draft_discard (MrDraft *self);

/* Gives the orphans (MrDraft). Each is the caller's until it is released. */
void mr_draft_find_orphans_async (GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data);
GPtrArray *mr_draft_find_orphans_finish (GAsyncResult *result, GError **error);

/* An orphan's pipeline as it was last saved, and the work that was done on it since. */
MrPipeline *mr_draft_get_saved (MrDraft *self);
const MrElement *mr_draft_get_work (MrDraft *self);
