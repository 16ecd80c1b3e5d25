#include "samples.h"

#include <math.h>
#include <stdio.h>

#include "support/pictures.h"

#define MAP_SIZE ((struct size){2048, 2048})
#define TUBE_TRIANGLES 100000

static uint32_t paint(int x, int y)
{
	return color_pack(255, 200, 60 + 50 * ((x / 128 + y / 128) % 2), 40);
}

static uint32_t dimples(int x, int y)
{
	return color_pack(255, 128 + (int)(50 * sin(x / 5.0)), 128 + (int)(50 * sin(y / 5.0)), 240);
}

static uint32_t finish(int x, int y)
{
	return color_pack(255, 255, 100 + (int)(70 * sin(x / 40.0)), 255 * (y / 256 % 2));
}

void write_product(const struct mesh *mesh)
{
	write_picture("paint.png", MAP_SIZE, paint);
	write_picture("dimples.png", MAP_SIZE, dimples);
	write_picture("finish.png", MAP_SIZE, finish);
	uint32_t count = mesh->header.vertex_count, corners = 3 * mesh->header.triangle_count;
	size_t stride = sizeof(struct mesh_vertex);
	FILE *file = fopen("product.bin", "w");
	require(file);
	fwrite(mesh->vertices, stride, count, file);
	for (uint32_t i = 0; i < mesh->header.triangle_count; i++)
		fwrite(mesh->triangles[i].corners, sizeof(uint32_t), 3, file);
	require(fclose(file) == 0);

	char json[2048];
	snprintf(
		json, sizeof(json),
		"{'asset':{'version':'2.0'},'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'material':0,"
		"'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':2},'indices':3}]}],"
		"'materials':[{'doubleSided':true,'normalTexture':{'index':1},'occlusionTexture':{'index':2},"
		"'pbrMetallicRoughness':{'baseColorTexture':{'index':0},'metallicRoughnessTexture':{'index':2}}}],"
		"'textures':[{'source':0},{'source':1},{'source':2}],"
		"'images':[{'uri':'paint.png'},{'uri':'dimples.png'},{'uri':'finish.png'}],"
		"'buffers':[{'uri':'product.bin'}],'bufferViews':[{'buffer':0,'byteLength':%zu,'byteStride':%zu},"
		"{'buffer':0,'byteOffset':%zu,'byteLength':%u}],'accessors':["
		"{'bufferView':0,'componentType':5126,'count':%u,'type':'VEC3'},"
		"{'bufferView':0,'componentType':5126,'count':%u,'type':'VEC3','byteOffset':12},"
		"{'bufferView':0,'componentType':5126,'count':%u,'type':'VEC2','byteOffset':24},"
		"{'bufferView':1,'componentType':5125,'count':%u,'type':'SCALAR'}]}",
		count * stride, stride, count * stride, 4 * corners, count, count, count, corners);
	write_json("product.gltf", json);
}

void write_tubes(int across)
{
	int sides = TUBE_TRIANGLES / (2 * across * across);
	FILE *file = fopen("tubes.stl", "w");
	require(file);
	fwrite((uint32_t[21]){[20] = 2 * across * across * sides}, sizeof(uint32_t), 21, file);
	for (int i = 0; i < 2 * across * across * sides; i++) {
		/* Each corner's step round the tube, and whether it is at the top. */
		static const int corners[2][3][2] = {{{0, 0}, {0, 1}, {1, 0}}, {{1, 0}, {0, 1}, {1, 1}}};
		int tube = i / 2 / sides, row = tube / across;
		float numbers[13] = {0};
		for (int k = 0; k < 3; k++) {
			double angle = 2 * M_PI * ((i / 2 + corners[i % 2][k][0]) % sides) / sides;
			numbers[3 + 3 * k] = (float)(tube % across + 0.4 * cos(angle));
			numbers[4 + 3 * k] = (float)(across * corners[i % 2][k][1]);
			numbers[5 + 3 * k] = (float)(row + 0.4 * sin(angle));
		}
		fwrite(numbers, 50, 1, file);
	}
	require(fclose(file) == 0);
}
