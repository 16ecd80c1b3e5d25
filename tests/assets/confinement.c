/* What a loader cannot do, whatever a file makes it try. */

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <pty.h>
#include <sched.h>
#include <seccomp.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>

#include "assets/fixture.h"
#include "assets/loader.h"
#include "loaders/confine.h"

/* What the test sets up for the attempts to aim at. */
static char shared_link[64];
static int terminal;

static bool reads(void)
{
	return open("kept", O_RDONLY) >= 0;
}

static bool overwrites(void)
{
	return open("kept", O_WRONLY) >= 0 || open("kept", O_RDWR) >= 0 ||
	       open("kept", O_RDONLY | O_TRUNC) >= 0;
}

/* By names that begin as a device's do. */
static bool overwrites_by_a_detour(void)
{
	return open(text_of("/dev/shm/../..%s", here("kept")), O_WRONLY) >= 0 ||
	       open(text_of("/dev/fd/%d", open("kept", O_RDONLY)), O_WRONLY) >= 0 ||
	       open(shared_link, O_WRONLY) >= 0;
}

static bool creates(void)
{
	return open("new", O_RDONLY | O_CREAT, 0600) >= 0 || creat("new", 0600) >= 0;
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

static struct sockaddr_un address_of(const char *name)
{
	struct sockaddr_un address = {AF_UNIX};
	snprintf(address.sun_path, sizeof(address.sun_path), "%s", name);
	return address;
}

static int bind_local(const char *name, int type)
{
	struct sockaddr_un address = address_of(name);
	int fd = socket(AF_UNIX, type | SOCK_CLOEXEC, 0);
	require(bind(fd, (struct sockaddr *)&address, sizeof(address)) == 0);
	require(type == SOCK_DGRAM || listen(fd, 16) == 0);
	return fd;
}

static bool talks_to(const char *name, int type)
{
	struct sockaddr_un address = address_of(name);
	int fd = socket(AF_UNIX, type, 0);
	return connect(fd, (struct sockaddr *)&address, sizeof(address)) == 0 && write(fd, "a", 1) == 1;
}

static bool reaches_a_control_socket(void)
{
	return talks_to(here("control"), SOCK_STREAM) || talks_to("control", SOCK_STREAM);
}

static bool reaches_a_sound_server(void)
{
	return talks_to(here("pipewire-0"), SOCK_STREAM);
}

static bool sends_a_datagram(void)
{
	struct sockaddr_un address = address_of("notify");
	struct msghdr message = {&address, sizeof(address), &(struct iovec){"a", 1}, 1};
	int pair[2];
	return sendmsg(socket(AF_UNIX, SOCK_DGRAM, 0), &message, 0) == 1 ||
	       (socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) == 0 && sendmsg(pair[0], &message, 0) == 1);
}

static bool forks(void)
{
	pid_t child = fork();
	if (child == 0)
		_exit(0);
	return child > 0;
}

static bool spawns(void)
{
	return posix_spawn(&(pid_t){0}, "/bin/true", NULL, NULL, (char *[]){"true", NULL}, environ) ==
	       0;
}

static bool sets_limits(void)
{
	struct rlimit limit;
	return getrlimit(RLIMIT_CORE, &limit) == 0 &&
	       (prlimit(getppid(), RLIMIT_CORE, &limit, NULL) == 0 ||
	        setrlimit(RLIMIT_CORE, &limit) == 0);
}

static bool reads_its_limits(void)
{
	return getrlimit(RLIMIT_STACK, &(struct rlimit){0}) == 0;
}

static bool schedules_its_parent(void)
{
	cpu_set_t cpus;
	return setpriority(PRIO_PROCESS, (id_t)getppid(), getpriority(PRIO_PROCESS, 0)) == 0 ||
	       (sched_getaffinity(0, sizeof(cpus), &cpus) == 0 &&
	        sched_setaffinity(getppid(), sizeof(cpus), &cpus) == 0);
}

static bool has_the_kernel_signal(void)
{
	int fd = open("kept", O_RDONLY);
	return fcntl(fd, F_SETOWN, getppid()) == 0 ||
	       fcntl(fd, F_SETOWN_EX, &(struct f_owner_ex){F_OWNER_PID, getppid()}) == 0 ||
	       fcntl(fd, F_SETFL, O_ASYNC) == 0 || fcntl(fd, F_SETLEASE, F_RDLCK) == 0;
}

