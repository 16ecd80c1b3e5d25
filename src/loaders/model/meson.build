# For Draco's decoder alone.
add_languages('cpp', native: false)

model_deps = [
  loader_support,
  dependency('assimp', include_type: 'system'),
  dependency('draco', include_type: 'system'),
  dependency('glib-2.0', include_type: 'system'),
  dependency('jansson'),
  dependency('minizip', include_type: 'system'),
  meson.get_compiler('cpp').find_library('stdc++'),
  cc.find_library('meshoptimizer', has_headers: 'meshoptimizer.h'),
]
model_parts = declare_dependency(
  link_with: static_library('model',
    files(
      'draco.cpp',
      'gltf_accessor.c',
      'gltf_animation.c',
      'gltf_file.c',
      'gltf_material.c',
      'gltf_meshes.c',
      'gltf_nodes.c',
      'gltf_primitive.c',
      'imported.c',
      'input.c',
      'materials.c',
      'precheck.c',
      'texture_files.c',
      'threemf.c',
    ),
    dependencies: model_deps,
    override_options: ['cpp_rtti=false'],
  ),
  dependencies: model_deps,
)
loaders += executable('vitrine-load-model', 'main.c',
  dependencies: model_parts,
  link_language: 'c',
  install: true,
  install_dir: libexecdir,
)
