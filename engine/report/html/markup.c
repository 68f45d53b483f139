#include "report/html/page-private.h"

void
mr_page_add (MrPage *page, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *markup = g_markup_vprintf_escaped (format, arguments);
  va_end (arguments);
  /* A file's name may be any bytes. */
  g_autofree char *valid = g_utf8_make_valid (markup, -1);
  g_string_append (page->html, valid);
}

void
mr_page_open_link (MrPage *page, const MrNode *node)
{
  if (mr_node_is_reported (node))
    mr_page_add (page, "<a href=\"#node-%s\">", node->id);
}

void
mr_page_close_link (MrPage *page, const MrNode *node)
{
  if (mr_node_is_reported (node))
    mr_page_add (page, "</a>");
}
