#include "assets/radiance.h"

#include <string.h>
#include <strings.h>

#include "assets/load.h"
#include "assets/picture.h"
#include "pixel/srgb.h"

static bool make_room(struct radiance *radiance, struct size size, struct error *error)
{
	*radiance = (struct radiance){
		size, allocate((size_t)size.width * size.height, 3 * sizeof(float), error)};
	return radiance->light;
}

static bool load_hdr(struct radiance *radiance, struct asset_deps *deps, const char *path,
                     struct error *error)
{
	struct size size, most = RADIANCE_SIZE;
	struct load load = {.loader = "picture",
	                    .kind = PICTURE_RADIANCE,
	                    .path = path,
	                    .info = &size,
	                    .info_size = sizeof(size)};
	if (!asset_load(deps, &load, error))
		return false;
	bool fits = size.width > 0 && size.width <= most.width && size.height > 0 &&
	            size.height <= most.height &&
	            load.blob.size == (size_t)size.width * size.height * 3 * sizeof(float);
	bool loaded = fits ? make_room(radiance, size, error)
	                   : error_set(error, "%s: a loader's picture is malformed", path);
	if (loaded)
		memcpy(radiance->light, load.blob.bytes, load.blob.size);
	blob_finish(&load.blob);
	return loaded;
}

bool radiance_load(struct radiance *radiance, struct asset_deps *deps, const char *path,
                   struct error *error)
{
	const char *ending = strrchr(path, '.');
	if (ending && strcasecmp(ending, ".hdr") == 0)
		return load_hdr(radiance, deps, path, error);

	struct picture picture;
	struct picture_request request = {.path = path, .box = RADIANCE_SIZE, .fit = PICTURE_WITHIN};
	if (!picture_load(&picture, deps, &request, error))
		return false;
	const struct surface *pixels = &picture.surface;
	bool loaded = make_room(radiance, surface_size(pixels), error);
	for (int y = 0; loaded && y < pixels->height; y++)
		for (int x = 0; x < pixels->width; x++)
			color_to_linear(radiance->light + 3 * (y * pixels->width + x),
			                surface_row(pixels, y)[x]);
	picture_finish(&picture);
	return loaded;
}
