#pragma once

#include "base/util.h"

/* A weather symbol is one character of Unicode's private use, which the text loader draws. */

#define WEATHER_SYMBOL_BYTES 5 /* in UTF-8, with a NUL */

struct weather_symbol {
	enum sky {
		SKY_CLEAR,
		SKY_FAIR,
		SKY_PARTLY_CLOUDY,
		SKY_CLOUDY,
		SKY_FOG,
	} sky;
	enum precipitation {
		PRECIPITATION_NONE,
		PRECIPITATION_RAIN,
		PRECIPITATION_SLEET,
		PRECIPITATION_SNOW,
	} precipitation;
	int strength; /* of that: 0 for light, 1, or 2 for heavy */
	bool night, thunder;
};

/* From one of MET Norway's codes, such as `lightrainshowers_day`. False for any other text. */
bool weather_symbol_text(const char *code, char out[WEATHER_SYMBOL_BYTES]);

/* False for any other character. */
bool weather_symbol_of(uint32_t character, struct weather_symbol *symbol);
