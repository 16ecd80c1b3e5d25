#include "player/player_fixture.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "assets/collection.h"
#include "assets/loader_pool.h"
#include "base/local_time.h"
#include "player/build.h"

/* The linker sends the player's calls here, so that tests see its scenes and its builds. */
struct scene *__wrap_scene_create(const struct source *source, const struct scene_setup *setup,
                                  struct error *error);
void __wrap_scene_destroy(struct scene *scene);
struct build *__real_build_start(struct builder *builder, const struct build_order *order);
struct build *__wrap_build_start(struct builder *builder, const struct build_order *order);
void __real_build_release(struct build *build);
void __wrap_build_release(struct build *build);
__typeof__(collection_listing) __real_collection_listing, __wrap_collection_listing;
__typeof__(loader_pool_call) __wrap_loader_pool_call;

struct dummy {
	struct scene scene;
	char file[64];
};

static atomic_bool builds_held, slow_files_held, flaky_fails;
static atomic_int probes;
static struct {
	struct build *build;
	bool is_slow;
} builds[4096];
static size_t build_count;
static uint64_t builds_started;

static struct {
	const char *name;
	int64_t length_ns;
} clips[8];

void hold_builds(bool held)
{
	builds_held = held;
}

void hold_slow_files(bool held)
{
	slow_files_held = held;
}

static bool is_held_file(const struct media_item *item)
{
	return slow_files_held && item && strncmp(basename(item->path), "slow", 4) == 0;
}

void fail_next_flaky_build(void)
{
	flaky_fails = true;
}

int probe_count(void)
{
	return probes;
}

static int64_t length_of(const char *file)
{
	for (size_t i = 0; clips[i].name; i++) {
		if (strcmp(clips[i].name, file) == 0)
			return clips[i].length_ns;
	}
	return 0;
}

/* Only probes get this far. */
bool __wrap_loader_pool_call(UNUSED const char *root, UNUSED const struct cancel *cancel,
                             struct load *load, struct reply_message *reply)
{
	probes++;
	*reply = (struct reply_message){.outcome = OUTCOME_DONE};
	if (load->info_size == sizeof(int64_t))
		*(int64_t *)load->info = length_of(basename(load->path));
	else
		*(int32_t *)load->info = 3;
	return true;
}

void pretend_clip(const char *name, int64_t length_ns)
{
	size_t i = 0;
	while (clips[i].name && strcmp(clips[i].name, name) != 0)
		require(++i < LENGTH_OF(clips) - 1);
	clips[i].name = name;
	clips[i].length_ns = length_ns;
}

struct scene *__wrap_scene_create(const struct source *source, const struct scene_setup *setup,
                                  struct error *error)
{
	while (builds_held || is_held_file(setup->item))
		usleep(1000);
	const char *file = setup->item ? basename(setup->item->path) : "";
	if (strncmp(file, "bad", 3) == 0 ||
	    (strcmp(file, "flaky.png") == 0 && atomic_exchange(&flaky_fails, false))) {
		error_set(error, "%s is broken", file);
		return NULL;
	}
	struct dummy *dummy = allocate(1, sizeof(*dummy), error);
	if (!dummy)
		return NULL;
	dummy->scene = (struct scene){
		.class = source->class, .config = source->config, .serial = (uintptr_t)dummy};
	snprintf(dummy->file, sizeof(dummy->file), "%.*s", (int)strcspn(file, "."), file);
	dummy->scene.length_ns = length_of(file);
	return &dummy->scene;
}

void __wrap_scene_destroy(struct scene *scene)
{
	free(scene);
}

struct build *__wrap_build_start(struct builder *builder, const struct build_order *order)
{
	require(build_count < LENGTH_OF(builds));
	builds_started++;
	builds[build_count].is_slow = is_held_file(order->item);
	return builds[build_count++].build = __real_build_start(builder, order);
}

void __wrap_build_release(struct build *build)
{
	for (size_t i = 0; i < build_count; i++) {
		if (builds[i].build == build)
			builds[i] = builds[--build_count];
	}
	__real_build_release(build);
}

/* So that the time on the fixture's clock does not depend on how fast a folder is read. */
const struct listing *__wrap_collection_listing(struct collection *collection)
{
	collection_wait(collection);
	return __real_collection_listing(collection);
}

void write_pictures(const char *names)
{
	char *rest = text_of("%s", names);
	for (char *name; (name = strsep(&rest, " "));) {
		const char *slash = strchr(name, '/');
		if (slash)
			mkdir(text_of("%.*s", (int)(slash - name), name), 0755);
		write_text(name, "a picture");
		/* Old enough to have settled. */
		require(utimensat(AT_FDCWD, name, (struct timespec[]){{1000}, {1000}}, 0) == 0);
	}
}

void fixture_reload(struct player_fixture *fixture, const char *ini)
{
	struct error error;
	struct show *show = show_parse(ini, strlen(ini), "show.ini", here(""), NULL, &error);
	require_that(show, "%s\n%s", error.message, ini);
	player_set_show(fixture->player, show, show->displays[0], (struct size){160, 90});
	show_unref(fixture->previous);
	fixture->previous = fixture->show;
	fixture->show = show;
}

