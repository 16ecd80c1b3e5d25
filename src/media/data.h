#pragma once

#include "base/keys/values.h"
#include "base/local_time.h"
#include "media/table.h"

/* The data loader's one request. Its input is the jq filter, if any; its blob is a packed table. */

#define DATA_READ 0

#define DATA_MAX_FILE_BYTES (16 << 20)
#define DATA_MAX_DAYS 3660

enum data_format {
	DATA_AUTO,
	DATA_CSV,
	DATA_JSON,
	DATA_ICS,
	DATA_RSS,
	DATA_WEATHER,
};

enum data_units {
	UNITS_METRIC,
	UNITS_IMPERIAL,
};

/* All that decides how a file is read, but for the filter and the time. Zero-filled, for memcmp. */
struct data_options {
	int32_t format, units, days;
	char encoding[ENCODING_NAME_BYTES];
	char zone[ZONE_NAME_BYTES];
};

struct data_parameters {
	int64_t wall_ns;
	struct data_options options;
};

struct data_info {
	struct wall_span fresh; /* at other times the same file gives other rows */
	struct table_shape shape;
};
