# PICTURES

*image* = _file_ | _folder_ | _glob_
	Shows a picture. A glob is a pattern of names, such as _posters/\*.jpg_. For a folder
	or a glob, the slide shows every picture in turn, each for the slide's whole
	*duration*. Each page of a PDF file counts as a picture. Videos among the pictures
	play too; see *VIDEO*.

	The formats are JPEG, PNG, WebP, GIF, TIFF, BMP, PCX, SVG, HEIC, AVIF, JPEG XL,
	JPEG 2000, Netpbm and PDF. Pictures are turned upright as their EXIF data says, and
	converted to sRGB by their colour profile. If a TIFF or HEIC file holds several
	pictures, only one shows.

	SVG and PDF files are drawn at the size at which they show, so they are always sharp.
	An SVG file cannot include other files, HTML or flowed text, and *vitrine check* warns
	of one that tries.

	Animated GIF, PNG and WebP files play in a loop. So do animated AVIF files without
	transparency, if *vitrine-video* is installed. An animation is decoded only once if
	its frames take at most 128 MiB at the size at which they show, and fit in the memory
	for loops; see *Decoding and memory*. Any other is decoded as it plays.

*fit* = contain | cover | stretch
	What to do with a picture that has another shape than its area. _contain_ shows all
	of it. _cover_ crops it around its *focus* to fill the area. _stretch_ distorts it to
	fill the area. Default: _contain_.

*fill* = none | blur
	What shows beside a picture that does not fill its area. With _none_, that is the
	*background*. With _blur_, it is a blurred and dimmed copy of the picture, unless the
	picture has transparent parts. Default: _none_.

*order* = listed | shuffle | newest
	The order of a folder's pictures. _listed_ goes by name, ignoring letter case, with
	_2.jpg_ before _10.jpg_. _shuffle_ shows each picture once in every round. Default:
	_listed_.

	_newest_ starts with the photo that was taken last. A file that does not say when it
	was taken goes by the time when it was written. So do all files at first, until
	Vitrine has read their dates.

*dated* = yes | no
	With _yes_, a file that has _from 2027-01-04_ or _until 2027-01-14_ in its name plays
	only within those days, both included. An underscore or a hyphen may stand for the
	space. Dates in a folder's name count for everything in it. Until the time is trusted,
	such files play only if there are no others. Default: _no_.

*pair* = yes | no
	With _yes_, portrait pictures show two at a time on a wide canvas, and landscape
	pictures do on an upright one. *fit* applies to each half. So does the caption, if it
	has fields. Videos and the pages of PDF files always show alone. Default: _no_.

*motion* = none | pan
	_pan_ slowly drifts and zooms within the picture, by up to 14%. It closes in on the
	*focus*. If that is _center_, the direction varies with the file's name. Default:
	_none_.

*focus* = center | auto | _across_ _down_
	The part of the picture that _cover_ and _pan_ keep in view. You can give a point, such
	as _50% 25%_, measured from the picture's top left. A video is always cropped around
	its middle. Default: _center_.

	_auto_ looks for the subject, by its detail, skin tones and strong colours. If _cover_
	would cut away more than half of a picture, _auto_ shows all of it instead, with a
	blurred *fill*.

*color* = _colour_
	A source that is one flat colour.

## Folders and globs

A folder includes its subfolders, and symbolic links are followed. A file plays only if
it has the extension of one of the formats, in small or capital letters. *vitrine check*
and *vitrine status* name the first 20 other files, such as a _.pptx_, and say what to do
about them.

Some files are ignored without a word:

- names that start with a dot;
- the folders in which Windows, macOS, file servers and sync tools keep deleted files,
  snapshots and thumbnails;
- subtitles, and other files that only accompany a picture or a video;
- a camera's raw file beside its JPEG, and the clip of a Live Photo.

A glob may have \*, ? and [...] in any part of its path, and ignores letter case. If a
file has exactly that name, it is taken as a file and not as a glob.

If a folder is playing when Vitrine stops, it goes on from the same place at the next
start.

## Files that change

Pictures, folders, text files and fonts are watched, on network drives too. It does not
matter whether a file is rewritten, is renamed into place, or is reached through a link
that now leads elsewhere. A change shows within about two seconds. A folder with many
thousands of files or subfolders takes longer.

So that a half-copied file never shows, a new version is used only after it has stayed
the same for a second. For a text file that is not empty, the wait is a tenth of a
second. A picture that is cut short is refused. A file that never stops changing is used
anyway, unless it only grows, as it does while it is being copied.

If a text or a picture is replaced by one that cannot be read, its last good version
keeps showing, and *vitrine status* says so. Vitrine keeps spare copies for this, in a
sixty-fourth of the machine's memory and at most 16 MiB. A file that does not fit there,
or a picture in a folder, keeps its good version only until it leaves the screen.

Any other file that cannot be loaded is skipped. It is logged once, and *vitrine status*
lists it. Vitrine tries it again when it changes. After a disk or network error, it also
tries again at intervals that grow from 5 seconds to about 20 minutes. A folder is
skipped while it is empty or missing, or while its drive takes more than 4 seconds to
answer.

