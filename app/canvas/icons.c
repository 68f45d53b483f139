#include "canvas/icons.h"

#include <math.h>

#define PIXEL_STEP 4
#define MOST_PIXELS 256

char *
mr_kind_icon_name (const MrKind *kind)
{
  GtkIconTheme *theme = gtk_icon_theme_get_for_display (gdk_display_get_default ());
  g_autofree char *name = kind ? g_strdup_printf ("millrace-%s-symbolic", kind->part.name) : NULL;

  return g_strdup (name && gtk_icon_theme_has_icon (theme, name) ? name : "millrace-node-symbolic");
}

static cairo_surface_t *
render_mask (const MrKind *kind, int pixels)
{
  GtkIconTheme *theme = gtk_icon_theme_get_for_display (gdk_display_get_default ());
  g_autofree char *name = mr_kind_icon_name (kind);
  g_autoptr (GtkIconPaintable) icon =
      gtk_icon_theme_lookup_icon (theme, name, NULL, pixels, 1, GTK_TEXT_DIR_LTR, 0);
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  cairo_surface_t *mask = cairo_image_surface_create (CAIRO_FORMAT_A8, pixels, pixels);
  cairo_t *cr = cairo_create (mask);

  gdk_paintable_snapshot (GDK_PAINTABLE (icon), snapshot, pixels, pixels);
  g_autoptr (GskRenderNode) node = gtk_snapshot_free_to_node (snapshot);
  if (node)
    gsk_render_node_draw (node, cr);
  cairo_destroy (cr);
  return mask;
}

static cairo_surface_t *
find_mask (const MrKind *kind, int pixels)
{
  static GHashTable *masks;
  g_autofree char *key = g_strdup_printf ("%d %s", pixels, kind ? kind->part.name : "");

  if (!masks)
    masks = g_hash_table_new (g_str_hash, g_str_equal);

  cairo_surface_t *mask = g_hash_table_lookup (masks, key);
  if (!mask)
    {
      mask = render_mask (kind, pixels);
      g_hash_table_insert (masks, g_steal_pointer (&key), mask);
    }
  return mask;
}

void
mr_kind_icon_paint (const MrKind *kind, cairo_t *cr, double x, double y, double size, double scale)
{
  int pixels = (int) fmin (ceil (size * scale / PIXEL_STEP) * PIXEL_STEP, MOST_PIXELS);

  cairo_save (cr);
  cairo_translate (cr, x, y);
  cairo_scale (cr, size / pixels, size / pixels);
  cairo_mask_surface (cr, find_mask (kind, pixels), 0, 0);
  cairo_restore (cr);
}
