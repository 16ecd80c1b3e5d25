#include "loaders/picture/metadata.h"

#include <time.h>

#include "loaders/picture/exif.h"

#define FIRST_YEAR 1800

enum property {
	TITLE,
	DESCRIPTION,
	SPOT,
	CITY,
	STATE,
	COUNTRY,
	TAKEN,
	CREATED,
	PROPERTY_COUNT
};

static const struct {
	const char *xmp;
	uint32_t iptc; /* its number in the application record */
	const char *png;
} names[PROPERTY_COUNT] = {
	[TITLE] = {"dc:title", 5, "-Title"},    [DESCRIPTION] = {"dc:description", 120, "-Description"},
	[SPOT] = {"Iptc4xmpCore:Location", 92}, [CITY] = {"photoshop:City", 90},
	[STATE] = {"photoshop:State", 95},      [COUNTRY] = {"photoshop:Country", 101},
	[TAKEN] = {"exif:DateTimeOriginal"},    [CREATED] = {"photoshop:DateCreated"},
};

/* What cameras write as the description of every photo. */
static const char *const boilerplate[] = {
	"*digital camera",
	"*digital still camera",
	"sony dsc",
	"default",
	"dcim*",
	"exif_jpeg*",
	"samsung",
	"samsung csc",
	"cof",
	"dav",
	"mde",
	"ptr",
	"sdr",
	"rhdr",
	"oznor",
	"lead technologies*",
};

struct values {
	char *of[PROPERTY_COUNT];
};

static void values_finish(struct values *values)
{
	for (int i = 0; i < PROPERTY_COUNT; i++)
		g_free(values->of[i]);
}

static bool is_boilerplate(const char *text)
{
	g_autofree char *lower = g_ascii_strdown(text, -1);
	for (size_t i = 0; i < LENGTH_OF(boilerplate); i++) {
		if (g_pattern_match_simple(boilerplate[i], lower))
			return true;
	}
	return false;
}

/* The first value that a property is given stays. Text that is not in that encoding is none. */
static void offer(struct values *values, enum property property, struct bytes bytes,
                  const char *encoding)
{
	if (values->of[property] || bytes.size == 0)
		return;
	char *text =
		g_convert((const char *)bytes.at, (gssize)bytes.size, "UTF-8", encoding, NULL, NULL, NULL);
	if (text && *g_strstrip(text) && !is_boilerplate(text))
		values->of[property] = text;
	else
		g_free(text);
}

static void offer_text(struct values *values, enum property property, const char *text)
{
	offer(values, property, (struct bytes){(const uint8_t *)text, strlen(text)}, "UTF-8");
}

static void read_attributes(GMarkupParseContext *context UNUSED, const char *element UNUSED,
                            const char **keys, const char **texts, void *values,
                            GError **error UNUSED)
{
	for (; *keys; keys++, texts++) {
		for (int i = 0; i < PROPERTY_COUNT; i++) {
			if (strcmp(*keys, names[i].xmp) == 0)
				offer_text(values, i, *texts);
		}
	}
}

/* Of a text in several languages, the default comes first. */
static void read_content(GMarkupParseContext *context, const char *text, gsize length, void *values,
                         GError **error UNUSED)
{
	const GSList *element = g_markup_parse_context_get_element_stack(context);
	while (element && g_str_has_prefix(element->data, "rdf:"))
		element = element->next;
	for (int i = 0; element && i < PROPERTY_COUNT; i++) {
		if (strcmp(element->data, names[i].xmp) == 0)
			offer(values, i, (struct bytes){(const uint8_t *)text, length}, "UTF-8");
	}
}

static void read_xmp(struct values *values, struct bytes xmp)
{
	const uint8_t *start = xmp.size ? memchr(xmp.at, '<', xmp.size) : NULL;
	if (!start)
		return;
	static const GMarkupParser parser = {.start_element = read_attributes, .text = read_content};
	g_autoptr(GMarkupParseContext) context =
		g_markup_parse_context_new(&parser, G_MARKUP_TREAT_CDATA_AS_TEXT, values, NULL);
	g_markup_parse_context_parse(context, (const char *)start, xmp.at + xmp.size - start, NULL);
}

/* Each data set is 0x1c, a record, a number, a length and the data. */
static void read_iptc(struct values *values, struct bytes block)
{
	const uint8_t *resource = block.size ? memmem(block.at, block.size, "8BIM\4\4", 6) : NULL;
	uint64_t at = resource ? (uint64_t)(resource - block.at) + 6 : 0;
	if (resource)
		at += align_up(1 + bytes_big_endian(block, at, 1), 2) + 4;
	const char *encoding = "WINDOWS-1252";
	while (bytes_match(block, at, "\x1c")) {
		uint32_t record = bytes_big_endian(block, at + 1, 1);
		uint32_t number = bytes_big_endian(block, at + 2, 1);
		struct bytes data = bytes_part(block, at + 5, bytes_big_endian(block, at + 3, 2));
		if (record == 1 && number == 90 && bytes_match(data, 0, "\x1b%G"))
			encoding = "UTF-8";
		for (int i = 0; record == 2 && number > 0 && i < PROPERTY_COUNT; i++) {
			if (number == names[i].iptc)
				offer(values, i, data, encoding);
		}
		at += 5 + data.size;
	}
}

