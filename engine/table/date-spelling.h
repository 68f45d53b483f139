/* Reads dates and times as people and spreadsheets write them. Month names are English. */
#pragma once

#include "table/number-spelling.h"

/* Turns a format such as %d/%m/%Y or dd/MM/yyyy HH:mm into a pattern. NULL unless it has a year, a month and
 * a day, and nothing unknown. */
const char *mr_date_pattern_new (const char *format, MrArena *arena);

/* Each gives the plain spelling, written in `room`, or a null cell. A time may follow any date. */
MrCell mr_date_respell (const char *pattern, MrCell cell, char room[MR_RESPELLING_SIZE]);

/* Tries the common spellings. Sets `short_year` if the century had to be guessed. */
MrCell mr_date_respell_common (gboolean day_first, MrCell cell, char room[MR_RESPELLING_SIZE],
                               gboolean *short_year);
