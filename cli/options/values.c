#include "options/values.h"

#include "failure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool is_listed(const char *list, const char *word) {
    char *padded = text_printf(" %s ", word);
    bool found = !strchr(word, ' ') && strstr(list, padded);
    free(padded);
    return found;
}

bool read_numbers(const json_t *list, size_t count, double *out) {
    for (size_t i = 0; i < count; i++) {
        out[i] = json_number_value(json_array_get(list, i));
        if (!json_is_number(json_array_get(list, i)) || fabs(out[i]) > 1e30) return false;
    }
    return json_array_size(list) == count;
}

bool read_point(const json_t *keys, const char *key, dio_dvec3 *out) {
    double xyz[3];
    if (!json_object_get(keys, key)) return true;
    if (!read_numbers(json_object_get(keys, key), 3, xyz)) return fail("\"%s\" must be [x, y, z]", key);
    *out = (dio_dvec3){xyz[0], xyz[1], xyz[2]};
    return true;
}

bool read_number(const json_t *keys, const char *key, double min, double max, double *out) {
    const json_t *value = json_object_get(keys, key);
    if (!value) return true;
    *out = json_number_value(value);
    return (json_is_number(value) && *out >= min && *out <= max) ||
           fail("\"%s\" must be a number from %g to %g", key, min, max);
}

bool read_switch(const json_t *keys, const char *key, bool *out) {
    const json_t *value = json_object_get(keys, key);
    if (value) *out = json_is_true(value);
    return !value || json_is_boolean(value) || fail("\"%s\" must be true or false", key);
}

bool read_string(const json_t *keys, const char *key, const char **out) {
    const json_t *value = json_object_get(keys, key);
    if (!value) return true;
    if (!json_string_length(value)) return fail("\"%s\" must be text in quotes, and not empty", key);
    *out = json_string_value(value);
    return true;
}

bool read_rows(const json_t *rows, double out[4][4]) {
    bool shaped = json_array_size(rows) == 3 || json_array_size(rows) == 4;
    for (int i = 0; i < 4; i++) out[3][i] = i == 3;
    for (size_t i = 0; shaped && i < json_array_size(rows); i++) {
        shaped = read_numbers(json_array_get(rows, i), 4, out[i]);
    }
    return shaped && fabs(out[3][0]) + fabs(out[3][1]) + fabs(out[3][2]) + fabs(out[3][3] - 1) <= 1e-6;
}

double normalized_determinant(double m[4][4]) {
    double determinant = 0, lengths = 1;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        determinant += m[0][i] * (m[1][j] * m[2][k] - m[1][k] * m[2][j]);
        lengths *= sqrt(m[0][i] * m[0][i] + m[1][i] * m[1][i] + m[2][i] * m[2][i]);
    }
    return determinant / lengths;
}
