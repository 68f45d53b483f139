/* The tabs of each dialog. */
#pragma once

#include "properties/frame.h"

/* From the declaration: the node's settings of that tab, and for the first its lists too. Adds no empty tab.
 */
void mr_add_declared_tab (MrPropertiesFrame *frame, MrForm *form, MrTab tab);

/* A card with the element's settings of that tab, but for the one called `except`; NULL if there is none. */
GtkWidget *mr_settings_card_new (MrForm *form, MrElement *element, MrTab tab, const char *except);
void mr_append_lists (GtkWidget *box, MrForm *form, MrElement *element);

/* The MrItemFunc of those lists. */
GtkWidget *mr_declared_item_new (MrForm *form, MrElement *item, gpointer data);

/* Lists the comments, and what the declaration does not know. Appends nothing if there are none. */
void mr_append_undeclared (GtkWidget *box, MrForm *form);

/* Each adds the tabs that stand before Advanced and Execution. */
void mr_add_aggregate_tabs (MrPropertiesFrame *frame, MrForm *form);
void mr_add_flatten_tabs (MrPropertiesFrame *frame, MrForm *form);
void mr_add_splitter_tabs (MrPropertiesFrame *frame, MrForm *form);
void mr_add_reader_tabs (MrPropertiesFrame *frame, MrForm *form);

/* For a node with several inputs. */
void mr_add_input_order_tab (MrPropertiesFrame *frame, MrForm *form);

/* The columns of one output of an aggregate. They show their hints while `advanced` is active. */
GtkWidget *mr_aggregate_grid_new (MrForm *form, MrElement *output, GtkToggleButton *advanced);

/* A reader's first rows, with a type drop-down on each column. */
GtkWidget *mr_reader_sample_new (MrForm *form);
