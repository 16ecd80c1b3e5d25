# For Draco's decoder alone.
add_languages('cpp', native: false)

loaders += executable('vitrine-load-model',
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
    'main.c',
    'materials.c',
    'precheck.c',
    'source.c',
    'texture_files.c',
  ),
  dependencies: [
    loader_support,
    dependency('assimp', include_type: 'system'),
    dependency('draco', include_type: 'system'),
    dependency('glib-2.0', include_type: 'system'),
    dependency('jansson'),
    meson.get_compiler('cpp').find_library('stdc++'),
    cc.find_library('meshoptimizer', has_headers: 'meshoptimizer.h'),
  ],
  link_language: 'c',
  override_options: ['cpp_rtti=false'],
  install: true,
  install_dir: libexecdir,
)
