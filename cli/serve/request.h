// A request to `serve`: a JSON object whose keys are "model", "id" and the flags of `render`. It becomes a line of that
// command, so that both have one set of rules.
#pragma once

#include "options/settings.h"
#include "text.h"

typedef struct parsed_request {
    settings given;
    char **words; // that the settings point to
    size_t word_count;
} parsed_request;

// The flags of `serve` itself fill in what the request leaves open. Call request_free whether or not this succeeds.
bool read_request(const settings *defaults, json_t *object, parsed_request *out, json_t *warnings);
void request_free(parsed_request *self);
