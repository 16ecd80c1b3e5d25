/*
 * Reads 3MF: a zip file of XML parts, whose objects are meshes or place other objects. Assimp 5.2
 * corrupts its heap on the colour groups that CAD programs write, and misses the parts into which
 * slicers put their objects.
 */

#include "loaders/model/threemf.h"

#include <glib.h>
#include <minizip/unzip.h>

#include "geometry/placement.h"
#include "loaders/model/materials.h"
#include "loaders/model/precheck.h"
#include "media/budget.h"
#include "pixel/color.h"

#define MAX_UNPACKED_BYTES ((uint64_t)1 << 30)
#define MAX_DEPTH 64
#define MAX_PLACEMENTS 1000000

struct face {
	uint32_t corners[3], colors[3];
};

struct component {
	char *part, *id;
	mat4s transform;
};

/* An object or a group of colours. */
struct resource {
	ARRAY_OF(vec3s) points;
	ARRAY_OF(struct face) faces;
	ARRAY_OF(struct component) components;
	ARRAY_OF(uint32_t) colors;
};

struct package {
	const struct model_input *input;
	struct mesh_builder *builder;
	unzFile zip;
	GHashTable *parts; /* by name, each a table of its resources by id */
	char *root;        /* the part that the package starts from */
	struct resource build;
	uint64_t unpacked_bytes, read_faces, placed_faces, placements;
	bool has_textures;

	/* Of the part that is being read. */
	const char *part;
	GHashTable *resources;
	struct resource *current;
	const struct resource *group; /* the current object's colours, or NULL */
	uint32_t color;               /* and its own among them */
	struct error *error;
};

struct element {
	const char **names, **values;
};

static const char *without_prefix(const char *name)
{
	const char *colon = strchr(name, ':');
	return colon ? colon + 1 : name;
}

static const char *attribute(struct element element, const char *name, const char *fallback)
{
	for (int i = 0; element.names[i]; i++)
		if (strcmp(without_prefix(element.names[i]), name) == 0)
			return element.values[i];
	return fallback;
}

static uint32_t index_in(struct element element, const char *name, uint32_t fallback)
{
	const char *text = attribute(element, name, NULL);
	return text ? (uint32_t)MIN(g_ascii_strtoull(text, NULL, 10), UINT32_MAX) : fallback;
}

static void resource_finish(struct resource *resource)
{
	for (size_t i = 0; i < resource->components.count; i++) {
		g_free(resource->components.items[i].part);
		g_free(resource->components.items[i].id);
	}
	free(resource->points.items);
	free(resource->faces.items);
	free(resource->components.items);
	free(resource->colors.items);
}

static void resource_destroy(void *resource)
{
	resource_finish(resource);
	g_free(resource);
}

static uint32_t color_at(const struct resource *group, uint32_t index)
{
	return group && index < group->colors.count ? group->colors.items[index] : CLAY;
}

static bool begin_resource(struct package *package, struct element element)
{
	package->current = g_new0(struct resource, 1);
	g_hash_table_replace(package->resources, g_strdup(attribute(element, "id", "")),
	                     package->current);
	package->group = g_hash_table_lookup(package->resources, attribute(element, "pid", ""));
	package->color = color_at(package->group, index_in(element, "pindex", 0));
	return true;
}

/* Exporters disagree on which way its alpha counts, so that is left out. */
static bool add_color(struct package *package, struct element element)
{
	const char *text = attribute(element, "displaycolor", attribute(element, "color", ""));
	char *digits = g_strndup(text + (*text == '#'), 6);
	uint32_t color = COLOR_BLACK | (uint32_t)g_ascii_strtoull(digits, NULL, 16);
	g_free(digits);
	return ARRAY_APPEND(package->current->colors, color) || error_no_memory(package->error);
}

static bool add_point(struct package *package, struct element element)
{
	static const char *const axes[] = {"x", "y", "z"};
	vec3s point;
	for (int k = 0; k < 3; k++)
		point.raw[k] = (float)g_ascii_strtod(attribute(element, axes[k], "0"), NULL);
	return ARRAY_APPEND(package->current->points, point) || error_no_memory(package->error);
}

