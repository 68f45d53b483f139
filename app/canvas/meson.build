editor_sources += files(
  'canvas-input.c',
  'canvas-pipeline.c',
  'canvas-view.c',
  'canvas.c',
  'icons.c',
  'paint-node.c',
  'paint.c',
  'palette.c',
  'scene-figures.c',
  'scene.c',
  'theme.c',
)
