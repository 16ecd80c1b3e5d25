#pragma once

#include "base/util.h"

/* What the names in a folder say, as people and their tools write them. None of this blocks. */

/* Hidden files and folders, and those of a system, file server or sync tool. */
bool name_is_litter(const char *name);

/*
 * Why a file in a folder of pictures does not play, and what to do about it. NULL if it does, or
 * if nobody would expect it to, as with subtitles.
 */
const char *name_remedy(const char *path);
bool name_is_camera_raw(const char *path);

/* Whether a video is named as the moving part of that photo would be, if it were a Live Photo. */
bool names_suit_live_photo(const char *photo_path, const char *video_path);
/* Whether a camera gave the name, as IMG_0001.MOV. */
bool name_is_from_camera(const char *path);

/* The days on which a file may play, as the digits YYYYMMDD, with both ends included. */
struct name_dates {
	int first, last; /* 0 and INT_MAX if they are open */
	bool unclear;    /* there is also something like a date, which is written another way */
};

/* From each `from 2027-01-04` and `until 2027-01-14` in a name, or in several with slashes. */
struct name_dates name_dates_of(const char *names);
