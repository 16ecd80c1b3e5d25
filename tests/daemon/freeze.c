/* freeze THREAD_ID: stops one thread of another process, until this one is killed. */

#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	if (argc != 2)
		return EXIT_FAILURE;
	pid_t thread = atoi(argv[1]);
	if (ptrace(PTRACE_SEIZE, thread, NULL, NULL) != 0 ||
	    ptrace(PTRACE_INTERRUPT, thread, NULL, NULL) != 0) {
		puts("refused");
		return EXIT_FAILURE;
	}
	puts("frozen");
	fflush(stdout);
	pause();
	return EXIT_SUCCESS;
}
