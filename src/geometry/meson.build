portable_sources += files('fill_c.c', 'map_layout.c')
avx2_sources += files('fill_avx2.c')
neon_sources += files('fill_neon.c')
if get_option('kernels_only')
  subdir_done()
endif

engine_deps += dependency('cglm').partial_dependency(compile_args: true, includes: true)
engine_sources += files(
  'array.c',
  'bins.c',
  'bump.c',
  'clip.c',
  'contours.c',
  'displacement.c',
  'draw.c',
  'environment.c',
  'extrusion.c',
  'faces.c',
  'facet.c',
  'ground.c',
  'layers.c',
  'lens.c',
  'mappers.c',
  'mesh_builder.c',
  'outlines.c',
  'pbr_shade.c',
  'placement.c',
  'polygon.c',
  'project.c',
  'reflections.c',
  'renderer.c',
  'shade.c',
  'shadow.c',
  'shapes.c',
  'simplify.c',
  'skies.c',
  'skinning.c',
  'solid.c',
  'stretches.c',
  'strokes.c',
  'studio.c',
  'style.c',
  'tall_face.c',
  'topology.c',
  'vertex_set.c',
  'visibility.c',
  'wires.c',
)
