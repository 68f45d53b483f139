#include "nodes/kinds.h"

const MrKind *const mr_kinds[] = {
  &mr_read_csv_kind,  &mr_filter_kind,
  &mr_calculate_kind, &mr_select_kind,
  &mr_sort_kind,      &mr_distinct_kind,
  &mr_join_kind,      &mr_aggregate_kind,
  &mr_flatten_kind,   &mr_unflatten_kind,
  &mr_splitter_kind,  &mr_merge_kind,
  &mr_write_csv_kind, NULL,
};
