// The library's side of options structs, which callers may have compiled at an earlier, shorter size.
#pragma once

#include <diorama/base.h>

// A WebAssembly program always holds the library that it was compiled against, so padding does no harm there.
#ifdef __wasm__
#define DIO_HAS_STABLE_ABI 0
#else
#define DIO_HAS_STABLE_ABI 1
#endif

// Defines the prefix_init that DIO_DEFAULTS declared. The remaining arguments initialise the fields that are not zero.
// Tail padding is refused because a field appended later would lie inside the old size.
// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-sizeof-expression)
#define DIO_DEFINE_DEFAULTS(type, prefix, last_field, ...)                                                            \
    void prefix##_init(type *options, size_t size) {                                                                  \
        static const type defaults = {.struct_size = sizeof(type), __VA_ARGS__};                                      \
        dio_write_sized(options, size, &defaults, sizeof defaults);                                                   \
    }                                                                                                                 \
    _Static_assert(!DIO_HAS_STABLE_ABI || offsetof(type, last_field) + sizeof((type *)0)->last_field == sizeof(type), \
                   #type " has tail padding, or " #last_field " is not its last field")
// NOLINTEND(bugprone-macro-parentheses, bugprone-sizeof-expression)

// Whether a caller's sized struct is long enough to have the field, for code that reads it in place.
#define DIO_HAS_FIELD(sized, field) \
    ((sized)->struct_size >= offsetof(__typeof__(*(sized)), field) + sizeof(sized)->field)

// Lays the caller's struct, which may be NULL, over defaults of the library's own size:
//     dio_target_options options = dio_target_defaults();
//     DIO_TRY(dio_read_options(&options, given, "options"));
dio_status dio_read_options(void *defaults, const void *given, const char *path);

// Fills a result struct of the caller's, which says its own size, from a whole one of the library's.
dio_status dio_write_result(void *out, const void *result, const char *path);

// Copies as much of a sized struct as fits in `size` bytes, zeroes the rest, and stamps it with that size.
void dio_write_sized(void *out, size_t size, const void *whole, size_t whole_size);
