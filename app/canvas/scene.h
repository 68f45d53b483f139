/* What a canvas shows, as plain data in the pipeline's own coordinates. A scene keeps nothing of the graph
 * that it was made from, and knows no widget, so that it can be painted on any cairo surface. */
#pragma once

#include "report/chart-drawing.h"

#define MR_PROBLEM_HEIGHT 50.0 /* the room under a node for its problem */
#define MR_PORT_NAME_WIDTH 56.0

/* Its layout is made when it is first painted. */
typedef struct
{
  char *text; /* NULL for none */
  PangoLayout *layout;
} MrSceneText;

typedef enum
{
  MR_SEVERITY_NONE,
  MR_SEVERITY_WARNING,
  MR_SEVERITY_ERROR,
} MrSeverity;

typedef enum
{
  MR_FAMILY_UNKNOWN,
  MR_FAMILY_READER,
  MR_FAMILY_ROUTER,
  MR_FAMILY_TRANSFORM,
  MR_FAMILY_WRITER,
  MR_N_FAMILIES,
} MrFamily;

typedef struct
{
  MrSceneText name; /* none on a lone port with no name of its own */
  MrSceneText rows; /* an output's, in the latest run */
  gboolean wired;
} MrScenePort;

typedef struct
{
  char *id;
  const MrKind *kind; /* NULL if unknown */
  MrFamily family;
  MrBox box;
  MrSceneText title, summary, problem;
  MrSeverity severity;
  MrScenePort *inputs, *outputs;
  guint n_inputs, n_outputs;
  double lead; /* how far its wires run level, to pass the names of its outputs */
  gboolean selected;
} MrSceneNode;

typedef struct
{
  MrSceneNode *from, *to;
  guint output, input;
} MrSceneWire;

typedef struct
{
  MrBox box;
  MrSceneText text;
} MrSceneNote;

typedef struct
{
  MrSceneNode *nodes; /* in the graph's order, which is the order of painting */
  guint n_nodes;
  GArray *wires; /* MrSceneWire */
  GArray *notes; /* MrSceneNote */
  MrBox bounds;
} MrScene;

/* `graph` is one that `document` gave. */
MrScene *mr_scene_new (const MrGraph *graph, const MrElement *document);
void mr_scene_free (MrScene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MrScene, mr_scene_free)

/* Each gives NULL if there is none. */
MrSceneNode *mr_scene_find_node (const MrScene *scene, const char *id);
MrSceneNode *mr_scene_node_at (const MrScene *scene, double x, double y);

/* The nearest node in a direction, which is a step of one along either axis. */
MrSceneNode *mr_scene_node_beside (const MrScene *scene, const MrSceneNode *node, int step_x, int step_y);

/* The node's box, with its problem under it. */
MrBox mr_scene_node_extent (const MrSceneNode *node);

/* All that the node shows, unabridged, for a tooltip or a screen reader. */
char *mr_scene_node_describe (const MrSceneNode *node);

/* Copies `text`, which may be NULL. */
void mr_scene_text_set (MrSceneText *scene_text, const char *text);

/* Puts on each node the gravest of its problems (MrProblem), and of equally grave ones the first. */
void mr_scene_show_problems (MrScene *scene, const GPtrArray *problems);

/* Puts on each output the rows that a run, which may be going on, has sent through it. */
void mr_scene_show_rows (MrScene *scene, const MrGraph *run);
