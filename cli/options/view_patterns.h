// The words that --views takes in place of a file, such as sphere:12.
#pragma once

#include "options/settings.h"

bool names_a_pattern(const char *views);

// The pattern as a file of views, which the caller frees. NULL after a failure.
char *write_pattern(const settings *given);
