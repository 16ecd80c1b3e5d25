#include "loaders/video/language.h"

#include <libavutil/avstring.h>
#include <stdio.h>
#include <string.h>

#include "base/util.h"

#define WORD_BYTES 16

/* Locales have two letters, MP4 has three, and Matroska sometimes has another three. */
static const char *const languages[] = {
	"ar,ara,arabic",           "bg,bul,bulgarian",     "ca,cat,catalan",     "cs,ces,cze,czech",
	"cy,cym,wel,welsh",        "da,dan,danish",        "de,deu,ger,german",  "el,ell,gre,greek",
	"en,eng,english",          "es,spa,spanish",       "et,est,estonian",    "eu,eus,baq,basque",
	"fa,fas,per,persian",      "fi,fin,finnish",       "fr,fra,fre,french",  "ga,gle,irish",
	"he,heb,hebrew",           "hi,hin,hindi",         "hr,hrv,croatian",    "hu,hun,hungarian",
	"id,ind,indonesian",       "is,isl,ice,icelandic", "it,ita,italian",     "ja,jpn,japanese",
	"ko,kor,korean",           "lt,lit,lithuanian",    "lv,lav,latvian",     "ms,msa,may,malay",
	"nb,no,nob,nor,norwegian", "nl,nld,dut,dutch",     "pl,pol,polish",      "pt,por,portuguese",
	"ro,ron,rum,romanian",     "ru,rus,russian",       "sk,slk,slo,slovak",  "sl,slv,slovenian",
	"sr,srp,serbian",          "sv,swe,swedish",       "th,tha,thai",        "tr,tur,turkish",
	"uk,ukr,ukrainian",        "vi,vie,vietnamese",    "zh,zho,chi,chinese",
};

/* All the names of the language, or else just this one, which it puts in `word`. */
static const char *names_of(const char *text, char word[WORD_BYTES])
{
	snprintf(word, WORD_BYTES, "%.*s", (int)strcspn(text, "-_.@"), text);
	for (size_t i = 0; i < LENGTH_OF(languages); i++) {
		if (av_match_name(word, languages[i]))
			return languages[i];
	}
	return word;
}

bool language_is_plausible(const char *word)
{
	char own[WORD_BYTES];
	if (names_of(word, own) != own)
		return true;
	size_t letters = strspn(own, "abcdefghijklmnopqrstuvwxyz");
	return !own[letters] && (letters == 2 || letters == 3);
}

bool language_equal(const char *a, const char *b)
{
	char own_a[WORD_BYTES], own_b[WORD_BYTES];
	return *a && av_strcasecmp(names_of(a, own_a), names_of(b, own_b)) == 0;
}
