#include "studio/props.h"

#include "base/vector.h"

#include <stdio.h>
#include <string.h>

enum { MOST_PARTS = 8, MOST_VERTICES = 1 << 14, JSON_SIZE = 8192 };

static struct {
    float keys[8];
    dio_vec3 vertices[MOST_VERTICES][2]; // a position and a normal
} buffer = {.keys = {0, 2, 0, 0, 0, 4, 0, 0}};
static const char *materials[MOST_PARTS];
static size_t part_starts[MOST_PARTS + 1], part_count, vertex_count;

// ---- Shapes ----

void begin_part(const char *material) {
    materials[part_count] = material;
    part_starts[part_count++] = vertex_count;
}

void add_sheet(dio_vec3 center, dio_vec3 across, dio_vec3 along) {
    static const float corners[6][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}};
    dio_vec3 normal = dio_normalize3(dio_cross3(across, along));
    assert_true(vertex_count + 6 <= MOST_VERTICES);
    for (int i = 0; i < 6; i++, vertex_count++) {
        dio_vec3 offset = dio_add3(dio_scale3(across, corners[i][0]), dio_scale3(along, corners[i][1]));
        buffer.vertices[vertex_count][0] = dio_add3(center, offset);
        buffer.vertices[vertex_count][1] = dio_length3(normal) > 0 ? normal : (dio_vec3){0, 1, 0};
    }
}

void add_box(dio_vec3 center, dio_vec3 size) {
    const dio_vec3 half[3] = {{size.x / 2, 0, 0}, {0, size.y / 2, 0}, {0, 0, size.z / 2}};
    for (int i = 0; i < 3; i++) {
        add_sheet(dio_add3(center, half[i]), half[(i + 1) % 3], half[(i + 2) % 3]);
        add_sheet(dio_sub3(center, half[i]), half[(i + 2) % 3], half[(i + 1) % 3]);
    }
}

void add_floor(float height, float width, int cells) {
    const float half = width / (float)cells / 2;
    for (int i = 0; i < cells * cells; i++) {
        int column = i % cells, row = i / cells;
        dio_vec3 center = {half * (float)(2 * column + 1 - cells), height, half * (float)(2 * row + 1 - cells)};
        add_sheet(center, (dio_vec3){0, 0, half}, (dio_vec3){half, 0, 0});
    }
}

void add_cube(void) {
    add_box((dio_vec3){0, 0, 0}, (dio_vec3){1, 1, 1});
}

void reverse_winding(void) {
    for (size_t i = 0; i < vertex_count; i += 3) {
        dio_vec3 first = buffer.vertices[i][0];
        buffer.vertices[i][0] = buffer.vertices[i + 2][0];
        buffer.vertices[i + 2][0] = first;
    }
}

void reverse_normals(void) {
    for (size_t i = 0; i < vertex_count; i++) buffer.vertices[i][1] = dio_scale3(buffer.vertices[i][1], -1);
}

// ---- The file ----

static char json[JSON_SIZE];
#define APPEND(...) snprintf(json + strlen(json), sizeof json - strlen(json), __VA_ARGS__)

static void append_accessors(void) {
    APPEND("'accessors':[{'bufferView':0,'componentType':5126,'type':'SCALAR','count':2,'min':[0],'max':[2]},"
           "{'bufferView':0,'byteOffset':8,'componentType':5126,'type':'VEC3','count':2}");
    for (size_t i = 0; i < 2 * part_count; i++) {
        APPEND(",{'bufferView':1,'byteOffset':%zu,'componentType':5126,'type':'VEC3','count':%zu}",
               24 * part_starts[i / 2] + 12 * (i % 2), part_starts[i / 2 + 1] - part_starts[i / 2]);
    }
    APPEND("],'bufferViews':[{'buffer':0,'byteLength':32},{'buffer':0,'byteOffset':32,'byteStride':24,"
           "'byteLength':%zu}],'buffers':[{'uri':'b','byteLength':%zu}],",
           24 * vertex_count, 32 + 24 * vertex_count);
}

static bool read_buffer(const char *path, const void **out_bytes, size_t *out_size, void *user) {
    *out_bytes = &buffer;
    *out_size = 32 + 24 * vertex_count;
    return true;
}

