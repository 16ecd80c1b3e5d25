#pragma once

#include "base/rect.h"

/* What the text loader is asked, and answers. */

#define TEXT_FILE_MAX_BYTES 65536
#define TEXT_MAX_SIZE_PX 1000
#define FONT_NAME_BYTES 256
#define QR_MAX_BYTES 2330 /* the most UTF-8 that a code holds at medium error correction */

/* Text is the request's input. The path of a request for pixels is that of a font, if any. */
enum text_kind {
	TEXT_READ_FILE,    /* an encoding's name to UTF-8 with LF for line ends, and a NUL */
	TEXT_BLOCK,        /* text_parameters to text_info and pixels */
	TEXT_STRIP,        /* the same, for part of a ticker */
	TEXT_QR,           /* the same, from only the box */
	TEXT_TABLE_LAYOUT, /* see text_table.h: to a table_layout, and an int32_t for the end of each
	                      pane */
	TEXT_TABLE_PAGE,   /* to text_info and pixels */
};

enum text_align {
	ALIGN_CENTER,
	ALIGN_START,
	ALIGN_END
};

enum text_backing {
	BACKING_NONE,
	BACKING_SHADOW,
	BACKING_OUTLINE,
	BACKING_PANEL
};

struct text_parameters {
	struct size box;
	struct insets padding;         /* inside the box; the backing may reach into it */
	int32_t most_height;           /* of a block and its top padding; 0 for the box's */
	float size_px;                 /* the most */
	int32_t align, vertical_align; /* from the left, and from the top */
	int32_t backing;
	uint32_t color, backing_color; /* not premultiplied */
	float extra_line_spacing;      /* as a share of the usual: 0.5 for half as much again */
	float letter_spacing;          /* as a share of the type's size */
	float letter_spacing_px;       /* and what does not shrink with it */
	int32_t without_leaders;
	int32_t unwrapped;
	int32_t with_letters;       /* a block's pixels are then followed by its struct text_letter */
	char font[FONT_NAME_BYTES]; /* a family and a style; empty for the default */
	char language[32];          /* decides between the forms of Chinese and Japanese characters */

	/* A small line at the foot, which says whose the data is. */
	char credit[96];
	float credit_size_px;

	/* A ticker is an endless tape that starts at 0 and repeats its text. */
	int64_t strip_start;
	int32_t strip_width;
};

/* A letter's share of the box, with its backing. Together they cover the box. */
struct text_letter {
	struct rect area;
	int32_t number, word; /* in reading order, from 0 */
};

struct text_info {
	struct rect area;      /* of the pixels, in the box; empty if there is nothing to see */
	int32_t right_to_left; /* a strip then starts at its right edge */
	uint32_t letter_count;
};
