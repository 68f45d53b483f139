#include "report/describe.h"

#include "command.h"
#include "nodes/kinds.h"

MrExitStatus
mr_command_describe (GOptionContext *context, GStrv *arguments)
{
  g_autoptr (GError) error = NULL;
  if (!g_option_context_parse_strv (context, arguments, &error))
    return mr_usage_error ("%s", error->message);
  if (g_strv_length (*arguments) > 2)
    return mr_usage_error ("%s", _ ("Name one kind of node, or none for all."));

  const char *name = (*arguments)[1];
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  for (const MrKind *const *kind = mr_kinds; *kind != NULL; kind++)
    {
      g_ptr_array_add (names, (gpointer) (*kind)->part.name);
      if (name != NULL && !g_str_equal (name, (*kind)->part.name))
        continue;
      g_autofree char *text = mr_describe_kind (*kind);
      printf ("%s%s", name == NULL && kind != mr_kinds ? "\n" : "", text);
    }
  if (name == NULL || mr_kinds_find (mr_kinds, name) != NULL)
    return MR_EXIT_DONE;
  g_autofree char *suggestion = mr_suggest (name, names);
  return mr_usage_error (_ ("There is no kind of node called <%s>.%s"), name, suggestion);
}
