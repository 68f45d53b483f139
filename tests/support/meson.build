support_dep = declare_dependency(
  link_with: static_library('test-support', 'folder.c', 'trial.c', dependencies: engine_dep),
  include_directories: include_directories('..'),
  dependencies: engine_dep,
)
