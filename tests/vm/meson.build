# For tests/vm/run, which is too slow to be part of `meson test`.
executable('touchscreen', 'touchscreen.c')
executable('planes', 'planes.c', dependencies: display)
