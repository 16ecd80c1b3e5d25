#include "loaders/model/draco.h"

#include <draco/compression/decode.h>

struct draco_mesh {
	draco::Mesh decoded;
};

struct draco_mesh *draco_mesh_decode(const uint8_t *data, size_t size)
{
	try {
		auto mesh = std::make_unique<draco_mesh>();
		draco::DecoderBuffer buffer;
		buffer.Init(reinterpret_cast<const char *>(data), size);
		bool ok = draco::Decoder().DecodeBufferToGeometry(&buffer, &mesh->decoded).ok();
		return ok ? mesh.release() : nullptr;
	} catch (const std::exception &) {
		return nullptr;
	}
}

void draco_mesh_destroy(struct draco_mesh *mesh)
{
	delete mesh;
}

size_t draco_mesh_vertex_count(const struct draco_mesh *mesh)
{
	return mesh->decoded.num_points();
}

size_t draco_mesh_triangle_count(const struct draco_mesh *mesh)
{
	return mesh->decoded.num_faces();
}

void draco_mesh_read_indices(const struct draco_mesh *mesh, float *out)
{
	for (draco::FaceIndex face(0); face < mesh->decoded.num_faces(); ++face)
		for (draco::PointIndex corner : mesh->decoded.face(face))
			*out++ = static_cast<float>(corner.value());
}

bool draco_mesh_read_attribute(struct draco_mesh *mesh, uint32_t id, bool normalized, int width,
                               float *out)
{
	int index = mesh->decoded.GetAttributeIdByUniqueId(id);
	if (index < 0)
		return false;
	draco::PointAttribute *attribute = mesh->decoded.attribute(index);
	attribute->set_normalized(normalized);
	for (draco::PointIndex point(0); point < mesh->decoded.num_points(); ++point, out += width)
		if (!attribute->ConvertValue(attribute->mapped_index(point), width, out))
			return false;
	return true;
}
