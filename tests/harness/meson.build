run_cases = executable('run-cases', 'case.c', 'expect.c', 'main.c', dependencies: support_dep)
