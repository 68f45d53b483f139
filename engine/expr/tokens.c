#include "expr/term.h"

const char *const mr_expression_keywords[] = { "and",   "as",   "between", "case", "else", "end",  "escape",
                                               "false", "from", "ilike",   "in",   "is",   "like", "not",
                                               "null",  "or",   "then",    "true", "when", NULL };

static gboolean
continues_word (const char *text)
{
  return *text == '_' || g_unichar_isalnum (g_utf8_get_char (text))
         || g_unichar_ismark (g_utf8_get_char (text));
}

/* A -- comment needs its line end, since XML turns one that is typed into an attribute into a space, and the
 * comment would then swallow the lines after it. */
static const char *
pass_spaces (const char *at)
{
  for (;;)
    if (g_str_has_prefix (at, "--") && strchr (at, '\n') != NULL)
      at = strchr (at, '\n');
    else if (g_str_has_prefix (at, "/*") && strstr (at + 2, "*/") != NULL)
      at = strstr (at + 2, "*/") + 2;
    else if (g_unichar_isspace (g_utf8_get_char (at)))
      at = g_utf8_next_char (at);
    else
      return at;
}

static const char *
pass_number (const char *at)
{
  at += strspn (at, "0123456789.");
  if (g_ascii_tolower (at[0]) == 'e' && (at[1] == '+' || at[1] == '-') && g_ascii_isdigit (at[2]))
    at += 2;
  /* Letters that follow are a part of it, so that 2x is a mistake and not two things. */
  while (continues_word (at))
    at = g_utf8_next_char (at);
  return at;
}

/* NULL if it is not closed. */
static const char *
pass_quoted (const char *opening)
{
  const char *at = opening;
  do
    at = strchr (at + 1, *opening);
  while (at != NULL && *++at == *opening);
  return at;
}

MrToken
mr_expression_next_token (const char *text, guint from)
{
  static const char *const pairs[] = { "<=", ">=", "<>", "!=", "==", "||", "::", NULL };
  const char *start = pass_spaces (text + from), *end = start;
  MrTokenKind kind = MR_TOKEN_SYMBOL;
  if (*start == '\0')
    kind = MR_TOKEN_END;
  else if (g_str_has_prefix (start, "--") || g_str_has_prefix (start, "/*"))
    end = NULL;
  else if (g_ascii_isdigit (start[start[0] == '.']))
    {
      kind = MR_TOKEN_NUMBER;
      end = pass_number (start);
    }
  else if (continues_word (start))
    for (kind = MR_TOKEN_WORD; continues_word (end);)
      end = g_utf8_next_char (end);
  else if (*start == '\'' || *start == '"')
    {
      kind = *start == '"' ? MR_TOKEN_QUOTED_NAME : MR_TOKEN_TEXT;
      end = pass_quoted (start);
    }
  else if (g_str_has_prefix (start, "${"))
    {
      kind = MR_TOKEN_PARAMETER;
      end = strchr (start, '}') != NULL ? strchr (start, '}') + 1 : NULL;
    }
  else
    end = g_strv_contains (pairs, (const char[]){ start[0], start[1], '\0' }) ? start + 2
                                                                              : g_utf8_next_char (start);
  return (
      MrToken){ end != NULL ? kind : MR_TOKEN_BROKEN,
                { (guint) (start - text), (guint) (end != NULL ? (gsize) (end - text) : strlen (text)) } };
}

char *
mr_expression_quote_name (const char *name)
{
  MrToken token = mr_expression_next_token (name, 0);
  g_autofree char *lower = g_ascii_strdown (name, -1);
  if (token.kind == MR_TOKEN_WORD && token.span.start == 0 && name[token.span.end] == '\0'
      && !g_strv_contains (mr_expression_keywords, lower))
    return g_strdup (name);
  GString *quoted = g_string_new (name);
  g_string_replace (quoted, "\"", "\"\"", 0);
  g_string_replace (quoted, "$", "$$", 0);
  return g_string_free (g_string_append_c (g_string_prepend_c (quoted, '"'), '"'), FALSE);
}
