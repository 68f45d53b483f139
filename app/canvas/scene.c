#include "canvas/scene.h"

#include "nodes/kinds.h"
#include "pipeline.h"
#include "pipeline/document.h"

#include <math.h>

#define CHARACTER_WIDTH 6.0 /* roughly, in the name of a port */

void
mr_scene_text_set (MrSceneText *scene_text, const char *text)
{
  if (g_strcmp0 (scene_text->text, text) == 0)
    return;
  g_free (scene_text->text);
  scene_text->text = text ? g_utf8_make_valid (text, -1) : NULL;
  g_clear_object (&scene_text->layout);
}

static MrFamily
family_of (const MrKind *kind)
{
  if (!kind)
    return MR_FAMILY_UNKNOWN;
  if (kind->writes)
    return MR_FAMILY_WRITER;
  if (kind->most_inputs == 0)
    return MR_FAMILY_READER;
  return kind == &mr_splitter_kind || kind == &mr_merge_kind ? MR_FAMILY_ROUTER : MR_FAMILY_TRANSFORM;
}

static void
add_ports (MrSceneNode *item, const MrNode *node)
{
  item->n_inputs = MAX (node->inputs->len, node->kind ? node->kind->least_inputs : 0);
  item->inputs = g_new0 (MrScenePort, item->n_inputs);
  for (guint i = 0; i < item->n_inputs; i++)
    {
      item->inputs[i].wired = i < node->inputs->len;
      item->inputs[i].name.text = item->n_inputs > 1 ? g_strdup_printf ("%u", i + 1) : NULL;
    }

  item->n_outputs = node->outputs->len;
  item->outputs = g_new0 (MrScenePort, item->n_outputs);
  for (guint i = 0; i < item->n_outputs; i++)
    {
      const MrPort *port = mr_node_output (node, i);

      item->outputs[i].wired = port->n_consumers > 0;
      if (item->n_outputs == 1)
        continue;
      mr_scene_text_set (&item->outputs[i].name, port->name);
      item->lead =
          fmax (item->lead, fmin ((double) strlen (port->name) * CHARACTER_WIDTH, MR_PORT_NAME_WIDTH));
    }
}

static void
add_node (MrSceneNode *item, const MrNode *node, const MrBox *box)
{
  g_autofree char *summary = node->kind ? node->kind->summarize (node) : g_strdup (node->settings->name);

  *item = (MrSceneNode){ g_strdup (node->id), node->kind, family_of (node->kind), *box };
  mr_scene_text_set (&item->title, mr_pipeline_node_title (node));
  mr_scene_text_set (&item->summary,
                     node->kind && !(summary && *summary) ? _(node->kind->part.label) : summary);
  add_ports (item, node);
}

static void
add_wires (MrScene *scene, const MrGraph *graph)
{
  for (guint i = 0; i < scene->n_nodes; i++)
    {
      const MrNode *node = graph->nodes->pdata[i];

      for (guint input = 0; input < node->inputs->len; input++)
        {
          const MrPort *port = mr_node_input (node, input);
          guint source = 0;

          g_ptr_array_find (graph->nodes, port->node, &source);
          MrSceneWire wire = { &scene->nodes[source], &scene->nodes[i], port->index, input };
          g_array_append_val (scene->wires, wire);
        }
    }
}

static void
add_notes (MrScene *scene, const MrElement *layout)
{
  MR_FOR_EACH_CHILD (element, layout, "note")
    {
      MrSceneNote note = { mr_layout_note (element) };

      mr_scene_text_set (&note.text, element->text);
      g_array_append_val (scene->notes, note);
      scene->bounds = mr_box_union (&scene->bounds, &note.box);
    }
}

