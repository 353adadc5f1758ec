// Numbers from JSON that users write. A failure names the key.
#pragma once

#include "text.h"

#include <diorama/types.h>

// Whether a word is in a list that has a space on each side of every word.
bool is_listed(const char *list, const char *word);

// Whether `list` is exactly `count` numbers of a sane size. Sets no failure.
bool read_numbers(const json_t *list, size_t count, double *out);

// These leave *out alone if the key is absent.
bool read_point(const json_t *keys, const char *key, dio_dvec3 *out);
bool read_number(const json_t *keys, const char *key, double min, double max, double *out);
bool read_switch(const json_t *keys, const char *key, bool *out);
bool read_string(const json_t *keys, const char *key, const char **out);

// Three or four rows of an affine matrix. A flat list is refused, since it does not say whether it goes by rows or by
// columns. Sets no failure.
bool read_rows(const json_t *rows, double out[4][4]);

// The volume that the first three columns span once each has unit length: 1 for a turn, with or without a scale.
double normalized_determinant(double m[4][4]);
