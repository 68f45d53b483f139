/* Reads the files of tests/cases, whose README.md describes them. A mistake in one aborts the test. */
#pragma once

#include <glib.h>

typedef struct
{
  char *kind;
  char *argument; /* "" if there is none */
  GString *body;
  gboolean unordered;
} Section;

typedef struct
{
  char *name;
  GPtrArray *sections; /* Section: those that the file's cases share, then its own */
} Case;

/* An array of Case, one for each variant. */
GPtrArray *cases_load (const char *path);

/* The last section of this kind, or NULL. An `argument` of NULL matches any. */
const Section *case_find (const Case *self, const char *kind, const char *argument);

/* The body's lines, without their ends. */
GStrv section_lines (const Section *section);

/* The folder before the run, as a table of test_files_new(). */
GHashTable *case_files (const Case *self);
