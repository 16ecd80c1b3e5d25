#include "media/file_names.h"

#include <ctype.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/local_time.h"
#include "media/path.h"

#define DIGITS "0123456789"
#define RAW_EXTENSIONS "arw cr2 cr3 crw dng nef orf pef raf raw rw2 srw"
#define SEPARATORS " _-."

static bool matches_any(const char *name, const char *const *patterns)
{
	for (; *patterns; patterns++) {
		if (tolower((unsigned char)*name) == **patterns && !fnmatch(*patterns, name, FNM_CASEFOLD))
			return true;
	}
	return false;
}

bool name_is_litter(const char *name)
{
	/* clang-format off */
	static const char *const patterns[] = {
		".*",
		/* Windows, macOS, Linux and Android */
		"$recycle.bin", "recycler", "recycled", "system volume information", "found.[0-9][0-9][0-9]",
		"dfsrprivate", "thumbs.db", "ehthumbs*.db", "desktop.ini", "autorun.inf", "~$*", "__macosx", "icon\r",
		"network trash folder", "temporary items", "thevolumesettingsfolder", "lost+found", "lost.dir",
		/* Synology, QNAP, Asustor, TerraMaster, Buffalo, NetApp and Samba */
		"#recycle", "#snapshot", "@eadir", "@tmp", "@sharebin", "@sharesnap", "@syno*", "@cloudsync",
		"@recycle", "@recently-snapshot", "@transcode", "@__*", "@thumb", "@snapshot", "@snapshots",
		"network recycle bin*", "recycle bin", "recyclebin", "trashbox", "~snapshot", "~snapsht",
		"@gmt-[0-9]*",
		/* Syncthing, Resilio, GoodSync, FreeFileSync and Nextcloud */
		"~syncthing~*", "syncarchive", "synctrash", "_gsdata_", "recyclebin~*", "sync.ffs_*",
		"files_trashbin", "files_versions", NULL,
	};
	/* clang-format on */
	return matches_any(name, patterns);
}

const char *name_remedy(const char *path)
{
	static const struct {
		const char *extensions, *remedy;
	} kinds[] = {
		/* What goes with a picture or a video, and what is still on its way. */
		{"aae ass dop ini json lrv pp3 srt ssa thm vtt xmp "
	     "!sync crdownload download ffs_tmp filepart part partial tmp",
	     NULL},
		{"key odp pot potx pps ppsm ppsx ppt pptm pptx",
	     "is a presentation; export it as PDF, or as MP4 to keep its motion"},
		{"doc docx numbers ods odt pages pub rtf xls xlsx xps", "is a document; export it as PDF"},
		{"afdesign afphoto ai cdr emf eps ico indd kra odg ps psb psd tga wmf xcf",
	     "is in a format that cannot be shown; export it as PNG or PDF"},
		{RAW_EXTENSIONS, "is a camera's raw file; export it as JPEG"},
		{"7z gz rar tar tgz zip", "is an archive; unpack it"},
		{"md txt", "is text; show it with 'text-file'"},
		{"htm html mht url webloc", "is a web page; print it to PDF"},
		{"lnk", "is a Windows shortcut; copy the file itself"},
		{"gdoc gsheet gslides", "is only a link to Google Drive; download it as PDF"},
	};
	if (path_names_picture(path) || path_names_document(path) || path_names_video(path))
		return NULL;
	for (size_t i = 0; i < LENGTH_OF(kinds); i++) {
		if (path_has_extension(path, kinds[i].extensions))
			return kinds[i].remedy;
	}
	if (path_names_music(path))
		return "has only sound, and nothing to show; play it with a [music] section";
	if (path_names_model(path))
		return "is a 3D model; show it with 'model'";
	if (path_names_data(path))
		return "is data; show it with 'table'";
	return "is not named as a picture, a PDF file or a video is; convert it, or correct its "
		   "extension";
}

bool name_is_camera_raw(const char *path)
{
	return path_has_extension(path, RAW_EXTENSIONS);
}

bool names_suit_live_photo(const char *photo_path, const char *video_path)
{
	if (!path_has_extension(video_path, "mov mp4") ||
	    !path_has_extension(photo_path, "heic heif jpeg jpg"))
		return false;
	size_t stem = (size_t)(strrchr(photo_path, '.') - photo_path);
	if (strncmp(photo_path, video_path, stem) != 0)
		return false;
	/* Programs that download them write IMG_1_HEVC.MOV or IMG_1.HEIC.MOV. */
	const char *rest = video_path + stem;
	size_t length = strlen(rest) - strlen(".mov");
	return length == 0 || (length == strlen("_HEVC") && strncasecmp(rest, "_HEVC", length) == 0) ||
	       (length == strlen(photo_path + stem) &&
	        strncasecmp(rest, photo_path + stem, length) == 0);
}

bool name_is_from_camera(const char *path)
{
	return matches_any(basename(path), (const char *const[]){"img_[0-9]*", "img_e[0-9]*", NULL});
}

/* A word such as "until", its separator and its date. */
struct dating {
	size_t length; /* 0 if there is none here */
	bool is_end;
	int date; /* 0 if it is not one that exists, or is not in that order */
};

static struct dating dating_at(const char *start, const char *at)
{
	bool is_end = strncasecmp(at, "until", 5) == 0;
	if ((at > start && isalpha((unsigned char)at[-1])) ||
	    (!is_end && strncasecmp(at, "from", 4) != 0))
		return (struct dating){0};
	const char *date = at + (is_end ? 5 : 4);
	date += strspn(date, SEPARATORS);
	long numbers[3];
	const char *end = date;
	for (int i = 0; i < 3; i++) {
		if ((i > 0 && (!*end || !strchr(SEPARATORS, *end++))) || !isdigit((unsigned char)*end))
			return (struct dating){0};
		numbers[i] = strtol(end, NULL, 10);
		end += strspn(end, DIGITS);
	}
	bool exists = strspn(date, DIGITS) == 4 && numbers[1] >= 1 && numbers[1] <= 12 &&
	              numbers[2] >= 1 && numbers[2] <= days_in_month((int)numbers[0], (int)numbers[1]);
	return (struct dating){(size_t)(end - at), is_end,
	                       exists ? (int)(numbers[0] * 10000 + numbers[1] * 100 + numbers[2]) : 0};
}

struct name_dates name_dates_of(const char *names)
{
	struct name_dates dates = {0, INT_MAX};
	for (const char *at = names; *(at += strcspn(at, "fFuU")); at++) {
		struct dating dating = dating_at(names, at);
		if (dating.date && dating.is_end)
			dates.last = min_int(dates.last, dating.date);
		else if (dating.date)
			dates.first = max_int(dates.first, dating.date);
		else if (dating.length)
			dates.unclear = true;
	}
	return dates;
}
