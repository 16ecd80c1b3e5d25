/* What a loader cannot do, whatever a file makes it try. */

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "assets/fixture.h"
#include "assets/loader.h"
#include "loaders/confine.h"

static bool reads(void)
{
	return open("kept", O_RDONLY) >= 0;
}

static bool overwrites(void)
{
	return open("kept", O_WRONLY) >= 0 || open("kept", O_RDWR) >= 0;
}

static bool creates(void)
{
	return open("new", O_RDONLY | O_CREAT, 0600) >= 0;
}

static bool rearranges(void)
{
	return truncate("kept", 0) == 0 || chmod("kept", 0) == 0 || mkdir("folder", 0700) == 0 ||
	       symlink("kept", "link") == 0 || rename("kept", "moved") == 0 || unlink("kept") == 0;
}

static bool gets_a_network_socket(void)
{
	return socket(AF_INET, SOCK_STREAM, 0) >= 0 || socket(AF_INET6, SOCK_DGRAM, 0) >= 0;
}

static bool gets_a_local_socket(void)
{
	return socket(AF_UNIX, SOCK_STREAM, 0) >= 0;
}

static bool signals_its_parent(void)
{
	return kill(getppid(), 0) == 0 || tgkill(getppid(), getppid(), 0) == 0;
}

static bool runs_a_program(void)
{
	return execl("/bin/true", "true", NULL) == 0;
}

static bool opens_a_device(void)
{
	return open("/dev/null", O_RDWR) >= 0;
}

/* In a child, which is confined unless `reach` is NULL. */
static bool succeeds(bool (*attempt)(void), const enum reach *reach)
{
	write_text("kept", "kept");
	pid_t child = fork();
	struct error error;
	if (child == 0)
		_exit(reach && !confine_access(*reach, -1, &error) ? 2 : !attempt());
	int status;
	require(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) < 2);
	return WEXITSTATUS(status) == 0;
}

static void need_filters(void)
{
	if (seccomp_api_get() < 2)
		skip();
}

static void a_confined_process_can_only_read(void **state UNUSED)
{
	need_filters();
	static const struct {
		bool (*attempt)(void);
		bool with_nothing, with_devices;
	} attempts[] = {
		{reads, true, true},
		{opens_a_device, false, true},
		{gets_a_local_socket, false, true},
		{gets_a_network_socket},
		{signals_its_parent},
		{runs_a_program},
		{rearranges},
	};
	for (size_t i = 0; i < LENGTH_OF(attempts); i++) {
		bool (*attempt)(void) = attempts[i].attempt;
		require_that(succeeds(attempt, &(enum reach){REACH_NOTHING}) == attempts[i].with_nothing &&
		                 succeeds(attempt, &(enum reach){REACH_DEVICES}) ==
		                     attempts[i].with_devices &&
		                 succeeds(attempt, NULL),
		             "attempt %zu", i);
	}
	require(!succeeds(overwrites, &(enum reach){REACH_NOTHING}) && succeeds(overwrites, NULL));
	require(!succeeds(creates, &(enum reach){REACH_NOTHING}) && succeeds(creates, NULL));
}

static void landlock_keeps_files_from_a_user_of_devices(void **state UNUSED)
{
	if (syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION) < 1)
		skip();
	require(!succeeds(overwrites, &(enum reach){REACH_DEVICES}));
	require(!succeeds(creates, &(enum reach){REACH_DEVICES}));
}

static void every_loader_confines_itself(void **state UNUSED)
{
	need_filters();
	static const char *const names[] = {"picture", "text", "model", "video"};
	write_text("junk", "junk");
	for (size_t i = 0; i < LENGTH_OF(names); i++) {
		struct loader loader = {0};
		struct reply_message reply;
		loader_call(&loader, &(struct load){names[i], "optional", .path = here("junk")}, &reply);
		if (!loader.pid && strstr(reply.error.message, "not installed"))
			continue;
		/* The tests may themselves run under a filter. */
		shell(text_of("filters() { sed -n 's/^Seccomp_filters://p' /proc/$1/status; }\n"
		              "[ $(filters %d) -gt $(filters $$) ]",
		              loader.pid));
		loader_stop(&loader);
	}
}

static int listen_on_loopback(int *port)
{
	int fd = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	struct sockaddr_in address = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
	socklen_t size = sizeof(address);
	require(bind(fd, (struct sockaddr *)&address, size) == 0 && listen(fd, 8) == 0 &&
	        getsockname(fd, (struct sockaddr *)&address, &size) == 0);
	*port = ntohs(address.sin_port);
	return fd;
}

static uint32_t red(int x UNUSED, int y UNUSED)
{
	return 0xffff0000;
}

static void no_file_pulls_in_an_address(void **state UNUSED)
{
	int port, server = listen_on_loopback(&port);
	const char *url = text_of("http://127.0.0.1:%d/red.png", port);
	write_picture("red.png", (struct size){8, 8}, red);
	write_text("a.svg",
	           text_of("<svg xmlns='http://www.w3.org/2000/svg' width='8' height='8'>"
	                   "<style>@import url(%s);</style><rect width='8' height='8' fill='blue'/>"
	                   "<image href='%s' width='8' height='8'/>"
	                   "<image href='file://%s' width='8' height='8'/></svg>",
	                   url, url, here("red.png")));
	struct surface shown = picture_of((struct size){8, 8}, 0, "image = a.svg");
	assert_int_equal(pixel_at(&shown, 4, 4), 0xff0000ff);
	surface_finish(&shown);

	write_text("a.obj", text_of("mtllib %s\nmtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
	                            "vt 0 0\nf 1/1 2/1 3/1\n",
	                            url));
	write_text("a.mtl", text_of("newmtl a\nmap_Kd %s\n", url));
	write_text("a.gltf",
	           text_of("{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}],"
	                   "\"nodes\": [{\"mesh\": 0}], \"scene\": 0,"
	                   "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"
	                   "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126,"
	                   "\"count\": 3, \"type\": \"VEC3\"}],"
	                   "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}],"
	                   "\"buffers\": [{\"uri\": \"%s.bin\", \"byteLength\": 36}]}",
	                   url));
	write_text("magick.bmp", text_of("push graphic-context\nimage over 0,0 0,0 '%s'\n", url));
	static const struct {
		const char *slide;
		bool plays;
	} slides[] = {{"model = a.obj", true}, {"model = a.gltf"}, {"image = magick.bmp"}};
	for (size_t i = 0; i < LENGTH_OF(slides); i++) {
		struct stage stage;
		struct error error;
		assert_int_equal(stage_init(&stage, slides[i].slide, (struct size){8, 8}, 1, &error),
		                 slides[i].plays);
		stage_finish(&stage);
	}
	require(accept(server, NULL, NULL) < 0 && errno == EAGAIN);
	close(server);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(a_confined_process_can_only_read),
		CASE(landlock_keeps_files_from_a_user_of_devices),
		CASE(every_loader_confines_itself),
		CASE(no_file_pulls_in_an_address),
	};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