void fixture_set_date(struct player_fixture *fixture, const char *date)
{
	struct tm local;
	require(local_time_parse(date, &local));
	fixture->wall_offset_ns = local_time_to_wall_ns(local) - fixture->now_ns;
}

struct player_fixture *fixture_open(enum play_mode kind, const char *date, const char *ini)
{
	struct error error;
	struct player_fixture *fixture = allocate(1, sizeof(*fixture), &error);
	require_ok(fixture, error);
	fixture->player =
		player_create(&(struct player_options){case_index(), kind == PLAY_OFFLINE}, &error);
	require_ok(fixture->player, error);
	fixture_reload(fixture, ini);
	fixture_set_date(fixture, date);
	return fixture;
}

void fixture_close(struct player_fixture *fixture)
{
	player_destroy(fixture->player);
	show_unref(fixture->show);
	show_unref(fixture->previous);
	free(fixture);
}

struct player_status fixture_status(struct player_fixture *fixture)
{
	struct player_status status;
	player_get_status(fixture->player, &status);
	return status;
}

static const char *name_in(const struct show *show, const void *config)
{
	for (size_t i = 0; show && i < show->slides.count; i++) {
		const struct slide *slide = show->slides.items[i];
		if (slide->source.config == config)
			return slide->heading.name;
		if (slide->caption.config == config)
			return "caption";
	}
	for (size_t i = 0; show && i < show->layers.count; i++) {
		if (show->layers.items[i]->content.source.config == config)
			return show->layers.items[i]->heading.name;
	}
	return show && show->blank.source.config == config ? "blank" : NULL;
}

static const char *describe_scene(const struct player_fixture *fixture, const struct node *node)
{
	const struct dummy *dummy = (const struct dummy *)node->scene;
	const char *name = name_in(fixture->show, dummy->scene.config);
	if (!name)
		return text_of("old %s", name_in(fixture->previous, dummy->scene.config));
	if (strcmp(name, "blank") == 0)
		return name;
	return text_of("%s%s%s@%.13g", name, *dummy->file ? ":" : "", dummy->file,
	               floor((double)node->time_ns / NS_PER_MS) / 1000);
}

static const char *describe(const struct player_fixture *fixture, const struct node *node,
                            bool nested)
{
	if (node->kind == NODE_SCENE)
		return describe_scene(fixture, node);
	bool is_stack = node->kind == NODE_STACK;
	const char *text = "";
	for (const struct node *child = node + 1; child <= node + node->descendants;
	     child += child->descendants + 1) {
		const char *part = describe(fixture, child, true);
		text = !*text   ? part
		       : !*part ? text
		                : text_of("%s %c %s", text, is_stack ? '+' : '>', part);
	}
	if (!is_stack)
		text = text_of("%s %ld%%", text, lroundf(100 * node->progress));
	return nested && strchr(text, ' ') ? text_of("(%s)", text) : text;
}

static void ask(struct player_fixture *fixture, int64_t now_ns)
{
	fixture->now_ns = now_ns;
	struct player_clock clock = {now_ns, now_ns + fixture->wall_offset_ns, !fixture->untrusted};
	fixture->report = player_frame(fixture->player, &clock, &fixture->frame);
}

static const char *describe_frame(struct player_fixture *fixture)
{
	struct player_status status = fixture_status(fixture);
	return !fixture->report.screen_on         ? "off"
	       : !fixture->report.has_frame       ? "none"
	       : status.message                   ? "message"
	       : status.standby && !*status.slide ? "standby"
	                                          : describe(fixture, fixture->frame.nodes, false);
}

static bool builds_have_ended(void)
{
	for (size_t i = 0; i < build_count; i++) {
		if (!build_has_ended(builds[i].build) && !(builds[i].is_slow && slow_files_held))
			return false;
	}
	return true;
}

static void settle(struct player_fixture *fixture, int64_t now_ns)
{
	uint64_t started;
	do {
		for (int64_t start_ns = monotonic_ns(); !builds_have_ended(); usleep(20))
			require(monotonic_ns() - start_ns < 60 * NS_PER_S);
		started = builds_started;
		ask(fixture, now_ns);
	} while (started != builds_started);
}

static int64_t nanoseconds(double seconds)
{
	return llround(seconds * 1000) * NS_PER_MS;
}

const char *fixture_glance(struct player_fixture *fixture, double seconds)
{
	ask(fixture, nanoseconds(seconds));
	return describe_frame(fixture);
}

const char *fixture_at(struct player_fixture *fixture, double seconds)
{
	settle(fixture, nanoseconds(seconds));
	return describe_frame(fixture);
}

const char *fixture_run(struct player_fixture *fixture, double seconds)
{
	const int64_t frame_ns = 50 * NS_PER_MS, until_ns = nanoseconds(seconds);
	for (int64_t now_ns = fixture->now_ns; now_ns < until_ns;
	     now_ns = max_int64(fixture->report.next_ns, now_ns + frame_ns))
		settle(fixture, now_ns);
	return fixture_at(fixture, seconds);
}

void fixture_await(struct player_fixture *fixture, double seconds, const char *expected)
{
	eventually(strcmp(fixture_at(fixture, seconds), expected) == 0);
}
