#include "canvas/palette.h"
struct _MrPalette
{
  GtkWidget parent_instance;
  MrCanvas *canvas;
};
G_DEFINE_FINAL_TYPE (MrPalette, mr_palette, GTK_TYPE_WIDGET)
static void
mr_palette_class_init (MrPaletteClass *class)
{
}
static void
mr_palette_init (MrPalette *self)
{
}
void
mr_palette_set_canvas (MrPalette *self, MrCanvas *canvas)
{
  self->canvas = canvas;
}
