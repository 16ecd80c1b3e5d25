/*
 * Writes product.gltf, of 100,352 triangles and three maps of 2048x2048, into the current folder.
 */

#include "geometry/mesh/shapes.h"
#include "samples.h"
#include "support/pictures.h"

int main(void)
{
	struct error error;
	struct mesh mesh;
	require_ok(shape_build_torus(224, 224, &mesh, &error), error);
	write_product(&mesh);
	mesh_finish(&mesh);
	return 0;
}
