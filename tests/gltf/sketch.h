// Writes small glTF files. JSON is given with single quotes for double ones. There is one sketch at a time.
#pragma once

#include "base/error.h"
#include "gltf/staged.h"

enum { INT8 = 5120, UINT8 = 5121, INT16 = 5122, UINT16 = 5123, UINT32 = 5125, FLOAT = 5126 };

// Members for a file with one mesh of accessor 0, and for one node that shows it.
#define MESH "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]"
#define NODE "'nodes':[{'mesh':0}]"
// The same with the positions of another accessor.
#define SHOWING(accessor) NODE ",'meshes':[{'primitives':[{'attributes':{'POSITION':" #accessor "}}]}]"
// The same where the primitive has material 0.
#define PAINTED NODE ",'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0}]}]"

// Starts again with accessor 0, in view 0: the triangle (0, 0, 0), (1, 0, 0), (0, 1, 0).
void start_sketch(void);

// These return the new index. `more` is further members, each after a comma.
int add_view(const void *bytes, size_t size, const char *more);
int add_view_json(const char *members);
int add_accessor_json(const char *members);
int add_accessor(int component, const char *type, const void *numbers, size_t count, const char *more);
// An opaque picture of one colour, in a view.
int add_png(uint32_t width, uint32_t height, uint8_t red);
// A 2 by 1 rectangle of two triangles: attribute 0 is its positions, and 1 its coordinates, from 0 to 1.
int add_draco_rectangle(void);
// Where the next view will start in the buffer.
size_t sketch_size(void);

#define FLOATS(type, ...) add_accessor(FLOAT, type, DIO_LIST(float, __VA_ARGS__), "")
#define BYTES(type, more, ...) add_accessor(UINT8, type, DIO_LIST(uint8_t, __VA_ARGS__), more)

typedef struct file_bytes {
    unsigned char *data;
    size_t size;
} file_bytes;

// The sketch with these top-level members. The bytes last until the next call.
file_bytes sketch_glb(const char *members);
file_bytes wrap_in_glb(const char *json, const void *binary, size_t binary_size);
// As JSON, whose buffer is at `uri`; sketch_binary is what belongs there.
file_bytes sketch_gltf(const char *uri, const char *members);
file_bytes sketch_binary(void);

dio_status load_sketch(const char *members, const dio_model_options *options, dio_model *out);
staged stage_sketch(const char *members);

// Loading fails with that status, at that path, with `text` in the message.
#define assert_refused(members, status, where, text)                       \
    do {                                                                   \
        dio_model refused_ = {0};                                          \
        assert_fails(load_sketch(members, NULL, &refused_), status, text); \
        assert_string_equal(dio_last_error()->path, where);                \
    } while (0)

void assert_warns(dio_model model, const char *text);