# TEXT

*text* = _text_
	Shows text. Repeat the key for more lines. The text may be in any script for which a
	font is installed, and may hold emoji. It is never markup, so _<b>_, _&_ and _%s_
	appear just as you type them.

	Text is wrapped, and made smaller until it fits its area. It also shrinks by up to
	about a quarter if that avoids wrapping any line.

	Whatever follows a tab is aligned to the right, which suits prices. A line may have up
	to four such columns. Several tabs in a row count as one.

*text-file* = _file_
	Shows the text in a file, in the same way. While the file is empty, a layer shows
	nothing at all, not even its *background* or *border*.

*encoding* = _name_
	How a *text-file* is encoded, by a name that *iconv*(1) knows. What Excel and Notepad
	call ANSI is _windows-1252_ in western Europe and the Americas. A file that starts with
	a byte-order mark, as their "Unicode" does, is read by that mark whatever this key
	says. In *[defaults]*, this key applies to layers too. Default: _utf-8_.

*font* = _family_ [_style_] | _file_
	The font, such as _Noto Serif_, _DejaVu Sans Bold Oblique_ or _fonts/brand.otf_.
	*fc-list*(1) lists the installed families. Characters that the font lacks come from
	other fonts. Default: _Noto Sans Bold_.

*size* = _length_
	The largest size of the type, up to 1000px. A percentage is of the canvas's shorter
	side. Default: _12%_, or _6%_ for a caption. Text that serves as a texture is as large
	as fits.

*line-spacing* = _factor_
	How far apart the lines are, from _0.5_ to _4_ times the usual distance. _150%_ is the
	same as _1.5_. Default: _100%_.

*letter-spacing* = _length_
	Extra room between letters. A negative length draws them closer. A percentage is of
	the size of the type. Default: _0_.

*leaders* = yes | no
	Whether a row of dots leads to whatever follows a tab. Default: _yes_.

*text-color* = _colour_
	The colour of the text. Default: _white_.

*align* = center | left | right
	Where the lines lie across the area. A line with a tab always starts at the left.
	Default: _center_.

*vertical-align* = middle | top | bottom
	Where the text lies down the area. Default: _middle_, or _bottom_ for a caption.

*backing* = none | shadow | outline | panel
	What lies behind the letters, so that they can be read over a picture or an effect.

	By default, text that stands out from its own *background* has _none_. A ticker in a
	layer has a _panel_. So does a caption, unless it is beside a model or a QR code and
	stands out there. Any other text has a _shadow_.

*backing-color* = _colour_
	The colour of the backing. A panel is slightly transparent. Default: black, or white
	behind dark text.

*scroll* = _length_
	Makes the text a ticker, which moves this far each second, up to 4000px. A percentage
	is of the canvas's width. The lines are joined into one, with bullets between them.
	The text enters from the right, or from the left in a language that reads from right
	to left, and then repeats. Default: no scrolling.

*qr* = _text_
	A source that shows this text as a QR code, black on white. In a layer, the code is as
	large as fits. On a slide it leaves room for a caption, which is made small enough to
	fit there.

## Clocks and countdowns

These fields work in *text* and in a *text-file*. To show a brace that would otherwise
start a field, write _{{_. Until the time is trusted, lines with these fields are left
out.

[[ *Field*
:[ *Shows*
|  {time}
:  Hours and minutes, on the 12-hour or 24-hour clock of the *locale*
|  {date}
:  The weekday, day and month, in the language of the *locale*
|  {time:%H:%M:%S}
:  The time or date in any format of *strftime*(3); {date:...} does the same
|  {countdown:2030-01-01 00:00}
:  The time left until then, such as 6d 05:04:03; it stops at zero
|  {countdown:20:00}
:  The time left until it is next 20:00

## Captions from files

In the caption of an *image*, these fields describe the picture that is showing. A line
is left out if all its fields are empty. A comma or a dash beside an empty field is left
out too.

[[ *Field*
:[ *Shows*
|  {file}
:  The picture's file name, without the extension
|  {folder}
:  The name of the folder that it is in
|  {title}, {description}
:  What a photo manager or Windows saved in it, as XMP, IPTC or EXIF data
|  {place}
:  The place names saved in it, such as Paris, France; coordinates are not looked up
|  {taken}
:  The day on which it was taken, in the language of the *locale*
|  {taken:%B %Y}
:  That day in any format of *strftime*(3)

## Limits of pictures and text

Whatever is past a limit is refused, with a message that names the limit.

[[ *What*
:[ *Limit*
|  A picture
:  120 megapixels; for BMP and PCX, whatever ImageMagick's policy allows
|  Memory for decoding
:  What all media share; see *Decoding and memory*
|  Time for decoding
:  60 seconds
|  A PDF file
:  1000 pages
|  A folder or glob
:  100,000 pictures and 100,000 subfolders; folders more than 32 deep are ignored
|  A text or text file
:  65,536 bytes and 256 fields
|  A QR code
:  2330 bytes, and there must be at least one pixel for each of its squares
