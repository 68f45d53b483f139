test('packaging', find_program('packaging'),
  env: test_environment,
  depends: [desktop_file, metainfo_file],
  protocol: 'tap',
  suite: 'project',
)
