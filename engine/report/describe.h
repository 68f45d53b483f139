/* The node kinds and their settings as text, from their declarations. */
#pragma once

#include "pipeline/kind.h"

/* All of a kind's settings and lists, with their values, defaults and help. */
char *mr_describe_kind (const MrKind *kind);
