#include "cli/doctor/report.h"

#include <stdarg.h>
#include <string.h>

#include "base/log.h"
#include "daemon/control.h"

#define DETAIL_COLUMN 29
#define PAGE_WIDTH 100

void report_add(struct report *report, const char *name, enum check_result result,
                const char *format, ...)
{
	static const char *const words[] = {
		[CHECK_OK] = "ok",
		[CHECK_WARNING] = "warning",
		[CHECK_FAILED] = "failed",
		[CHECK_ABSENT] = "absent",
	};
	char detail[2048];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(detail, sizeof(detail), format, arguments);
	va_end(arguments);
	/* Devices name themselves, and must not steer the terminal. */
	blank_control_characters(detail);
	report->failed |= result == CHECK_FAILED;
	json_t *check = json_pack("{s:s, s:s, s:o}", "name", name, "result", words[result], "detail",
	                          control_text(detail));
	if (json_array_append_new(report->checks, check) != 0) {
		json_decref(report->checks);
		report->checks = NULL;
	}
}

static void print_wrapped(const char *text, int column, FILE *stream)
{
	while (*text) {
		int length = (int)strcspn(text, " ");
		if (column > DETAIL_COLUMN && column + 1 + length > PAGE_WIDTH)
			column = fprintf(stream, "\n%*s", DETAIL_COLUMN, "") - 1;
		column += fprintf(stream, " %.*s", length, text);
		text += length;
		text += strspn(text, " ");
	}
	fputc('\n', stream);
}

void report_print(const struct report *report, FILE *stream)
{
	for (size_t i = 0; i < json_array_size(report->checks); i++) {
		const char *name = "", *result = "", *detail = "";
		json_unpack(json_array_get(report->checks, i), "{s:s, s:s, s:s}", "name", &name, "result",
		            &result, "detail", &detail);
		print_wrapped(detail, fprintf(stream, "%-8s %-*s", result, DETAIL_COLUMN - 9, name),
		              stream);
	}
}

void phrase_list_add(struct phrase_list *list, const char *format, ...)
{
	char phrase[sizeof(list->text)];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(phrase, sizeof(phrase), format, arguments);
	va_end(arguments);
	size_t used = strlen(list->text);
	snprintf(list->text + used, sizeof(list->text) - used, "%s%.200s", list->count++ ? ", " : "",
	         phrase);
}
