// Each returns the exit status, having printed the reason for any but 0.
#pragma once

#include "options/settings.h"

int run_render(settings *given);
int run_view(settings *given);
int run_info(settings *given);
int run_batch(settings *given);
int run_serve(settings *given);
int run_adapters(settings *given);
