editor_sources += files('clipboard.c', 'edit.c', 'history.c', 'layout.c', 'nodes.c', 'paths.c', 'wires.c')
