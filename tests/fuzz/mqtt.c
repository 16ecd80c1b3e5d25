/* Any message from the broker gets a result that can be published. */

#include "fuzz.h"
#include "mqtt/request.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct error error = {""};
	json_t *request;
	bool accepted = request_parse(&request, (const char *)data, size, &error);
	insist(accepted ? json_is_string(json_object_get(request, "command")) : *error.message != '\0');
	json_t *result = request_result(request, accepted ? NULL : &error);
	insist(json_is_boolean(json_object_get(result, "ok")));
	json_decref(result);
	json_decref(request);
	return 0;
}