static bool add_face(struct package *package, struct element element)
{
	static const char *const corners[] = {"v1", "v2", "v3"}, *const colors[] = {"p1", "p2", "p3"};
	const char *group_id = attribute(element, "pid", NULL);
	const struct resource *group =
		group_id ? g_hash_table_lookup(package->resources, group_id) : package->group;
	uint32_t first = index_in(element, "p1", UINT32_MAX);
	struct face face;
	for (int k = 0; k < 3; k++) {
		face.corners[k] = index_in(element, corners[k], UINT32_MAX);
		if (face.corners[k] >= package->current->points.count)
			return error_set(package->error, "a face names a vertex that it does not have");
		face.colors[k] = first == UINT32_MAX ? package->color
		                                     : color_at(group, index_in(element, colors[k], first));
	}
	return !refuse_triangle_count(++package->read_faces, package->error) &&
	       (ARRAY_APPEND(package->current->faces, face) || error_no_memory(package->error));
}

static bool add_component(struct package *package, struct element element)
{
	struct resource *owner = package->current;
	if (!ARRAY_RESERVE(owner->components, owner->components.count + 1))
		return error_no_memory(package->error);
	struct component *component = &owner->components.items[owner->components.count++];
	*component =
		(struct component){g_strdup(attribute(element, "path", package->part)),
	                       g_strdup(attribute(element, "objectid", "")), glms_mat4_identity()};
	char *text = (char *)attribute(element, "transform", "");
	for (int i = 0; *text && i < 12; i++)
		component->transform.raw[i / 3][i % 3] = (float)g_ascii_strtod(text, &text);
	return true;
}

/* Only the root's is shown. */
static bool begin_build(struct package *package, struct element element UNUSED)
{
	package->current = package->part == package->root ? &package->build : NULL;
	return true;
}

static bool note_texture(struct package *package, struct element element UNUSED)
{
	package->has_textures = true;
	return true;
}

static bool note_relationship(struct package *package, struct element element)
{
	if (!package->root && g_str_has_suffix(attribute(element, "Type", ""), "/3dmodel"))
		package->root = g_strdup(attribute(element, "Target", ""));
	return true;
}

static void start_element(GMarkupParseContext *context UNUSED, const char *name, const char **names,
                          const char **values, void *untyped, GError **failure)
{
	static const struct {
		const char *name;
		bool (*read)(struct package *package, struct element element);
		bool needs_owner;
	} readers[] = {
		{"triangle", add_face, true},       {"vertex", add_point, true},
		{"color", add_color, true},         {"base", add_color, true},
		{"component", add_component, true}, {"item", add_component, true},
		{"object", begin_resource},         {"colorgroup", begin_resource},
		{"basematerials", begin_resource},  {"build", begin_build},
		{"texture2d", note_texture},        {"Relationship", note_relationship},
	};
	struct package *package = untyped;
	name = without_prefix(name);
	for (size_t i = 0; i < LENGTH_OF(readers); i++) {
		if (strcmp(name, readers[i].name) != 0 || (readers[i].needs_owner && !package->current))
			continue;
		if (!readers[i].read(package, (struct element){names, values}))
			g_set_error_literal(failure, G_MARKUP_ERROR, 0, package->error->message);
		return;
	}
}

static bool parse_open_part(struct package *package, struct error *error)
{
	static const GMarkupParser parser = {start_element};
	GMarkupParseContext *context = g_markup_parse_context_new(&parser, 0, package, NULL);
	GError *failure = NULL;
	char text[1 << 16];
	int length;
	for (bool is_first = true; (length = unzReadCurrentFile(package->zip, text, sizeof(text))) > 0;
	     is_first = false) {
		int mark = (int)strlen(BYTE_ORDER_MARK);
		int skipped = is_first && length >= mark && !memcmp(text, BYTE_ORDER_MARK, mark) ? mark : 0;
		if ((package->unpacked_bytes += length) > MAX_UNPACKED_BYTES)
			g_set_error_literal(&failure, G_MARKUP_ERROR, 0, "it unpacks to more than 1 GB");
		if (failure ||
		    !g_markup_parse_context_parse(context, text + skipped, length - skipped, &failure))
			break;
	}
	if (length == 0)
		g_markup_parse_context_end_parse(context, &failure);
	g_markup_parse_context_free(context);
	bool ok = !failure && length == 0;
	if (!ok)
		error_set(error, "cannot read the model: %s", failure ? failure->message : "it is damaged");
	g_clear_error(&failure);
	return ok;
}

