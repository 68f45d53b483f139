editor_dependencies += html_dep
editor_sources += files('window-report.c')
