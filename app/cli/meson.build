millrace_cli = executable('millrace-cli',
  'chart.c',
  'check.c',
  'command.c',
  'describe.c',
  'main.c',
  'run.c',
  'tune.c',
  'watch.c',
  # For the nodes' icons, which reports show.
  gnome.compile_resources('cli-resources', '../millrace.gresource.xml', source_dir: '..', c_name: 'mr'),
  dependencies: html_dep,
  install: true,
)