MrScene *
mr_scene_new (const MrGraph *graph, const MrElement *document)
{
  MrScene *scene = g_new0 (MrScene, 1);
  g_autofree MrBox *boxes = mr_layout_nodes (graph, document);

  scene->n_nodes = graph->nodes->len;
  scene->nodes = g_new (MrSceneNode, scene->n_nodes);
  scene->wires = g_array_new (FALSE, FALSE, sizeof (MrSceneWire));
  scene->notes = g_array_new (FALSE, FALSE, sizeof (MrSceneNote));
  for (guint i = 0; i < scene->n_nodes; i++)
    {
      MrBox room = boxes[i];

      add_node (&scene->nodes[i], graph->nodes->pdata[i], &boxes[i]);
      room.height += MR_PROBLEM_HEIGHT;
      scene->bounds = mr_box_union (&scene->bounds, &room);
    }
  add_wires (scene, graph);
  MR_FOR_EACH_CHILD (layout, mr_document_root (document), "layout")
    add_notes (scene, layout);
  return scene;
}

static void
free_ports (MrScenePort *ports, guint n_ports)
{
  for (guint i = 0; i < n_ports; i++)
    {
      mr_scene_text_set (&ports[i].name, NULL);
      mr_scene_text_set (&ports[i].rows, NULL);
    }
  g_free (ports);
}

void
mr_scene_free (MrScene *scene)
{
  for (guint i = 0; i < scene->n_nodes; i++)
    {
      MrSceneNode *node = &scene->nodes[i];

      g_free (node->id);
      mr_scene_text_set (&node->title, NULL);
      mr_scene_text_set (&node->summary, NULL);
      mr_scene_text_set (&node->problem, NULL);
      free_ports (node->inputs, node->n_inputs);
      free_ports (node->outputs, node->n_outputs);
    }
  for (guint i = 0; i < scene->notes->len; i++)
    mr_scene_text_set (&g_array_index (scene->notes, MrSceneNote, i).text, NULL);
  g_free (scene->nodes);
  g_array_unref (scene->wires);
  g_array_unref (scene->notes);
  g_free (scene);
}

MrSceneNode *
mr_scene_find_node (const MrScene *scene, const char *id)
{
  for (guint i = 0; i < scene->n_nodes; i++)
    if (g_str_equal (scene->nodes[i].id, id))
      return &scene->nodes[i];
  return NULL;
}

MrBox
mr_scene_node_extent (const MrSceneNode *node)
{
  MrBox box = node->box;

  box.height += node->problem.text ? MR_PROBLEM_HEIGHT : 0;
  return box;
}

MrSceneNode *
mr_scene_node_at (const MrScene *scene, double x, double y)
{
  for (guint i = scene->n_nodes; i-- > 0;)
    {
      MrBox extent = mr_scene_node_extent (&scene->nodes[i]);

      if (mr_box_overlaps (&extent, &(MrBox){ x, y, 0, 0 }))
        return &scene->nodes[i];
    }
  return NULL;
}

MrSceneNode *
mr_scene_node_beside (const MrScene *scene, const MrSceneNode *node, int step_x, int step_y)
{
  MrSceneNode *nearest = NULL;
  double least = INFINITY;

  for (guint i = 0; i < scene->n_nodes; i++)
    {
      const MrBox *box = &scene->nodes[i].box;
      double x = box->x - node->box.x;
      double y = box->y + box->height / 2 - node->box.y - node->box.height / 2;
      double along = x * step_x + y * step_y;
      double distance = along + 2 * fabs (x * step_y + y * step_x);

      if (along > 0 && distance < least)
        {
          nearest = &scene->nodes[i];
          least = distance;
        }
    }
  return nearest;
}

char *
mr_scene_node_describe (const MrSceneNode *node)
{
  GString *text = g_string_new (NULL);

  /* Translators: a node's label, then its kind. */
  g_string_printf (text, _("%s (%s)"), node->title.text,
                            node->kind ? _(node->kind->part.label) : _("Unknown"));
  g_string_append_printf (text, "\n%s", node->summary.text);
  if (node->problem.text)
    g_string_append_printf (text, "\n\n%s", node->problem.text);
  return g_string_free (text, FALSE);
}