/* Its resources, which are read the first time; or NULL. */
static GHashTable *read_part(struct package *package, const char *name, struct error *error)
{
	const int any_case = 2;
	GHashTable *resources = g_hash_table_lookup(package->parts, name);
	if (resources)
		return resources;
	if (unzLocateFile(package->zip, name + (*name == '/'), any_case) != UNZ_OK ||
	    unzOpenCurrentFile(package->zip) != UNZ_OK) {
		error_set(error, "cannot read the model: it lacks its part %s", name);
		return NULL;
	}
	resources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, resource_destroy);
	g_hash_table_insert(package->parts, g_strdup(name), resources);
	package->part = name;
	package->resources = resources;
	package->current = NULL;
	package->group = NULL;
	return parse_open_part(package, error) ? resources : NULL;
}

static void add_faces(struct mesh_builder *builder, const struct resource *object,
                      const mat4s *transform)
{
	bool mirrored = transform_mirrors(transform);
	for (size_t i = 0; i < object->faces.count; i++) {
		const struct face *face = &object->faces.items[i];
		uint32_t corners[3];
		for (int k = 0; k < 3; k++) {
			vec3s at = transform_point(transform, object->points.items[face->corners[k]]);
			corners[mirrored ? 2 - k : k] = mesh_builder_add_vertex(
				builder, (struct mesh_vertex){{at.x, at.y, at.z}, .color = face->colors[k]});
		}
		mesh_builder_add_polygon(builder, corners, 3);
	}
}

static bool place(struct package *package, const struct resource *object, mat4s transform,
                  int depth, struct error *error)
{
	if (depth > MAX_DEPTH || ++package->placements > MAX_PLACEMENTS)
		return error_set(error, "its objects are too many, or contain themselves");
	if (refuse_triangle_count(package->placed_faces += object->faces.count, error))
		return false;
	add_faces(package->builder, object, &transform);
	for (size_t i = 0; i < object->components.count; i++) {
		const struct component *component = &object->components.items[i];
		GHashTable *resources = read_part(package, component->part, error);
		if (!resources)
			return false;
		const struct resource *inner = g_hash_table_lookup(resources, component->id);
		if (!inner)
			return error_set(error, "cannot read the model: it lacks its object %s", component->id);
		if (!place(package, inner, glms_mat4_mul(transform, component->transform), depth + 1,
		           error))
			return false;
	}
	return true;
}

static bool convert(struct package *package, struct error *error)
{
	if (!read_part(package, "_rels/.rels", error))
		return false;
	if (!package->root)
		return error_set(error, "cannot read the model: it names no part as its model");
	struct mesh_material material = mesh_material_plain;
	material.color = COLOR_WHITE;
	mesh_builder_begin_part(package->builder, &material);
	package->builder->guess_quads = true;
	mat4s z_up = rotation_matrix((vec3s){{-90}});
	if (!read_part(package, package->root, error) ||
	    !place(package, &package->build, z_up, 0, error))
		return false;
	if (package->has_textures)
		task_warn(package->input->task, "it is drawn without its textures; export it as GLB");
	return true;
}

/* The file is open already, and stays so. */
static void *open_zip(void *file, const void *name UNUSED, int mode UNUSED)
{
	return file;
}

/* Minizip 1.1 misses the sizes in a Zip64 file, as Onshape writes, and reads on past its end. */
static uLong read_zip(void *file, void *stream UNUSED, void *out, uLong size)
{
	size_t got = fread(out, 1, size, file);
	memset((char *)out + got, 0, size - got);
	return size;
}

static int close_zip(void *file UNUSED, void *stream UNUSED)
{
	return 0;
}

bool threemf_convert(const struct model_input *input, struct model_draft *draft,
                     struct error *error)
{
	zlib_filefunc64_def functions;
	fill_fopen64_filefunc(&functions);
	functions.zopen64_file = open_zip;
	functions.zread_file = read_zip;
	functions.zclose_file = close_zip;
	functions.opaque = input->file;
	if (!task_reserve(input->task, budget_limit(BUDGET_MEDIA) / 2, error))
		return false;
	struct package package = {input, &draft->builder, unzOpen2_64("", &functions), .error = error};
	if (!package.zip)
		return error_set(error, "cannot read the model: it is cut short, or is no zip file");
	package.parts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
	                                      (GDestroyNotify)g_hash_table_destroy);
	bool ok = convert(&package, error);
	resource_finish(&package.build);
	g_free(package.root);
	g_hash_table_destroy(package.parts);
	unzClose(package.zip);
	return ok;
}
