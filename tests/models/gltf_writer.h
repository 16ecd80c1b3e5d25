#pragma once

/* Writes small glTF files. Their JSON is given with single quotes. */

#include <stdio.h>
#include <string.h>

#include "models/views.h"

#define FLOATS(...) (const float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}) / sizeof(float)

/* Accessors 0 to 2 are those of SQUARE: from -1 to 1, facing +Z, with (0, 0) at its top left. */
#define SQUARE_ATTRIBUTES "'POSITION':0,'NORMAL':1,'TEXCOORD_0':2"
#define SQUARE(material) "{'mode':5,'material':" #material ",'attributes':{" SQUARE_ATTRIBUTES "}}"
#define UNLIT "'extensions':{'KHR_materials_unlit':{}}"

/* Slide keys that show m.gltf in plan. Keys of its object may follow. */
#define GLTF_OBJECT "objects = a\n[object a]\nmodel = m.gltf\n"

struct gltf_writer {
	float numbers[1024];
	size_t count;
	char accessors[4096];
};

/* The next accessor. `width` is 1 to 4, or 16. */
static inline void gltf_add(struct gltf_writer *writer, int width, const float *numbers,
                            size_t count)
{
	static const char *const types[] = {NULL, "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
	size_t used = strlen(writer->accessors);
	snprintf(writer->accessors + used, sizeof(writer->accessors) - used,
	         "%s{'bufferView':0,'byteOffset':%zu,'componentType':5126,'count':%zu,'type':'%s'}",
	         used ? "," : "", writer->count * sizeof(float), count / width, types[width]);
	memcpy(writer->numbers + writer->count, numbers, count * sizeof(float));
	writer->count += count;
}

static inline struct gltf_writer gltf_with_square(void)
{
	struct gltf_writer writer = {0};
	gltf_add(&writer, 3, FLOATS(-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0));
	gltf_add(&writer, 3, FLOATS(0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1));
	gltf_add(&writer, 2, FLOATS(0, 1, 1, 1, 0, 0, 1, 0));
	return writer;
}

/* Writes m.gltf and m.bin. `format` makes the members other than accessors, views and buffers. */
static inline PRINTF_LIKE(2, 3) void gltf_write(const struct gltf_writer *writer,
                                                const char *format, ...)
{
	char members[4096], json[10000];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(members, sizeof(members), format, arguments);
	va_end(arguments);
	size_t bytes = writer->count * sizeof(float);
	snprintf(
		json, sizeof(json),
		"{'asset':{'version':'2.0'},'accessors':[%s],'bufferViews':[{'buffer':0,'byteLength':%zu}],"
		"'buffers':[{'uri':'m.bin','byteLength':%zu}],%s}",
		writer->accessors, bytes, bytes, members);
	write_json("m.gltf", json);
	write_bytes("m.bin", writer->numbers, bytes);
}

/* One square of that material, whose texture 0 is the picture, with that sampler. */
static inline void gltf_write_square(const char *material, const char *picture, const char *sampler)
{
	struct gltf_writer writer = gltf_with_square();
	gltf_write(
		&writer,
		"'nodes':[{'mesh':0}],'meshes':[{'primitives':[" SQUARE(
			0) "]}],'materials':[{%s}],"
			   "'textures':[{'source':0,'sampler':0}],'images':[{'uri':'%s'}],'samplers':[{%s}]",
		material, picture, sampler);
}
