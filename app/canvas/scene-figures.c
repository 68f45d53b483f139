/* What checks and runs add to a scene. They have graphs of their own, whose nodes stand in the scene's order
 * until the pipeline is edited. */
#include "canvas/scene.h"

static MrSceneNode *
find_twin (const MrScene *scene, const MrNode *node, guint index)
{
  if (index < scene->n_nodes && g_str_equal (scene->nodes[index].id, node->id))
    return &scene->nodes[index];
  return mr_scene_find_node (scene, node->id);
}

void
mr_scene_show_problems (MrScene *scene, const GPtrArray *problems)
{
  for (guint i = 0; i < scene->n_nodes; i++)
    {
      scene->nodes[i].severity = MR_SEVERITY_NONE;
      mr_scene_text_set (&scene->nodes[i].problem, NULL);
    }
  for (guint i = 0; i < problems->len; i++)
    {
      const MrProblem *problem = problems->pdata[i];
      MrSeverity severity = problem->kind == MR_PROBLEM_WARNING ? MR_SEVERITY_WARNING : MR_SEVERITY_ERROR;
      guint index = 0;

      if (!problem->node || !g_ptr_array_find (problem->node->graph->nodes, problem->node, &index))
        continue;
      MrSceneNode *item = find_twin (scene, problem->node, index);
      if (item && severity > item->severity)
        {
          item->severity = severity;
          mr_scene_text_set (&item->problem, problem->message);
        }
    }
}

void
mr_scene_show_rows (MrScene *scene, const MrGraph *run)
{
  for (guint i = 0; i < run->nodes->len; i++)
    {
      const MrNode *node = run->nodes->pdata[i];
      MrSceneNode *item = find_twin (scene, node, i);

      for (guint output = 0; item && output < MIN (item->n_outputs, node->outputs->len); output++)
        {
          g_autofree char *rows = mr_format_count (mr_node_output (node, output)->figures.rows);

          mr_scene_text_set (&item->outputs[output].rows, rows);
        }
    }
}
