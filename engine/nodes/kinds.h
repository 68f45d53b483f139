/* Every node kind. */
#pragma once

#include "pipeline/kind.h"

/* In the order that a palette shows them. Ends with NULL. */
extern const MrKind *const mr_kinds[];

extern const MrKind mr_read_csv_kind;
extern const MrKind mr_splitter_kind;
extern const MrKind mr_merge_kind;
extern const MrKind mr_aggregate_kind;
extern const MrKind mr_flatten_kind;
extern const MrKind mr_write_csv_kind;
