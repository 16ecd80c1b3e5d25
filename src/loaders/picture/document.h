#pragma once

#include "loaders/picture/bytes.h"
#include "loaders/picture/libvips.h"
#include "loaders/task.h"
#include "media/file.h"
#include "media/picture.h"

enum format {
	FORMAT_JPEG,
	FORMAT_PNG,
	FORMAT_WEBP,
	FORMAT_GIF,
	FORMAT_TIFF,
	FORMAT_HEIF,
	FORMAT_SVG,
	FORMAT_PDF,
	FORMAT_JPEG_XL,
	FORMAT_JPEG_2000,
	FORMAT_NETPBM,
	FORMAT_BMP,
	FORMAT_PCX,
};

/* An open picture file. Its format is told from its contents, never from its name. */
struct document {
	int fd;
	VipsSource *source; /* NULL while it is closed */
	struct file_version version;
	enum format format;
	bool fronts_video;     /* an animated AVIF */
	bool lacks_end_marker; /* a JPEG that is whole all the same */
	bool is_long;          /* an SVG */
};

/* Opens the task's file, or else its input. */
bool document_open(struct document *document, struct task *task, struct error *error);
/* The same for a descriptor, which it takes over. */
bool document_adopt(struct document *document, int fd, struct error *error);
/* Before pixels are asked for: refuses or warns of what the decoder would not. */
bool document_vet(struct document *document, struct task *task, struct error *error);
void document_close(struct document *document);

/* For a document that is to outlast its task. */
bool document_move_to_memory(struct document *document, struct error *error);

/* About what its decoder holds at once; 0 if that works by rows. `header` is at the file's size. */
uint64_t document_decoder_bytes(const struct document *document, VipsImage *header);

static inline bool document_is_drawing(const struct document *document)
{
	return document->format == FORMAT_SVG || document->format == FORMAT_PDF;
}

bool document_is_animated(const struct document *document, VipsImage *header);

/* For `page`: all frames of a GIF, one below the other. */
#define ALL_PAGES (-1)

/*
 * Reads the header; pixels are decoded as they are asked for, which must be from the top down.
 * Drawings come at `scale`, and formats that can shrink as they decode at no less than that.
 */
VipsImage *document_read(const struct document *document, int page, double scale,
                         struct error *error);

/* A HEIF file's own small copy of its picture, or else that picture. It may be NULL. */
VipsImage *document_read_thumbnail(const struct document *document);

/* Empty for NULL. */
struct bytes bytes_of(GMappedFile *map);
