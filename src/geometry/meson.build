portable_sources += files('kernels/fill_c.c', 'kernels/map_layout.c')
avx2_sources += files('kernels/fill_avx2.c')
neon_sources += files('kernels/fill_neon.c')
if get_option('kernels_only')
  subdir_done()
endif

engine_deps += dependency('cglm').partial_dependency(compile_args: true, includes: true)
engine_sources += files(
  'array.c',
  'bins.c',
  'bump.c',
  'clip.c',
  'draw.c',
  'faces.c',
  'facet.c',
  'ground.c',
  'layers.c',
  'lens.c',
  'lighting/environment.c',
  'lighting/shadow.c',
  'lighting/skies.c',
  'lighting/studio.c',
  'mappers.c',
  'mesh/contours.c',
  'mesh/displacement.c',
  'mesh/extrusion.c',
  'mesh/mesh_builder.c',
  'mesh/polygon.c',
  'mesh/shapes.c',
  'mesh/simplify.c',
  'mesh/skinning.c',
  'mesh/topology.c',
  'mesh/vertex_set.c',
  'outlines.c',
  'pbr_shade.c',
  'placement.c',
  'project.c',
  'reflections.c',
  'renderer.c',
  'shade.c',
  'solid.c',
  'stretches.c',
  'strokes.c',
  'style.c',
  'tall_face.c',
  'visibility.c',
  'wires.c',
)