static struct bytes blob_of(VipsImage *image, const char *field)
{
	const void *data = NULL;
	size_t size = 0;
	if (vips_image_get_typeof(image, field) == VIPS_TYPE_BLOB)
		vips_image_get_blob(image, field, &data, &size);
	return (struct bytes){data, size};
}

static void read_fields(struct values *values, VipsImage *header)
{
	g_auto(GStrv) fields = vips_image_get_fields(header);
	for (char **field = fields; *field; field++) {
		/* libvips 8.14 does not always know a HEIF file's XMP for what it is. */
		if (strcmp(*field, VIPS_META_XMP_NAME) == 0 || g_str_has_prefix(*field, "heif-mime"))
			read_xmp(values, blob_of(header, *field));
		for (int i = 0; g_str_has_prefix(*field, "png-comment") && i < PROPERTY_COUNT; i++) {
			const char *text;
			if (names[i].png && g_str_has_suffix(*field, names[i].png) &&
			    vips_image_get_string(header, *field, &text) == 0)
				offer_text(values, i, text);
		}
	}
}

/* Such as 2026:07:14 18:05:00 or 2026-07-14T18:05. Cameras whose clock is not set write zeros. */
static int64_t parse_date(struct bytes text)
{
	char copy[sizeof("YYYY-MM-DD HH:MM:SS")] = "";
	if (text.size < strlen("YYYY-MM-DD"))
		return PICTURE_UNDATED;
	memcpy(copy, text.at, MIN(text.size, sizeof(copy) - 1));
	copy[4] = copy[7] = '-';
	struct tm local = {0};
	if (!strptime(copy, "%Y-%m-%d", &local) || local.tm_year + 1900 < FIRST_YEAR)
		return PICTURE_UNDATED;
	const char *seconds = strptime(copy + strlen("YYYY-MM-DD "), "%H:%M", &local);
	if (seconds)
		strptime(seconds, ":%S", &local);
	return timegm(&local);
}

static int64_t taken_s_of(struct bytes exif, const struct values *values)
{
	int64_t taken_s = parse_date(exif_text(exif, EXIF_DATE_TAKEN));
	for (int i = TAKEN; i <= CREATED && taken_s == PICTURE_UNDATED; i++) {
		if (values->of[i])
			taken_s = parse_date((struct bytes){(uint8_t *)values->of[i], strlen(values->of[i])});
	}
	return taken_s == PICTURE_UNDATED ? parse_date(exif_text(exif, EXIF_DATE_DIGITIZED)) : taken_s;
}

int64_t metadata_taken_s(struct bytes exif, struct bytes xmp)
{
	struct values values = {0};
	if (parse_date(exif_text(exif, EXIF_DATE_TAKEN)) == PICTURE_UNDATED)
		read_xmp(&values, xmp);
	int64_t taken_s = taken_s_of(exif, &values);
	values_finish(&values);
	return taken_s;
}

/* What does not fit gives way to an ellipsis. */
static void copy_text(char *out, size_t size, const char *text)
{
	if (text && g_strlcpy(out, text, size) >= size)
		memcpy(g_utf8_find_prev_char(out, out + size - 3), "…", sizeof("…"));
}

/* The most exact name that there is, and the widest. */
static char *place_of(const struct values *values)
{
	const char *near = NULL, *far = NULL;
	for (int i = SPOT; i <= COUNTRY; i++) {
		if (values->of[i] && (!far || strcmp(far, values->of[i]) != 0))
			far = values->of[i];
		near = near ? near : far;
	}
	if (values->of[SPOT] && values->of[CITY] && strcmp(near, values->of[CITY]) != 0)
		far = values->of[CITY];
	return near == far ? g_strdup(near) : g_strconcat(near, ", ", far, NULL);
}

void metadata_read(struct picture_metadata *metadata, VipsImage *header)
{
	struct values values = {0};
	struct bytes exif = blob_of(header, VIPS_META_EXIF_NAME);
	read_fields(&values, header);
	read_iptc(&values, blob_of(header, VIPS_META_IPTC_NAME));
	offer(&values, TITLE, exif_text(exif, EXIF_WINDOWS_TITLE), "UTF-16LE");
	offer(&values, DESCRIPTION, exif_text(exif, EXIF_DESCRIPTION), "UTF-8");

	g_autofree char *place = place_of(&values);
	copy_text(metadata->title, sizeof(metadata->title), values.of[TITLE]);
	copy_text(metadata->description, sizeof(metadata->description), values.of[DESCRIPTION]);
	copy_text(metadata->place, sizeof(metadata->place), place);
	metadata->taken_s = taken_s_of(exif, &values);
	values_finish(&values);
}
