# Run with `meson test --benchmark --verbose` in a release build.
benchmark('editor', xvfb_run,
  args: [
    '--auto-servernum',
    '--server-args=-screen 0 1920x1080x24 -nolisten tcp',
    executable('bench-editor', 'editor.c', link_with: driver, dependencies: [editor_dep, support_dep]),
  ],
  env: ui_environment,
  timeout: 300,
)
