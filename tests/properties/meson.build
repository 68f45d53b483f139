property_library = static_library('property', 'property.c', dependencies: support_dep)

foreach name : ['aggregate', 'flatten', 'round-trip', 'split-merge']
  program = executable('property-' + name, name + '.c', link_with: property_library, dependencies: support_dep)
  test('property-' + name, program, env: test_environment, protocol: 'tap', suite: 'properties', timeout: 300)
endforeach
