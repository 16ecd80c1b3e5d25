engine_deps += dependency('cglm').partial_dependency(compile_args: true, includes: true)
engine_sources += files(
  'array.c',
  'mesh_builder.c',
  'polygon.c',
  'shapes.c',
  'style.c',
  'topology.c',
  'vertex_set.c',
)
engine_sources += files('../media/mesh.c')
