/* A glTF file's container, extensions and buffers. */

#include <glib.h>
#include <meshoptimizer.h>
#include <unistd.h>

#include "loaders/model/gltf.h"
#include "loaders/model/precheck.h"
#include "media/budget.h"

#define GLB_MAGIC 0x46546c67
#define GLB_JSON 0x4e4f534a
#define GLB_BINARY 0x004e4942

#define MAX_FILE_BYTES ((size_t)1 << 30)

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "glTF's numbers are read as they lie");

/* Those that are drawn, and those that say nothing of how the model looks. */
static const char *const known_extensions[] = {
	"EXT_meshopt_compression", "EXT_texture_avif",
	"EXT_texture_webp",        "KHR_draco_mesh_compression",
	"KHR_materials_clearcoat", "KHR_materials_emissive_strength",
	"KHR_materials_ior",       "KHR_materials_pbrSpecularGlossiness",
	"KHR_materials_specular",  "KHR_materials_transmission",
	"KHR_materials_unlit",     "KHR_materials_variants",
	"KHR_materials_volume",    "KHR_mesh_quantization",
	"KHR_texture_transform",   "KHR_xmp",
	"KHR_xmp_json_ld",
};

bool gltf_damaged(struct error *error, const char *what)
{
	return error_set(error, "cannot read the model: %s", what);
}

static void warn_of_extensions(const struct gltf *gltf)
{
	const json_t *used = json_object_get(gltf->root, "extensionsUsed");
	for (size_t i = 0; i < json_array_size(used); i++) {
		const char *name = json_string_value(json_array_get(used, i));
		bool known = !name;
		for (size_t k = 0; !known && k < LENGTH_OF(known_extensions); k++)
			known = strcmp(name, known_extensions[k]) == 0;
		if (!known)
			task_warn(gltf->input->task, "it is drawn without its extension %s", name);
	}
}

static uint32_t word_at(struct owned_bytes bytes, size_t offset)
{
	uint32_t word = 0;
	if (bytes.count >= offset + sizeof(word))
		memcpy(&word, bytes.data + offset, sizeof(word));
	return word;
}

static bool find_chunks(struct gltf *gltf, struct owned_bytes *text, struct error *error)
{
	const size_t file_header = 12, chunk_header = 8;
	struct owned_bytes file = gltf->file;
	*text = (struct owned_bytes){0};
	for (size_t at = file_header; at + chunk_header <= file.count;) {
		struct owned_bytes chunk = {file.data + at + chunk_header, word_at(file, at)};
		if (chunk.count > file.count - at - chunk_header)
			return gltf_damaged(error, "the file is cut short");
		if (word_at(file, at + 4) == GLB_JSON)
			*text = chunk;
		if (word_at(file, at + 4) == GLB_BINARY) {
			gltf->binary_chunk = chunk;
			break;
		}
		at += chunk_header + chunk.count;
	}
	return text->data || gltf_damaged(error, "the file is cut short");
}

bool gltf_open(struct gltf *gltf, const struct model_input *input, struct error *error)
{
	*gltf = (struct gltf){input};
	/* What it will take cannot be told from its size, so it waits until half of all is free. */
	if (!owned_bytes_read(&gltf->file, fileno(input->file), MAX_FILE_BYTES, error) ||
	    !task_reserve(input->task, budget_limit(BUDGET_MEDIA) / 2, error))
		return false;
	struct owned_bytes text = gltf->file;
	if (word_at(text, 0) == GLB_MAGIC) {
		if ((gltf->is_version_1 = word_at(text, 4) == 1))
			return true;
		if (!find_chunks(gltf, &text, error))
			return false;
	}
	size_t mark = strlen(BYTE_ORDER_MARK);
	if (text.count > mark && memcmp(text.data, BYTE_ORDER_MARK, mark) == 0)
		text = (struct owned_bytes){text.data + mark, text.count - mark};

	json_error_t cause;
	gltf->root = json_loadb((const char *)text.data, text.count,
	                        JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL, &cause);
	if (!gltf->root)
		return gltf_damaged(error, cause.text);
	if ((gltf->is_version_1 = json_is_object(json_object_get(gltf->root, "meshes"))))
		return true;
	warn_of_extensions(gltf);
	gltf->buffers = allocate(gltf_count(gltf, "buffers") + 1, sizeof(struct owned_bytes), error);
	gltf->unpacked_views =
		allocate(gltf_count(gltf, "bufferViews") + 1, sizeof(struct owned_bytes), error);
	return gltf->buffers && gltf->unpacked_views;
}

void gltf_finish(struct gltf *gltf)
{
	for (size_t i = 0; gltf->buffers && i < gltf_count(gltf, "buffers"); i++)
		free(gltf->buffers[i].data);
	for (size_t i = 0; gltf->unpacked_views && i < gltf_count(gltf, "bufferViews"); i++)
		free(gltf->unpacked_views[i].data);
	free(gltf->buffers);
	free(gltf->unpacked_views);
	free(gltf->file.data);
	json_decref(gltf->root);
}

