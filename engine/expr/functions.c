#include "expr/term.h"

static const MrFunction *const lists[] = { mr_text_functions, mr_pattern_functions,    mr_number_functions,
                                           mr_date_functions, mr_comparison_functions, mr_cast_functions };

const MrFunction *
mr_function_find (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    for (const MrFunction *function = lists[i]; function->help.name != NULL; function++)
      if (g_str_equal (function->help.name, name))
        return function;
  return NULL;
}

const MrFunctionHelp *
mr_expression_function (guint index)
{
  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    for (const MrFunction *function = lists[i]; function->help.name != NULL; function++)
      if (function->help.arguments != NULL && index-- == 0)
        return &function->help;
  return NULL;
}

gboolean
mr_call_fail (MrCall *call, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  call->reason = mr_arena_own (call->arena, g_strdup_vprintf (format, arguments), g_free);
  va_end (arguments);
  return FALSE;
}
