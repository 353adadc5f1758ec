// The process's environment variables. Setting one is not safe while another thread reads any.
#pragma once

// NULL if it is not set.
const char *dio_environment_get(const char *name);

// Sets the variable unless it has a value already.
void dio_environment_set_default(const char *name, const char *value);