bool gltf_decode_uri(const char *uri, struct owned_bytes *bytes, struct error *error)
{
	const char *comma = strchr(uri, ',');
	if (!comma)
		return gltf_damaged(error, "a data URI holds nothing");
	size_t length = strlen(comma + 1);
	if (!(bytes->data = allocate(length / 4 + 1, 3, error)))
		return false;
	bytes->count = g_base64_decode_step(comma + 1, length, bytes->data, &(gint){0}, &(guint){0});
	return true;
}

static bool read_buffer(struct gltf *gltf, const json_t *index, struct owned_bytes *bytes,
                        struct error *error)
{
	const json_t *buffer = gltf_item(gltf, "buffers", index);
	if (!buffer)
		return gltf_damaged(error, "a view names a buffer that it does not have");
	const char *uri = text_in(buffer, "uri");
	struct owned_bytes *kept = *uri ? &gltf->buffers[index_of(index)] : &gltf->binary_chunk;
	if (!kept->data && uri_holds_data(uri) && !gltf_decode_uri(uri, kept, error))
		return false;
	if (!kept->data && *uri) {
		int fd = model_input_open_beside(gltf->input, uri, error);
		bool was_read = fd >= 0 && owned_bytes_read(kept, fd, MAX_FILE_BYTES, error);
		if (fd >= 0)
			close(fd);
		if (!was_read)
			return error_prefix(error, "cannot read the model: %s", uri);
	}
	*bytes = *kept;
	return true;
}

static bool read_range(struct gltf *gltf, const json_t *range, struct owned_bytes *bytes,
                       struct error *error)
{
	struct owned_bytes buffer = {0};
	if (!read_buffer(gltf, json_object_get(range, "buffer"), &buffer, error))
		return false;
	uint64_t offset = size_in(range, "byteOffset"), length = size_in(range, "byteLength");
	if (!buffer.data || offset + length > buffer.count)
		return gltf_damaged(error, "a view reaches past the end of its buffer");
	*bytes = (struct owned_bytes){buffer.data + offset, length};
	return true;
}

/* The library asserts what is tested here. */
static bool decode_meshopt(const json_t *packing, struct owned_bytes in, void *out, size_t count,
                           size_t stride)
{
	const char *mode = text_in(packing, "mode"), *filter = text_in(packing, "filter");
	if (strcmp(mode, "TRIANGLES") == 0)
		return (stride == 2 || stride == 4) && count % 3 == 0 &&
		       meshopt_decodeIndexBuffer(out, count, stride, in.data, in.count) == 0;
	if (strcmp(mode, "INDICES") == 0)
		return (stride == 2 || stride == 4) &&
		       meshopt_decodeIndexSequence(out, count, stride, in.data, in.count) == 0;
	if (stride % 4 != 0 || stride > 256 ||
	    meshopt_decodeVertexBuffer(out, count, stride, in.data, in.count) != 0)
		return false;
	if (strcmp(filter, "OCTAHEDRAL") == 0 && stride <= 8)
		meshopt_decodeFilterOct(out, count, stride);
	else if (strcmp(filter, "QUATERNION") == 0 && stride == 8)
		meshopt_decodeFilterQuat(out, count, stride);
	else if (strcmp(filter, "EXPONENTIAL") == 0)
		meshopt_decodeFilterExp(out, count, stride);
	return true;
}

static bool unpack_view(struct gltf *gltf, const json_t *packing, struct owned_bytes *out,
                        struct error *error)
{
	uint64_t count = size_in(packing, "count"), stride = size_in(packing, "byteStride");
	struct owned_bytes packed = {0};
	if (count * stride == 0 || count * stride > MAX_FILE_BYTES)
		return gltf_damaged(error, "a compressed view has no possible size");
	if (!read_range(gltf, packing, &packed, error) || !(out->data = allocate(count, stride, error)))
		return false;
	if (!decode_meshopt(packing, packed, out->data, count, stride))
		return gltf_damaged(error, "its meshopt data is damaged");
	out->count = count * stride;
	return true;
}

bool gltf_read_view(struct gltf *gltf, const json_t *index, struct owned_bytes *bytes,
                    struct error *error)
{
	const json_t *view = gltf_item(gltf, "bufferViews", index);
	const json_t *packing = extension_in(view, "EXT_meshopt_compression");
	if (!packing)
		return read_range(gltf, view, bytes, error);
	struct owned_bytes *kept = &gltf->unpacked_views[index_of(index)];
	bool ok = kept->data || unpack_view(gltf, packing, kept, error);
	*bytes = *kept;
	return ok;
}
