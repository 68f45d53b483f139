editor_sources += files('properties.c')
