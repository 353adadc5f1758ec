// Errors, handles, options structs, memory and threads: the conventions of every other header. Layer: base.
//
// Errors.  A call that can fail returns a dio_status, and dio_last_error() tells the rest. A failed call has changed
//          nothing, its `out` included, unless its comment says otherwise. Any call may fail with DIO_ARGUMENT (such as
//          a NULL that its comment does not allow), DIO_OPTIONS, DIO_HANDLE or DIO_OUT_OF_MEMORY; comments name the
//          other codes. The library never aborts, exits or prints.
// Handles. An object is an 8-byte handle, null when zeroed. A value is never reused, so a stale one is an error and
//          never another object. What a call creates is the caller's to destroy. Destroying a null or dead handle does
//          nothing, and objects may die in any order.
// Options. Start a struct that has a `struct_size` from its dio_..._defaults(), also one that a call fills. Its header
//          gives each default that is not 0, false or NULL. Zero is a value like any other. Where a
//          function takes a pointer to options, NULL means the defaults. Later versions may append fields and use the
//          `reserved` ones; a struct without a size keeps its layout, and an enum may gain values.
// Arrays.  No call keeps a pointer to what it was given, unless it says. Strings are UTF-8. A stride is the distance in
//          bytes from one item to the next. In a batch's input, a stride of 0 repeats the first item; but where items
//          have a `struct_size`, it stands for that size.
// Units.   Times are in seconds and sizes of memory in bytes; types.h has space, angles and colours.
// Threads. Separate objects may be used from separate threads. A node tree, a collection with its bridges, and a
//          device with its resources each count as one object. Functions that take no handle are safe on any thread.
#ifndef DIORAMA_BASE_H
#define DIORAMA_BASE_H

#include <diorama/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DIO_VERSION_MAJOR 0
#define DIO_VERSION_MINOR 2
#define DIO_VERSION_PATCH 0

#ifdef __cplusplus
#define DIO_LINKAGE extern "C"
#else
#define DIO_LINKAGE extern
#endif
#if defined(_WIN32) && defined(DIO_BUILDING_LIBRARY)
#define DIO_API DIO_LINKAGE __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define DIO_API DIO_LINKAGE __attribute__((visibility("default")))
#else
#define DIO_API DIO_LINKAGE
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are type names
#define DIO_HANDLE_TYPE(name) \
    typedef struct name {     \
        uint64_t id;          \
    } name

// Declares `type prefix_defaults(void)`. It is inline so that the library learns the size that the caller was compiled
// with, which lets later versions append fields. Other languages call prefix_init(&options, sizeof options).
#define DIO_DEFAULTS(type, prefix)                          \
    DIO_API void prefix##_init(type *options, size_t size); \
    static inline type prefix##_defaults(void) {            \
        type options;                                       \
        prefix##_init(&options, sizeof options);            \
        return options;                                     \
    }                                                       \
    struct type
// NOLINTEND(bugprone-macro-parentheses)

// The version of the library that is running, as "major.minor.patch".
DIO_API const char *dio_version(void);

// ---- Errors ----

// The strings are never NULL. They may quote text from an input, with control characters replaced by '?'.
typedef struct dio_error {
    dio_status status;
    const char *code;    // the status as text, such as "SPATIAL-SINGULAR"
    const char *path;    // the argument, field or file at fault, such as "ids[3]"; may be empty
    const char *message; // what is wrong, on one line
    const char *fix;     // what to do about it
} dio_error;

// The calling thread's latest error. Its strings last until that thread's next failing call.
DIO_API const dio_error *dio_last_error(void);

// The code of a status, such as "SPATIAL-SINGULAR"; "UNKNOWN" for a value that is no status.
DIO_API const char *dio_status_code(dio_status status);

typedef enum dio_severity { DIO_SEVERITY_WARNING, DIO_SEVERITY_ERROR } dio_severity;

// Runs on the thread that met the problem, and must not call the library. `error` lasts for the call.
typedef void (*dio_message_fn)(dio_severity severity, const dio_error *error, void *user);

// Has `callback` hear every error and warning in the process; NULL stops that.
DIO_API void dio_set_message_callback(dio_message_fn callback, void *user);

// ---- Memory ----

typedef struct dio_allocator {
    // Returns `size` bytes (never 0) aligned to `alignment` (a power of two up to 64), or NULL. Any thread may call it.
    void *(*allocate)(size_t size, size_t alignment, void *user);
    void (*release)(void *memory, void *user);
    void *user;
} dio_allocator;

// Takes Diorama's own memory from `allocator`, or from the C library if it is NULL. Fails with DIO_STATE while any
// object lives. Drivers and codecs allocate by themselves. Past 4,096 live objects the handle table grows, and keeps
// those pages until the process ends.
DIO_API dio_status dio_set_allocator(const dio_allocator *allocator);

// Releases memory that a function handed to the caller. NULL is allowed.
DIO_API void dio_free(void *memory);

// ---- Threads ----

typedef void (*dio_task_fn)(uint32_t index, void *context);

typedef struct dio_task_system {
    // Calls task(i, context) once for each i below `count`, on any threads, and returns when all have returned.
    // Each thread that is using the library may be in it at once.
    void (*run)(dio_task_fn task, void *context, uint32_t count, void *user);
    uint32_t thread_count; // how many tasks it can run at once
    void *user;
} dio_task_system;

// Runs large batches on the application's threads; NULL returns to the built-in pool. Results do not depend on either.
DIO_API dio_status dio_set_task_system(const dio_task_system *system);

// How many threads the built-in pool uses, the caller's included: up to 64, or 0 for one a core (at most 16).
// With 1 the library has no thread of its own. Waits for a batch that is running.
DIO_API dio_status dio_set_thread_count(uint32_t count);

#endif
