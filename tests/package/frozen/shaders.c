// A program's own WGSL: an instance that covers the right half of a target, and a compute shader.
#include "check.h"

#include <diorama/diorama.h>

static const char drawing[] =
    "import { instanceWorldMatrix } from \"diorama/scene\";\n"
    "@group(0) @binding(0) var<uniform> blue: f32;\n"
    "struct Varyings { @builtin(position) clip: vec4f, @location(0) tint: vec2f }\n"
    "@vertex fn vs_main(@location(0) position: vec3f, @location(3) world0: vec4f, @location(4) world1: vec4f,\n"
    "        @location(5) world2: vec4f, @location(6) world3: vec4f, @location(7) tint: vec2f) -> Varyings {\n"
    "    let place = instanceWorldMatrix(world0, world1, world2, world3) * vec4f(position, 1.0);\n"
    "    return Varyings(vec4f(place.xy, 0.5, 1.0), tint);\n"
    "}\n"
    "@fragment fn fs_main(in: Varyings) -> @location(0) vec4f { return vec4f(in.tint, blue, 1.0); }\n";

static const char squaring[] = "@group(0) @binding(0) var<storage, read_write> numbers: array<u32>;\n"
                               "@compute @workgroup_size(1) fn cs_main(@builtin(global_invocation_id) id: vec3u) {\n"
                               "    numbers[id.x] *= numbers[id.x];\n"
                               "}\n";

static int draw_an_instance(dio_gpu gpu) {
    dio_mesh box;
    dio_instances boxes;
    dio_instance right;
    const dio_mat4 world = {{1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, 0.5f, 0, 0, 1}};
    TRY(dio_mesh_box(NULL, &box));
    TRY(dio_instances_create(1, DIO_INSTANCE_ATTRIBUTES({"tint", DIO_INSTANCE_FLOAT32X2, NULL}), &boxes));
    TRY(dio_instances_add(boxes, DIO_VALUES(DIO_FLOATS("tint", 1, 0.2f)), &right));
    TRY(dio_instances_set_world(boxes, right, &world));

    dio_target target;
    dio_geometry geometry;
    dio_bridge bridge;
    dio_shader shader;
    dio_draw draw;
    TRY(dio_target_create(gpu, 2, 1, NULL, &target));
    TRY(dio_geometry_from_mesh(gpu, box, &geometry));
    TRY(dio_bridge_create(gpu, boxes, geometry, NULL, &bridge));
    TRY(dio_shader_create(gpu, drawing, NULL, &shader));
    TRY(dio_draw_create(shader, dio_bridge_geometry(bridge), NULL, &draw));
    TRY(dio_draw_set(draw, DIO_VALUES(DIO_FLOATS("blue", 0.4f))));

    uint32_t count;
    dio_frame frame;
    TRY(dio_bridge_publish(bridge, &count));
    TRY(dio_frame_begin(gpu, &frame));
    TRY(dio_frame_begin_clear_pass(frame, target, (dio_rgba){0, 1, 0, 1}));
    TRY(dio_frame_draw(frame, draw, count));
    TRY(dio_frame_submit(frame));

    uint8_t pixels[2][4];
    TRY(dio_texture_read(dio_target_color(target, 0), NULL, pixels, sizeof pixels));
    CHECK(pixels[0][0] == 0 && pixels[0][1] == 255);
    CHECK(pixels[1][0] == 255 && pixels[1][1] == 51 && pixels[1][2] == 102);
    dio_instances_destroy(boxes);
    dio_mesh_destroy(box);
    return 0;
}

static int square_numbers(dio_gpu gpu) {
    uint32_t numbers[] = {3, 4, 5};
    dio_buffer buffer;
    dio_shader shader;
    dio_compute compute;
    TRY(dio_buffer_create(gpu, DIO_BUFFER_STORAGE, numbers, sizeof numbers, &buffer));
    TRY(dio_shader_create(gpu, squaring, NULL, &shader));
    TRY(dio_compute_create(shader, NULL, &compute));
    TRY(dio_compute_set(compute, DIO_VALUES(DIO_RESOURCE("numbers", buffer))));
    TRY(dio_compute_dispatch(compute, 3, 1, 1));
    TRY(dio_buffer_read(buffer, 0, numbers, sizeof numbers));
    CHECK(numbers[0] == 9 && numbers[1] == 16 && numbers[2] == 25);
    return 0;
}

int main(void) {
    dio_gpu gpu;
    TRY(dio_gpu_create(NULL, &gpu));
    int failed = draw_an_instance(gpu) || square_numbers(gpu);
    dio_gpu_destroy(gpu);
    return failed;
}
