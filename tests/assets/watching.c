#include <stdatomic.h>
#include <string.h>

#include "assets/collection.h"
#include "assets/fixture.h"
#include "assets/settling.h"
#include "assets/text.h"

/* While this is set, a look at anything under a folder named `remote` hangs. */
static atomic_bool stalled;

struct stamp __real_stamp_of(const char *path);
struct stamp __wrap_stamp_of(const char *path);

struct stamp __wrap_stamp_of(const char *path)
{
	while (stalled && strstr(path, "/remote"))
		usleep(2000);
	return __real_stamp_of(path);
}

static struct asset_deps *require_text(const char *name, const char *expected)
{
	struct error error;
	struct asset_deps *deps = new_deps(NULL);
	char *text = text_load_file(deps, here(name), "utf-8", &error);
	require_ok(text, error);
	assert_string_equal(text, expected);
	free(text);
	return deps;
}

static struct asset_deps *require_failure(const char *name, const char *cause)
{
	struct error error;
	struct asset_deps *deps = new_deps(NULL);
	char *text = text_load_file(deps, here(name), "utf-8", &error);
	bool loaded = text != NULL;
	free(text);
	require(!loaded && asset_deps_blames_file(deps));
	require_mention(error.message, cause);
	return deps;
}

static void every_way_of_replacing_a_file_is_seen(void **state UNUSED)
{
	static const char *const steps[][2] = {
		{"echo two >a/f", "two"},
		{"echo three >a/new && mv a/new a/f", "three"},
		{"mkdir b && echo four >b/f && ln -s b new && mv -T new link", "four"},
	};
	follow_files();
	shell("mkdir a && echo one >a/f && ln -s a link && echo same >other");
	struct asset_deps *bystander = require_text("other", "same");
	struct asset_deps *deps = require_text("link/f", "one");
	for (size_t i = 0; i < LENGTH_OF(steps); i++) {
		require(!asset_deps_is_stale(deps));
		shell(steps[i][0]);
		eventually(asset_deps_is_stale(deps));
		deps = require_text("link/f", steps[i][1]);
	}
	assert_int_equal(wake_count(), LENGTH_OF(steps));
	require(!asset_deps_is_stale(bystander));
}

static void a_failed_file_is_retried_when_it_changes(void **state UNUSED)
{
	follow_files();
	struct asset_deps *deps = require_failure("f", "no such file");
	write_text("f", "caf\xe9");
	eventually(asset_deps_is_stale(deps));
	require_failure("f", "not UTF-8");
	deps = require_failure("f", "not UTF-8");
	assert_int_equal(skipped_count(), 1);
	write_text("f", "\xef\xbb\xbf"
	                "caf\xc3\xa9\r\ntea\r\n\r\n");
	eventually(asset_deps_is_stale(deps));
	require_text("f", "caf\xc3\xa9\ntea");
	assert_int_equal(skipped_count(), 0);
}

static struct collection *open_collection(const char *name, const char *root)
{
	struct error error;
	struct collection *collection =
		collection_open(case_index(), &(struct collection_request){here(name), root}, &error);
	require_ok(collection, error);
	return collection;
}

/* The items, and then any problem, without the case's folder. */
static const char *contents_of(struct collection *collection)
{
	collection_wait(collection);
	const struct listing *listing = collection_listing(collection);
	require(listing);
	size_t prefix = strlen(here(""));
	const char *text = "";
	for (size_t i = 0; i < listing->count; i++) {
		const struct media_item *item = &listing->items[i];
		assert_int_equal(listing_index_after(listing, item), i + 1);
		text = text_of("%s%s%s|", text, item->path + prefix,
		               item->page ? text_of("#%d", item->page) : "");
	}
	text = text_of("%s%s", text, listing->problem ? listing->problem + prefix : "");
	listing_unref(listing);
	return text;
}

static void require_listing(const char *name, const char *root, const char *expected)
{
	struct collection *collection = open_collection(name, root);
	const char *contents = contents_of(collection);
	collection_close(collection);
	assert_string_equal(contents, expected);
}

static void folders_are_listed_in_natural_order(void **state UNUSED)
{
	shell(
		"mkdir -p p/sub p/.cache p/@eaDir && cd p && ln -s .. sub/loop && ln -s nowhere dead.jpg && "
		"mkfifo pipe.jpg && touch 10.jpg 2.JPG 002b.png 'a 2.jpg' a.jpg B.webp \xc3\xa9.gif "
		"99999999999999999999999.png sub/1.png .hidden.jpg ._2.JPG Thumbs.db notes.txt 3.jpg.part "
		".cache/1.jpg @eaDir/1.jpg");
	write_pdf("p/menu.pdf", 2);
	require_listing("p/", NULL,
	                "p/2.JPG|p/002b.png|p/10.jpg|p/99999999999999999999999.png|p/a.jpg|p/a 2.jpg|"
	                "p/B.webp|p/menu.pdf|p/menu.pdf#1|p/sub/1.png|p/\xc3\xa9.gif|");
}

