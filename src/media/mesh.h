#pragma once

#include "base/error.h"
#include "base/rect.h"
#include "media/material.h"

#define MESH_MAX_TRIANGLES 2500000
#define MESH_MAX_VERTICES (3 * MESH_MAX_TRIANGLES)
#define MESH_MAX_LINES MESH_MAX_TRIANGLES
#define MESH_MAX_PARTS 4096
/* Far enough below the largest float that products of several coordinates stay finite. */
#define MESH_MAX_COORDINATE 1e9f

struct mesh_vertex {
	float position[3];
	float normal[3]; /* of length 1, or 0 where there is no face */
	float uv[2];     /* from the texture's bottom left */
	uint32_t color;  /* in sRGB, and not premultiplied; white if the model gives none */
	float second_uv[2];
	uint32_t binding; /* in its armature, if it has one */
};

/* An edge's low bits are the triangle on its other side. */
#define EDGE_NEIGHBOUR 0x00ffffffu
#define EDGE_FLAG_SHIFT 24
#define EDGE_OPEN 0x01000000u  /* there is no such triangle */
#define EDGE_SHARP 0x02000000u /* shading or material changes across it; set on one side only */
#define EDGE_WIRE 0x04000000u  /* it is no polygon's diagonal; set on one side only */
#define EDGE_SHELL 0x08000000u /* its surface is closed and opaque, and so hides its own back */

struct mesh_triangle {
	uint32_t corners[3]; /* counter-clockwise from the front */
	uint32_t edges[3];   /* from each corner to the next */
};

/* An edge of no face. */
struct mesh_line {
	uint32_t ends[2];
};

/* Parts take the triangles in turn. */
struct mesh_part {
	uint32_t triangle_count;
	struct mesh_material material;
};

enum mesh_flags {
	MESH_CLOSED = 1, /* no back face can be seen from outside */
	MESH_HAS_UV = 2,
	MESH_HAS_COLORS = 4,
};

/* A mesh is one block of memory: this, then its parts, vertices, triangles and lines. */
struct mesh_header {
	uint32_t part_count, vertex_count, triangle_count, line_count;
	uint32_t flags;
};

struct mesh {
	struct mesh_header header;
	const struct mesh_part *parts;
	const struct mesh_vertex *vertices;
	const struct mesh_triangle *triangles;
	const struct mesh_line *lines;
	float low[3], high[3]; /* its bounding box */
	void *own_block;       /* NULL if the block is someone else's */
};

/* How large a mesh can appear, which decides how much of its detail could show. */
struct mesh_view {
	struct size canvas; /* all of it stays within this many pixels; zero to keep every vertex */
	uint32_t upright;   /* its Y runs up the canvas */
};

/* Of the whole block, for counts that are within the limits. */
size_t mesh_bytes(const struct mesh_header *header);

/* Points `mesh` into a block, after checking every count, index and number in it. */
bool mesh_open(struct mesh *mesh, const void *block, size_t bytes, struct error *error);
void mesh_finish(struct mesh *mesh);
