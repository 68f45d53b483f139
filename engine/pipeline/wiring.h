/* Connects a graph's nodes by their `from` settings, and puts each after its inputs. */
#pragma once

#include "pipeline/node.h"

void mr_graph_wire (MrGraph *graph);
