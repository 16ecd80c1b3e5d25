#include <limits.h>
#include <string.h>

#include "media/file_names.h"
#include "support/test.h"

static void tools_own_folders_are_litter_and_peoples_are_not(void **state UNUSED)
{
	static const char *const litter[] = {
		"@Recycle",
		"#recycle",
		"#snapshot",
		"@eaDir",
		"@Recently-Snapshot",
		"$Recycle.Bin",
		".stversions",
		"~snapshot",
		"@GMT-2027.01.04-09.00.00",
		"~syncthing~a.jpg.tmp",
		"Thumbs.db",
		"~$menu.pptx",
		"FOUND.000",
		"trashbox",
		"_gsdata_",
		"Network Trash Folder",
	};
	static const char *const own[] = {
		"@cafe.rosa", "#summer", "Recycling week", "recycle.jpg",
		"Snapshots",  "_old",    "~new",           "found.jpg",
	};
	for (size_t i = 0; i < LENGTH_OF(litter); i++)
		require_that(name_is_litter(litter[i]), "%s", litter[i]);
	for (size_t i = 0; i < LENGTH_OF(own); i++)
		require_that(!name_is_litter(own[i]), "%s", own[i]);
}

static void what_cannot_play_has_a_remedy(void **state UNUSED)
{
	static const char *const rows[][2] = {
		{"/a/Menu.PPTX", "export it as PDF"},
		{"/a/b.CR2", "JPEG"},
		{"/a/b.zip", "unpack"},
		{"/a/b.csv", "'table'"},
		{"/a/b.3mf", "'model'"},
		{"/a/b.aiff", "[music]"},
		{"/a.jpg/poster", "extension"},
		{"/a/b.jpg.bak", "extension"},
		{"/a/b.jp", "extension"},
		{"/a/b.WMV"},
		{"/a/b.flv"},
		{"/a/b.jxl"},
		{"/a/b.pdf"},
		{"/a/b.fr.srt"},
		{"/a/b.AAE"},
		{"/a/b.jpg.part"},
	};
	for (size_t i = 0; i < LENGTH_OF(rows); i++) {
		const char *remedy = name_remedy(rows[i][0]);
		require_that(rows[i][1] ? remedy && strstr(remedy, rows[i][1]) : !remedy, "%s", rows[i][0]);
	}
}

static void a_live_photos_clip_is_named_after_it(void **state UNUSED)
{
	require(names_suit_live_photo("/a/IMG_1.HEIC", "/a/IMG_1.MOV"));
	require(names_suit_live_photo("/a/IMG_1.jpg", "/a/IMG_1.mp4"));
	require(names_suit_live_photo("/a/IMG_1.HEIC", "/a/IMG_1_HEVC.MOV"));
	require(names_suit_live_photo("/a/IMG_1.HEIC", "/a/IMG_1.HEIC.mov"));
	require(!names_suit_live_photo("/a/IMG_1.HEIC", "/a/IMG_10.MOV"));
	require(!names_suit_live_photo("/a/IMG_1.HEIC", "/b/IMG_1.MOV"));
	require(!names_suit_live_photo("/a/IMG_1.png", "/a/IMG_1.MOV"));
	require(!names_suit_live_photo("/a/x.m.jpg", "/a/x.mov"));
}

static void names_give_dates(void **state UNUSED)
{
	static const struct {
		const char *name;
		struct name_dates is;
	} rows[] = {
		{"sale from 2027-01-04 until 2027-01-14.jpg", {20270104, 20270114}},
		{"Until_2027-01-14_sale.png", {0, 20270114}},
		{"sale-FROM-2027-1-4.pdf", {20270104, INT_MAX}},
		{"sale (until 2027_01_14).jpg", {0, 20270114}},
		{"from 2027-01-04 until 2027-02-01/a until 2027-01-14.jpg", {20270104, 20270114}},
		{"until 2027-01-14/a until 2027-03-01.jpg", {0, 20270114}},
		{"2027-01-04 view from the hill.jpg", {0, INT_MAX}},
		{"fromage 2027-01-04, wherefrom 2027-01-04, from 1950.jpg", {0, INT_MAX}},
		{"until 2027-02-29.jpg", {0, INT_MAX, true}},
		{"from 2027-01-04 until 14.01.2027.jpg", {20270104, INT_MAX, true}},
		{"until", {0, INT_MAX}},
	};
	for (size_t i = 0; i < LENGTH_OF(rows); i++) {
		struct name_dates dates = name_dates_of(rows[i].name), is = rows[i].is;
		require_that(dates.first == is.first && dates.last == is.last &&
		                 dates.unclear == is.unclear,
		             "%s", rows[i].name);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(tools_own_folders_are_litter_and_peoples_are_not),
		cmocka_unit_test(what_cannot_play_has_a_remedy),
		cmocka_unit_test(a_live_photos_clip_is_named_after_it),
		cmocka_unit_test(names_give_dates),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
