#pragma once

#include <jansson.h>

// Lays out the facts of `diorama info` for a terminal.
void print_facts(json_t *facts);
