# PICTURES

*image* = _file_ | _folder_ | _glob_
	Shows a picture, or each picture of a folder or glob in turn, each for
	the slide's whole *duration*. Each page of a PDF file is a picture. Videos
	among them play from start to end; see *VIDEO*.

	The formats are JPEG, PNG, WebP, GIF, TIFF, BMP, PCX, SVG, HEIC, AVIF,
	JPEG XL, JPEG 2000, Netpbm and PDF. Pictures are turned as their EXIF data
	says, and converted to sRGB by their ICC profile. Of a TIFF or HEIC file,
	one picture shows.

	SVG and PDF are drawn at the size they are shown at. An SVG file cannot
	include other files, HTML or flowed text, and *vitrine check* warns of one
	that tries. Dark ink on a clear ground lies on white, unless the slide or
	*[defaults]* gives a *background*.

	Animated GIF, PNG and WebP files play in a loop, and so do opaque animated
	AVIF files if *vitrine-video* is installed.
	An animation is decoded once and kept, if its frames take at most 128 MiB
	at the size at which they show. All that are kept share an eighth of the
	machine's memory, and any other is decoded as it plays.

*fit* = contain | cover | stretch
	How a picture of another shape is sized: whole, cropped about its *focus*
	to fill the area, or distorted to fill it. Default: _contain_.

*fill* = none | blur
	What lies beside a contained picture: the *background*, or a blurred and
	dimmed copy of the picture. A picture with clear parts always has the
	background. Default: _none_.

*order* = listed | shuffle | newest
	The order of a folder's pictures. _listed_ goes by name, ignoring case,
	with _2.jpg_ before _10.jpg_. _shuffle_ shows each once in every round.
	_newest_ starts with the photo that was taken last; a file without such a
	date goes by its own time, as all do until their dates have been read.
	Default: _listed_.

*dated* = yes | no
	A file with _from 2027-01-04_ or _until 2027-01-14_ in its name plays only
	within those days, both included. An underscore or a hyphen may stand for
	the space, and a folder's name counts for all that is in it. While the clock
	is not trusted such files wait, unless there are no others. Default: _no_.

*pair* = yes | no
	On a landscape screen or zone, each portrait picture shares the screen with
	the next one; on a portrait screen, landscapes do. Each half has its own *fit*,
	and its own caption if that has fields. Videos and pages of PDF files stay
	alone. Default: _no_.

*motion* = none | pan
	_pan_ drifts and zooms slowly within the picture's own frame, by up to
	14%. It closes in on the *focus*; if that is _center_, the file's name
	decides which way. Default: _none_.

*focus* = center | auto | _across_ _down_
	What _cover_ and _pan_ keep in view: the middle, the subject, or a point
	such as _50% 25%_, from the picture's top left. _auto_ goes by detail, skin
	tones and strong colour. Where _cover_ would cut more than half of a
	picture away, _auto_ shows all of it with a blurred *fill*. A video is
	always cropped about its middle. Default: _center_.

*color* = _colour_
	A source of one flat colour.

## Folders and globs

A folder includes its subfolders, and links are followed. Only files with the
extension of one of the formats play, in either case. *vitrine check* and
*vitrine status* name the first 20 others, such as a _.pptx_, with the remedy.

Names that start with a dot are passed over, as are the folders in which Windows,
macOS, file servers and sync tools keep deleted files, snapshots and thumbnails.
So are subtitles and other sidecar files, a raw file beside its JPEG, and the clip
of a Live Photo.

A glob may have \*, ? and [...] in any part of the path, and ignores case. A
name that exists is never taken for a glob.

## Files that change

Pictures, folders, text files and fonts are followed without a reload, whether
they are rewritten, renamed into place, or reached through a link that is
swapped. This works on network mounts too. A change shows within about two
seconds; a folder with many thousands of files or subfolders takes longer.

A file is used only after it has stayed the same for a second (a text file that
is not empty, for a tenth of one), and a picture that ends early is refused.
Until then the previous picture stays. A file that keeps changing is used as it
goes, unless it only grows, as a copy does.

A text or picture that is replaced by an unreadable one keeps its last good
version, and *vitrine status* says so. A picture in a folder keeps it only until
it leaves the screen. So does a file that does not fit in the room for such
copies, which is a sixty-fourth of the machine's memory and at most 16 MiB.

A folder that is playing when the daemon stops goes on from the same place when
it starts, in either *order*.

A file that cannot be loaded is skipped, logged once and listed by *vitrine
status*. It is tried again when it changes, and after an I/O error also at
intervals that grow from 5 seconds to about 20 minutes. An empty or missing
folder is skipped until it has pictures, and so is a disk or mount that takes
more than 4 seconds to answer.

