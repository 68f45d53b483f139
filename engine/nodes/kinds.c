#include "nodes/kinds.h"

const MrKind *const mr_kinds[] = {
  &mr_read_csv_kind, &mr_splitter_kind,  &mr_merge_kind, &mr_aggregate_kind,
  &mr_flatten_kind,  &mr_write_csv_kind, NULL,
};
