/* Finds what looks different from one frame to the next, so that nobody who changes a scene has to say so. */
#pragma once

#include "canvas/geometry.h"

/* A record of how each part of the scene looks now. */
GArray *mr_looks_new (const MrScene *scene);

/* The MrBox of each part that only one of the records has. */
GArray *mr_looks_compare (const GArray *before, const GArray *after);
