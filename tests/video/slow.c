/* The reader on a machine so slow that each call has time for only one frame. */

#include <fcntl.h>

#include "loaders/video/codec.h"
#include "loaders/video/reader.h"
#include "video/clips.h"

#define FRAME_NS (NS_PER_S / 25)

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's name */
int64_t __wrap_monotonic_ns(void);
int64_t __wrap_monotonic_ns(void)
{
	static int64_t now_ns;
	return now_ns += NS_PER_S;
}
/* NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming) */

/* Catching up that ends before its goal leaves gaps in the frames that lie ahead. */
static void an_unfinished_catch_up_loses_no_frame(void **state UNUSED)
{
	write_numbered(40, "25", "-g 40 -sc_threshold 0 -bf 3 -b_strategy 0 clip.mp4");
	int fd = open("clip.mp4", O_RDONLY | O_CLOEXEC);
	struct reader reader;
	struct error error;
	require_ok(reader_open(&reader, fd, &error) && reader_probe(&reader, &error), error);
	reader_set_codec(&reader, codec_open(reader.demuxer.stream, 2, &error), false);
	require_ok(reader.codec && reader_go_to(&reader, 0, false, &error), error);
	for (int call = 0; call < 3; call++)
		require_ok(reader_go_to(&reader, 39 * FRAME_NS, true, &error), error);
	require(reader.until_ns < 30 * FRAME_NS);

	for (int64_t time_ns = reader.from_ns; time_ns < 40 * FRAME_NS; time_ns += FRAME_NS) {
		do
			require_ok(reader_go_to(&reader, time_ns, false, &error), error);
		while (reader.until_ns <= time_ns);
		assert_int_equal(reader.from_ns, time_ns);
		assert_int_equal(reader.until_ns, time_ns + FRAME_NS);
	}
	reader_close(&reader);
	close(fd);
}

int main(void)
{
	const struct CMUnitTest tests[] = {CASE(an_unfinished_catch_up_loses_no_frame)};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
