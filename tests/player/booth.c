#include "player/booth.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/local_time.h"
#include "player/builder.h"

/* The linker sends the player's calls here, so that tests see its scenes and its builds. */
struct scene *__wrap_scene_create(const struct source *source, const struct scene_setup *setup,
                                  struct error *error);
void __wrap_scene_destroy(struct scene *scene);
struct build *__real_build_start(struct builder *builder, const struct build_order *order);
struct build *__wrap_build_start(struct builder *builder, const struct build_order *order);
void __real_build_release(struct build *build);
void __wrap_build_release(struct build *build);
const struct listing *__real_catalog_listing(struct catalog *catalog, bool wait);
const struct listing *__wrap_catalog_listing(struct catalog *catalog, bool wait);

struct dummy {
	struct scene scene;
	char file[64];
};

static atomic_bool builds_held;
static struct build *builds[4096];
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
	while (builds_held)
		usleep(1000);
	const char *file = setup->item ? basename(setup->item->path) : "";
	if (strncmp(file, "bad", 3) == 0) {
		error_set(error, "%s is broken", file);
		return NULL;
	}
	struct dummy *dummy = allocate(1, sizeof(*dummy), error);
	if (!dummy)
		return NULL;
	dummy->scene = (struct scene){.class = source->class, .config = source->config};
	snprintf(dummy->file, sizeof(dummy->file), "%.*s", (int)strcspn(file, "."), file);
	for (size_t i = 0; *file && clips[i].name; i++) {
		if (strcmp(clips[i].name, file) == 0)
			dummy->scene.length_ns = clips[i].length_ns;
	}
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
	return builds[build_count++] = __real_build_start(builder, order);
}

void __wrap_build_release(struct build *build)
{
	for (size_t i = 0; i < build_count; i++) {
		if (builds[i] == build)
			builds[i] = builds[--build_count];
	}
	__real_build_release(build);
}

/* So that the time on the booth's clock does not depend on how fast a folder is read. */
const struct listing *__wrap_catalog_listing(struct catalog *catalog, UNUSED bool wait)
{
	return __real_catalog_listing(catalog, true);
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

void booth_reload(struct booth *booth, const char *ini)
{
	struct error error;
	struct show *show = show_parse(ini, strlen(ini), "show.ini", here(""), NULL, &error);
	require_that(show, "%s\n%s", error.message, ini);
	player_set_show(booth->player, show, show->displays[0], (struct size){160, 90});
	show_unref(booth->previous);
	booth->previous = booth->show;
	booth->show = show;
}

void booth_set_date(struct booth *booth, const char *date)
{
	struct tm local;
	require(local_time_parse(date, &local));
	booth->wall_offset_ns = local_time_to_wall_ns(local) - booth->now_ns;
}

struct booth *booth_open(enum booth_kind kind, const char *date, const char *ini)
{
	struct error error;
	struct booth *booth = allocate(1, sizeof(*booth), &error);
	require_ok(booth, error);
	booth->player =
		player_create(&(struct player_options){case_assets(), kind == BOOTH_OFFLINE}, &error);
	require_ok(booth->player, error);
	booth_reload(booth, ini);
	booth_set_date(booth, date);
	return booth;
}

void booth_close(struct booth *booth)
{
	player_destroy(booth->player);
	show_unref(booth->show);
	show_unref(booth->previous);
	free(booth);
}

struct player_status booth_status(struct booth *booth)
{
	struct player_status status;
	player_get_status(booth->player, &status);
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

static const char *describe_scene(const struct booth *booth, const struct node *node)
{
	const struct dummy *dummy = (const struct dummy *)node->scene;
	const char *name = name_in(booth->show, dummy->scene.config);
	if (!name)
		return text_of("old %s", name_in(booth->previous, dummy->scene.config));
	if (strcmp(name, "blank") == 0)
		return name;
	return text_of("%s%s%s@%.13g", name, *dummy->file ? ":" : "", dummy->file,
	               floor((double)node->time_ns / NS_PER_MS) / 1000);
}

static const char *describe(const struct booth *booth, const struct node *node, bool nested)
{
	if (node->kind == NODE_SCENE)
		return describe_scene(booth, node);
	bool is_stack = node->kind == NODE_STACK;
	const char *text = "";
	for (const struct node *child = node + 1; child <= node + node->descendants;
	     child += child->descendants + 1) {
		const char *part = describe(booth, child, true);
		text = !*text   ? part
		       : !*part ? text
		                : text_of("%s %c %s", text, is_stack ? '+' : '>', part);
	}
	if (!is_stack)
		text = text_of("%s %ld%%", text, lroundf(100 * node->progress));
	return nested && strchr(text, ' ') ? text_of("(%s)", text) : text;
}

static void ask(struct booth *booth, int64_t now_ns)
{
	booth->now_ns = now_ns;
	struct player_clock clock = {now_ns, now_ns + booth->wall_offset_ns, !booth->untrusted};
	booth->report = player_frame(booth->player, &clock, &booth->frame);
}

static const char *describe_frame(struct booth *booth)
{
	struct player_status status = booth_status(booth);
	return !booth->report.screen_on   ? "off"
	       : !booth->report.has_frame ? "none"
	       : status.message           ? "message"
	       : status.fallback          ? "built-in"
	                                  : describe(booth, booth->frame.nodes, false);
}

static bool builds_have_ended(void)
{
	for (size_t i = 0; i < build_count; i++) {
		if (!build_has_ended(builds[i]))
			return false;
	}
	return true;
}

static void settle(struct booth *booth, int64_t now_ns)
{
	uint64_t started;
	do {
		for (int64_t start_ns = monotonic_ns(); !builds_have_ended(); usleep(20))
			require(monotonic_ns() - start_ns < 60 * NS_PER_S);
		started = builds_started;
		ask(booth, now_ns);
	} while (started != builds_started);
}

static int64_t nanoseconds(double seconds)
{
	return llround(seconds * 1000) * NS_PER_MS;
}

const char *booth_glance(struct booth *booth, double seconds)
{
	ask(booth, nanoseconds(seconds));
	return describe_frame(booth);
}

const char *booth_at(struct booth *booth, double seconds)
{
	settle(booth, nanoseconds(seconds));
	return describe_frame(booth);
}

const char *booth_run(struct booth *booth, double seconds)
{
	const int64_t frame_ns = 50 * NS_PER_MS, until_ns = nanoseconds(seconds);
	for (int64_t now_ns = booth->now_ns; now_ns < until_ns;
	     now_ns = max_int64(booth->report.next_ns, now_ns + frame_ns))
		settle(booth, now_ns);
	return booth_at(booth, seconds);
}