# TEXT

*text* = _text_
	Shows text; repeat the key for more lines. Beside another source it is
	that source's caption. Text is never markup: _<b>_, _&_ and _%s_ appear
	as typed. It may be in any script for which a font is installed, and may
	hold emoji.

	Text is wrapped, and shrunk until it fits its area. It shrinks by up to
	about a quarter if that keeps every line whole.

	What follows a tab is set at the right edge, for prices. A line may have
	up to four such columns. Several tabs in a row count as one.

*text-file* = _file_
	The same, from a file. While it is empty, a layer shows nothing at all, not
	even its *background* or *border*.

*encoding* = _name_
	How a *text-file* is encoded, as *iconv*(1) names it. What Excel and Notepad
	call ANSI is _windows-1252_ in western Europe and the Americas, and their
	Unicode is _utf-16_. In *[defaults]* it applies to layers too. Default:
	_utf-8_.

*font* = _family_ [_style_] | _file_
	Such as _Noto Serif_, _DejaVu Sans Bold Oblique_ or _fonts/brand.otf_;
	*fc-list*(1) lists the families. Characters that the font lacks come from
	other fonts. Default: _Noto Sans Bold_.

*size* = _length_
	The largest size of the type, up to 1000px. A percentage is of the
	shorter side of the screen, or of the enclosing zone. Default: _12%_; for
	a caption _6%_; for a texture, as large as fits.

*line-spacing* = _factor_
	How far apart lines lie, from _0.5_ to _4_ times the usual; _150%_ is _1.5_.
	Default: _100%_.

*letter-spacing* = _length_
	More room between letters, or less if it is negative. A percentage is of the size
	of the type. Default: _0_.

*leaders* = yes | no
	Whether dots lead to what follows a tab. Default: _yes_.

*text-color* = _colour_
	Default: _white_.

*align* = center | left | right
	Where lines lie across the area. Lines with a tab always start at the
	left. Default: _center_.

*vertical-align* = middle | top | bottom
	Where the text lies down the area. Default: _middle_; for a caption,
	_bottom_.

*backing* = none | shadow | outline | panel
	What makes the text read over a picture or an effect. Default: _none_ if
	the text stands out from its own *background*; _panel_ for a ticker in a
	layer, and for a caption unless that stands out beside a model or a QR code;
	otherwise _shadow_.

*backing-color* = _colour_
	Default: black, or white behind dark text. A panel is slightly clear.

*scroll* = _length_
	Makes a ticker that moves this far each second, up to 4000px; a
	percentage is of the width. The lines are joined with bullets. The text
	enters from the right edge, or from the left if it reads from right to
	left, and repeats. Default: no scrolling.

*qr* = _text_
	A source that shows a QR code of the value, black on white. It is as
	large as fits a layer; on a slide it leaves room for a caption, which shrinks
	to fit there.

## Clocks and countdowns

These fields are filled in, in *text* and in a *text-file*. Write _{{_ for a
brace that would otherwise start one. While the clock is not trusted, lines
with a field are left out.

[[ *Field*
:[ *Shows*
|  {time}
:  Hours and minutes, in the 12 or 24 hours of the *locale*
|  {date}
:  The weekday, day and month, in the *locale*
|  {time:%H:%M:%S}
:  Any format of *strftime*(3); so does {date:...}
|  {countdown:2030-01-01 00:00}
:  The time left, such as 6d 05:04:03; it stops at zero
|  {countdown:20:00}
:  The time left until that hour next comes

## Captions from files

In the caption of an *image*, these fields speak of the picture that is showing.
A line whose fields are all empty is left out, and so is a comma or a dash beside
an empty field.

[[ *Field*
:[ *Shows*
|  {file}
:  Its name, without the extension
|  {folder}
:  The name of the folder that it is in
|  {title}, {description}
:  What a photo manager or Windows saved in it, as XMP, IPTC or EXIF data
|  {place}
:  The place names saved in it, such as Paris, France; coordinates are not looked up
|  {taken}
:  The day on which it was taken, in the *locale*
|  {taken:%B %Y}
:  The same in any format of *strftime*(3)

## Limits of pictures and text

Whatever is past a limit is refused with a message that names it.

[[ *What*
:[ *Limit*
|  A picture
:  120 megapixels; BMP and PCX, as ImageMagick's policy allows
|  Memory for decoding
:  What all media share: half of the machine's, and at most 4 GiB
|  Time for decoding
:  60 seconds
|  A PDF file
:  1000 pages
|  A folder or glob
:  100,000 pictures, and as many subfolders; those more than 32 deep are passed over
|  A text or text file
:  65,536 bytes and 256 fields
|  A QR code
:  2330 bytes, and at least one pixel for each of its squares
