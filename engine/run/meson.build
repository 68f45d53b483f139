engine_sources += files(
  'plan.c',
  'run.c',
  'scheduler.c',
)
