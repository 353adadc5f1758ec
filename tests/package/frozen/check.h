// The programs in this folder were written against a release, and are never edited: add another one.
#pragma once

#include <diorama/base.h>

#include <stdio.h>

#define CHECK(condition)                                                                                   \
    if (!(condition))                                                                                      \
    return fprintf(stderr, "%s:%d: %s (%s: %s)\n", __FILE__, __LINE__, #condition, dio_last_error()->path, \
                   dio_last_error()->message),                                                             \
           1
#define TRY(call) CHECK((call) == DIO_OK)
#define NEAR(a, b) ((a) - (b) < 1e-4 && (b) - (a) < 1e-4)