dio_model finish_model(const char *nodes, const char *members) {
    part_starts[part_count] = vertex_count;
    *json = '\0';
    APPEND("{'asset':{'version':'2.0'},'extensionsUsed':['KHR_lights_punctual','KHR_materials_specular'],");
    append_accessors();
    APPEND("'materials':[");
    for (size_t i = 0; i < part_count; i++) APPEND("%s%s", i ? "," : "", materials[i] ? materials[i] : "{}");
    APPEND("],'meshes':[{'primitives':[");
    for (size_t i = 0; i < part_count; i++) {
        APPEND("%s{'attributes':{'POSITION':%zu,'NORMAL':%zu}", i ? "," : "", 2 + 2 * i, 3 + 2 * i);
        if (materials[i]) APPEND(",'material':%zu", i);
        APPEND("}");
    }
    APPEND("]}],'nodes':[{'mesh':0}%s]%s}", nodes, members);
    for (char *quote = json; (quote = strchr(quote, '\''));) *quote = '"';

    dio_model model;
    dio_model_options options = dio_model_defaults();
    options.read = read_buffer;
    assert_ok(dio_model_load_memory(json, strlen(json), &options, &model));
    part_count = vertex_count = 0;
    return model;
}

dio_model make_cube(const char *material) {
    begin_part(material);
    add_cube();
    return finish_model("", "");
}

// ---- Pictures ----

dio_shot quick_shot(void) {
    dio_shot shot = dio_shot_defaults();
    shot.width = shot.height = 32;
    shot.samples = 1;
    shot.ambient_occlusion = false;
    return shot;
}

dio_shot front_shot(void) {
    dio_shot shot = quick_shot();
    shot.eye = (dio_dvec3){0, 0, 5};
    shot.target = (dio_dvec3){0, 0, 0};
    shot.ortho_height = 2;
    return shot;
}

dio_studio test_studio(void) {
    static dio_studio studio;
    if (!studio.id) assert_ok(dio_studio_create(test_gpu(), &studio));
    return studio;
}

photo finish_capture(dio_capture capture, dio_shot_output output) {
    photo result = {.info = dio_capture_info_defaults(), .view = dio_shot_view_defaults()};
    dio_image image;
    dio_pixels pixels;
    assert_ok(dio_capture_wait(capture));
    assert_ok(dio_capture_get_info(capture, &result.info, NULL));
    assert_ok(dio_capture_get_view(capture, &result.view, NULL));
    assert_ok(dio_capture_take_image(capture, output, &image));
    assert_ok(dio_image_get_pixels(image, &pixels));
    const size_t count = (size_t)pixels.width * pixels.height;
    assert_true(count <= MOST_PIXELS);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *b = (const uint8_t *)pixels.data + 4 * i;
        result.pixels[i] = pixels.type == DIO_PIXEL_FLOAT32
                               ? ((const dio_rgba *)pixels.data)[i]
                               : (dio_rgba){(float)b[0] / 255, (float)b[1] / 255, (float)b[2] / 255, (float)b[3] / 255};
    }
    dio_image_destroy(image);
    dio_capture_destroy(capture);
    return result;
}

photo photograph(dio_model model, const dio_shot *shot) {
    dio_subject subject;
    dio_capture capture;
    assert_ok(dio_subject_create(model, shot, &subject));
    assert_ok(dio_capture_begin(test_studio(), subject, NULL, &capture));
    photo result = finish_capture(capture, (dio_shot_output)(shot->outputs & (0 - shot->outputs)));
    dio_subject_destroy(subject);
    dio_model_destroy(model);
    return result;
}

dio_rgba middle_of(const photo *picture) {
    return picture->pixels[picture->view.height / 2 * picture->view.width + picture->view.width / 2];
}

double mean_difference(const photo *a, const photo *b) {
    const size_t count = (size_t)a->view.width * a->view.height;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        dio_rgba p = a->pixels[i], q = b->pixels[i];
        sum += fabsf(p.r - q.r) + fabsf(p.g - q.g) + fabsf(p.b - q.b) + fabsf(p.a - q.a);
    }
    return sum / (4.0 * (double)count);
}