static void globs_files_and_problems(void **state UNUSED)
{
	shell("mkdir -p 'p [1]/a' 'p [1]/b' empty stick && touch 'p [1]/a/1.JPG' 'p [1]/a/2.png' "
	      "'p [1]/b/3.jpg' snapshot stick/own.jpg && ln -s '../p [1]' stick/out");
	require_listing("p [1]/*/*.jpg", NULL, "p [1]/a/1.JPG|p [1]/b/3.jpg|");
	require_listing("snapshot", NULL, "snapshot|");
	require_listing("empty", NULL, "empty: holds no pictures");
	require_listing("absent/*.jpg", NULL, "absent/*.jpg: no such file or folder");
	require_listing(
		"stick", here("stick"),
		text_of("stick/own.jpg|stick: %s: lies outside %s", here("stick/out"), here("stick")));
	write_pdf("long.pdf", PICTURE_MAX_PAGES + 1);
	require_listing("long.pdf", NULL, "long.pdf: long.pdf has 1001 pages; the limit is 1000");
}

static void a_collection_follows_its_folder(void **state UNUSED)
{
	static const char *const steps[][2] = {
		{"mkdir -p a/sub b && touch a/1.jpg a/sub/2.jpg b/3.jpg && ln -s a p",
	     "p/1.jpg|p/sub/2.jpg|"},
		{"rm a/sub/2.jpg", "p/1.jpg|"},
		{"ln -s b new && mv -T new p", "p/3.jpg|"},
	};
	follow_files();
	struct collection *collection = open_collection("p", NULL);
	assert_string_equal(contents_of(collection), "p: no such file or folder");
	assert_int_equal(skipped_count(), 1);
	for (size_t i = 0; i < LENGTH_OF(steps); i++) {
		shell(steps[i][0]);
		eventually(strcmp(contents_of(collection), steps[i][1]) == 0);
	}
	assert_int_equal(skipped_count(), 0);
	collection_close(collection);
}

static void a_new_file_is_used_only_once_it_has_settled(void **state UNUSED)
{
	follow_files();
	int64_t start_ns = monotonic_ns();
	shell("mkdir p && convert -size 1x1 xc:red p/1.png");
	struct collection *collection = open_collection("p", NULL);
	assert_string_equal(contents_of(collection), "p/1.png|");
	require(monotonic_ns() - start_ns > SETTLE_NS * 9 / 10);
	collection_close(collection);

	start_ns = monotonic_ns();
	shell("touch -d 2001-01-01 p/1.png");
	struct picture picture;
	struct error error;
	require_ok(picture_load(&picture, new_deps(NULL),
	                        &(struct picture_request){here("p/1.png"), .box = {1, 1}}, &error),
	           error);
	require(monotonic_ns() - start_ns > SETTLE_NS * 9 / 10);
	picture_finish(&picture);
}

static void an_emptied_text_file_is_given_time_to_be_filled(void **state UNUSED)
{
	follow_files();
	write_text("f", "old");
	struct asset_deps *deps = require_text("f", "old");
	int64_t start_ns = monotonic_ns();
	write_text("f", "");
	eventually(asset_deps_is_stale(deps));
	require(monotonic_ns() - start_ns > SETTLE_NS * 9 / 10);
	require_text("f", "");
}

static void a_stalled_mount_holds_up_nothing_else(void **state UNUSED)
{
	follow_files();
	shell("mkdir remote && echo far >remote/f.json && touch remote/1.jpg && echo near >f");
	stalled = true;
	struct collection *collection = open_collection("remote", NULL);
	require(!collection_listing(collection));
	struct asset_deps *deps = require_failure("remote/f.json", "does not answer");
	struct asset_deps *neighbour = require_failure("remote/g", "does not answer");
	collection_wait(collection);
	require(!collection_listing(collection));
	require_text("f", "near");
	assert_int_equal(skipped_count(), 3);

	stalled = false;
	eventually(asset_deps_is_stale(deps) && asset_deps_is_stale(neighbour));
	require_text("remote/f.json", "far");
	eventually(skipped_count() == 0);
	assert_string_equal(contents_of(collection), "remote/1.jpg|");
	collection_close(collection);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(every_way_of_replacing_a_file_is_seen),
		CASE(a_failed_file_is_retried_when_it_changes),
		CASE(folders_are_listed_in_natural_order),
		CASE(globs_files_and_problems),
		CASE(a_collection_follows_its_folder),
		CASE(a_new_file_is_used_only_once_it_has_settled),
		CASE(an_emptied_text_file_is_given_time_to_be_filled),
		CASE(a_stalled_mount_holds_up_nothing_else),
	};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