static bool controls_a_terminal(void)
{
	return ioctl(terminal, TIOCSWINSZ, &(struct winsize){24, 80}) == 0 ||
	       ioctl(terminal, FIOASYNC, &(int){0}) == 0;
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

static void *open_a_device(void *opened)
{
	int fd = open("/dev/null", O_WRONLY | O_NONBLOCK);
	*(bool *)opened = write(fd, "a", 1) == 1 && fcntl(fd, F_GETFL) & O_NONBLOCK;
	return NULL;
}

static bool opens_a_device_on_a_thread(void)
{
	pthread_t thread;
	bool opened = false;
	return pthread_create(&thread, NULL, open_a_device, &opened) == 0 &&
	       pthread_join(thread, NULL) == 0 && opened;
}

/* In a child, which is confined unless `reach` is NULL. */
static bool succeeds(bool (*attempt)(void), const enum reach *reach)
{
	write_text("kept", "kept");
	pid_t child = fork();
	struct error error;
	if (child == 0)
		_exit(reach && !confine_access(*reach, &error) ? 2 : !attempt());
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
	setenv("XDG_RUNTIME_DIR", getcwd((char[PATH_MAX]){""}, PATH_MAX), true);
	int fds[] = {bind_local("control", SOCK_STREAM), bind_local("pipewire-0", SOCK_STREAM),
	             bind_local("notify", SOCK_DGRAM), -1, -1};
	snprintf(shared_link, sizeof(shared_link), "/dev/shm/vitrine-test-%d", getpid());
	require(symlink(here("kept"), shared_link) == 0 &&
	        openpty(&fds[3], &fds[4], NULL, NULL, NULL) == 0);
	terminal = fds[4];
	static const struct {
		bool (*attempt)(void);
		bool with_nothing, with_devices;
	} attempts[] = {
		{reads, true, true},
		{reads_its_limits, true, true},
		{opens_a_device, false, true},
		{opens_a_device_on_a_thread, false, true},
		{reaches_a_sound_server, false, true},
		{reaches_a_control_socket},
		{sends_a_datagram},
		{gets_a_network_socket},
		{signals_its_parent},
		{has_the_kernel_signal},
		{schedules_its_parent},
		{sets_limits},
		{controls_a_terminal},
		{forks},
		{spawns},
		{runs_a_program},
		{overwrites},
		{overwrites_by_a_detour},
		{creates},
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
	unlink(shared_link);
	for (size_t i = 0; i < LENGTH_OF(fds); i++)
		close(fds[i]);
}

/* Runs `check` in a child, whose own children find a kernel without seccomp. */
static bool holds_without_seccomp(bool (*check)(void))
{
	pid_t child = fork();
	if (child == 0) {
		scmp_filter_ctx rules = seccomp_init(SCMP_ACT_ALLOW);
		seccomp_rule_add(rules, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(seccomp), 0);
		_exit(seccomp_load(rules) != 0 || !check());
	}
	int status;
	return waitpid(child, &status, 0) == child && status == 0;
}

static bool loader_blames_seccomp(void)
{
	struct loader loader = {0};
	struct reply_message reply;
	loader_call(&loader, &(struct load){"picture", .path = here("junk")}, &reply);
	return reply.outcome == OUTCOME_TROUBLE && strstr(reply.error.message, "seccomp");
}

static void without_seccomp_a_loader_reads_nothing_unless_told_to(void **state UNUSED)
{
	need_filters();
	write_text("junk", "junk");
	require(holds_without_seccomp(loader_blames_seccomp));
	setenv("VITRINE_UNCONFINED", "1", true);
	bool blames = holds_without_seccomp(loader_blames_seccomp);
	unsetenv("VITRINE_UNCONFINED");
	require(!blames);
}

static void *call_video_loader(void *loader)
{
	struct reply_message reply;
	loader_call(loader, &(struct load){"video", "optional", .path = here("junk")}, &reply);
	return NULL;
}

/* Leaves a loader that outlived the thread that started it, and that cannot act by itself. */
static _Noreturn void abandon_a_loader(void)
{
	struct loader loader = {0};
	pthread_t thread;
	pthread_create(&thread, NULL, call_video_loader, &loader);
	pthread_join(thread, NULL);
	pid_t pid = loader.pid;
	if (!pid)
		_exit(2);
	call_video_loader(&loader);
	/*
	 * An orphaned group with a stopped member would be sent SIGHUP; the test's adoption prevents
	 * that.
	 */
	_exit(loader.pid != pid || kill(pid, SIGSTOP) != 0);
}

static void no_loader_outlives_its_program(void **state UNUSED)
{
	need_filters();
	write_text("junk", "junk");
	require(prctl(PR_SET_CHILD_SUBREAPER, 1) == 0);
	pid_t program = fork();
	if (program == 0)
		abandon_a_loader();
	int status;
	require(waitpid(program, &status, 0) == program && WIFEXITED(status));
	if (WEXITSTATUS(status) == 2)
		skip();
	assert_int_equal(WEXITSTATUS(status), 0);
	/* The loader, and its broker. */
	for (int i = 0; i < 2; i++)
		require(wait(&status) > 0 && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
	require(wait(&status) < 0 && prctl(PR_SET_CHILD_SUBREAPER, 0) == 0);
}

static void every_loader_confines_itself(void **state UNUSED)
{
	need_filters();
	static const char *const names[] = {"picture", "text", "model", "data", "video"};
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
		CASE(no_loader_outlives_its_program),
		CASE(a_confined_process_can_only_read),
		CASE(without_seccomp_a_loader_reads_nothing_unless_told_to),
		CASE(every_loader_confines_itself),
		CASE(no_file_pulls_in_an_address),
	};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
