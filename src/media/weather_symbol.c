#include "media/weather_symbol.h"

#include <string.h>

#define FIRST_CHARACTER 0x10fc00u
#define SKY_COUNT (SKY_FOG + 1)
#define PRECIPITATION_COUNT (PRECIPITATION_SNOW + 1)
#define STRENGTH_COUNT 3

static bool skip(const char **code, const char *word)
{
	bool found = strncmp(*code, word, strlen(word)) == 0;
	*code += found ? strlen(word) : 0;
	return found;
}

static bool scan_precipitation(const char **code, struct weather_symbol *symbol)
{
	symbol->strength = skip(code, "light") ? 0 : skip(code, "heavy") ? 2 : 1;
	/* Two of MET's codes have a second s after `light`, and are to stay so. */
	if (skip(code, "rain"))
		symbol->precipitation = PRECIPITATION_RAIN;
	else if (skip(code, "sleet") || skip(code, "ssleet"))
		symbol->precipitation = PRECIPITATION_SLEET;
	else if (skip(code, "snow") || skip(code, "ssnow"))
		symbol->precipitation = PRECIPITATION_SNOW;
	symbol->sky = skip(code, "showers") ? SKY_PARTLY_CLOUDY : SKY_CLOUDY;
	symbol->thunder = skip(code, "andthunder");
	return symbol->precipitation != PRECIPITATION_NONE;
}

static bool parse(const char *code, struct weather_symbol *symbol)
{
	static const char *const skies[SKY_COUNT] = {"clearsky", "fair", "partlycloudy", "cloudy",
	                                             "fog"};
	int sky = 0;
	while (sky < SKY_COUNT && !skip(&code, skies[sky]))
		sky++;
	if (sky < SKY_COUNT)
		symbol->sky = (enum sky)sky;
	else if (!scan_precipitation(&code, symbol))
		return false;
	symbol->night = strcmp(code, "_night") == 0 || strcmp(code, "_polartwilight") == 0;
	return symbol->night || !*code || strcmp(code, "_day") == 0;
}

bool weather_symbol_text(const char *code, char out[WEATHER_SYMBOL_BYTES])
{
	struct weather_symbol symbol = {0};
	if (!parse(code, &symbol))
		return false;
	uint32_t number = (uint32_t)symbol.sky * PRECIPITATION_COUNT + symbol.precipitation;
	number = number * STRENGTH_COUNT + (uint32_t)symbol.strength;
	uint32_t character = FIRST_CHARACTER + 4 * number + 2 * symbol.night + symbol.thunder;
	for (int i = 0; i < 4; i++)
		out[i] = (char)((i == 0 ? 0xf0 : 0x80) | (character >> 6 * (3 - i) & 0x3f));
	out[4] = '\0';
	return true;
}

bool weather_symbol_of(uint32_t character, struct weather_symbol *symbol)
{
	uint32_t number = (character - FIRST_CHARACTER) / 4;
	if (character < FIRST_CHARACTER || number >= SKY_COUNT * PRECIPITATION_COUNT * STRENGTH_COUNT)
		return false;
	*symbol = (struct weather_symbol){
		.sky = (enum sky)(number / STRENGTH_COUNT / PRECIPITATION_COUNT),
		.precipitation = (enum precipitation)(number / STRENGTH_COUNT % PRECIPITATION_COUNT),
		.strength = (int)(number % STRENGTH_COUNT),
		.night = character & 2,
		.thunder = character & 1,
	};
	return true;
}
