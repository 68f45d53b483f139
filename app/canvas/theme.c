#include "canvas/theme.h"

static const MrTheme light_theme = {
  .background = 0xf6f5f4ff,
  .grid = 0xdcdbd8ff,
  .wire = 0x8b8a8fff,
  .card = 0xffffffff,
  .outline = 0xd3d2cfff,
  .shadow = 0x00000012,
  .text = 0x2e2e33ff,
  .dim_text = 0x66666cff,
  .accent = 0x3584e4ff,
  .halo = 0x3584e438,
  .note = 0xfdf6d3ff,
  .note_outline = 0xeadc9cff,
  .slowest = 0xc64600ff,
  .families = { 0x77767bff, 0x26a269ff, 0x9141acff, 0x3584e4ff, 0xe66100ff },
  .severities = { [MR_SEVERITY_WARNING] = 0x9c6e03ff, [MR_SEVERITY_ERROR] = 0xc01c28ff },
};

static const MrTheme dark_theme = {
  .background = 0x1e1e1eff,
  .grid = 0x343434ff,
  .wire = 0x8b8a8fff,
  .card = 0x353535ff,
  .outline = 0x4d4d4dff,
  .shadow = 0x00000047,
  .text = 0xffffffff,
  .dim_text = 0xb8b8bcff,
  .accent = 0x78aeedff,
  .halo = 0x78aeed40,
  .note = 0x3a3520ff,
  .note_outline = 0x57502cff,
  .slowest = 0xffa348ff,
  .families = { 0x77767bff, 0x26a269ff, 0xa347baff, 0x3584e4ff, 0xe66100ff },
  .severities = { [MR_SEVERITY_WARNING] = 0xf8e45cff, [MR_SEVERITY_ERROR] = 0xff7b63ff },
};

const MrTheme *
mr_theme_get (gboolean dark)
{
  return dark ? &dark_theme : &light_theme;
}
