config = configuration_data()
config.set_quoted('VITRINE_VERSION', meson.project_version())
config.set_quoted('VITRINE_LIBEXECDIR', libexecdir)
config.set_quoted('VITRINE_DATADIR', datadir)
config.set_quoted('VITRINE_SYSCONFDIR', sysconfdir)
configure_file(output: 'config.h', configuration: config)

src_include = include_directories('.')
# ARMv6 has no instructions for 64-bit atomics.
libc_deps = [cc.find_library('m'), cc.find_library('atomic', required: false), dependency('threads')]

# Each folder adds its files to these lists. The first three need only libc, so that the kernel
# harness cross-compiles without a sysroot.
portable_sources = []
avx2_sources = []
neon_sources = []
# Everything else that turns a show into pixels, and the libraries that it needs.
engine_sources = []
engine_deps = []

foreach folder : ['base', 'pixel', 'warp', 'geometry']
  subdir(folder)
endforeach

vector_sources = []
vector_args = []
if host_machine.cpu_family() == 'x86_64'
  vector_sources = avx2_sources
  vector_args = ['-mavx2', '-mfma']
elif host_machine.cpu_family() == 'aarch64'
  vector_sources = neon_sources
  # The in-order core is the one that needs its instructions in a good order.
  vector_args = ['-mtune=cortex-a53']
elif host_machine.cpu_family() == 'arm'
  # 32-bit Raspberry Pi OS targets ARMv6, so only these files may assume NEON.
  vector_sources = neon_sources
  vector_args = ['-march=armv7-a', '-mfpu=neon-vfpv4', '-mtune=cortex-a53']
endif
# Some intrinsics need constants, which reach them only once functions are inlined.
if get_option('optimization') == '0'
  vector_args += '-O1'
endif
vector_objects = []
if vector_sources.length() > 0
  vector_objects = static_library('vector', vector_sources,
    c_args: vector_args,
    include_directories: src_include,
  ).extract_all_objects(recursive: false)
endif

portable = declare_dependency(
  link_with: static_library('portable', portable_sources,
    objects: vector_objects,
    include_directories: src_include,
  ),
  include_directories: src_include,
  dependencies: libc_deps,
)
if get_option('kernels_only')
  subdir_done()
endif

foreach folder : ['media', 'motion', 'assets', 'scenes', 'compose', 'show', 'timeline', 'player']
  subdir(folder)
endforeach

engine = declare_dependency(
  link_with: static_library('engine', engine_sources, dependencies: [portable, engine_deps]),
  dependencies: [portable, engine_deps],
)

foreach folder : ['loaders', 'fetch', 'display', 'daemon', 'cli', 'preview', 'mqtt', 'web']
  subdir(folder)
endforeach
