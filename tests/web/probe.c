// A program for page.test.js. It paints its canvas, prints what each poll gives as JSON, and starts again on a new
// device when one is lost. With an argument, it also tries to draw that WGSL effect.
#include <diorama/gamepad.h>
#include <diorama/loop.h>

#include <stdio.h>

static dio_window window;
static const char *effect_source;
static dio_draw effect;

static void print_error(void) {
    const dio_error *error = dio_last_error();
    fprintf(stderr, "%s %s: %s\n", error->code, error->path, error->message);
}

static dio_status start(dio_gpu gpu, void *user) {
    dio_window_options options = dio_window_defaults();
    options.width = 100;
    options.height = 50;
    options.srgb = true;
    dio_status status = dio_window_create(gpu, &options, &window);
    if (status || !effect_source) return status;
    dio_shader_options named = dio_shader_defaults();
    named.name = "mine.wgsl";
    dio_shader shader = {0};
    status = dio_shader_create(gpu, effect_source, &named, &shader);
    return status ? status : dio_effect_create(shader, NULL, &effect);
}

static void print_input(const dio_input *in) {
    printf("{\"size\":[%u,%u],\"scale\":%g,\"resized\":%d,\"minimized\":%d,\"pointer\":[%g,%g],\"text\":\"%s\",",
           in->width, in->height, in->scale, in->resized, in->minimized, in->pointer.x, in->pointer.y, in->text);
    printf("\"left\":[%g,%g],\"right\":[%g,%g],\"wheel\":[%g,%g],\"pressed\":[", in->drag[0].x, in->drag[0].y,
           in->drag[1].x, in->drag[1].y, in->wheel.x, in->wheel.y);
    for (int key = 0, count = 0; key < DIO_KEY_COUNT; key++) {
        if (dio_key_pressed(in, key)) printf("%s%d", count++ ? "," : "", key);
    }
    printf("],");
}

static dio_status print_game_input(const dio_input *in) {
    static dio_gamepad pad;
    if (!pad.struct_size) pad = dio_gamepad_defaults();
    dio_status status = dio_gamepad_poll(window, DIO_ANY_GAMEPAD, &pad);
    printf("\"locked\":%d,\"fullscreen\":%d,\"focused\":%d,\"motion\":[%g,%g],\"pad\":[%g,%g,%g,%d]}\n",
           in->pointer_locked, in->fullscreen, in->focused, in->motion.x, in->motion.y, pad.right_stick.x,
           pad.right_stick.y, pad.left_trigger, pad.buttons[DIO_GAMEPAD_START]);
    return status;
}

// Page Up and Page Down lock and free the pointer, Home toggles the full screen, and Insert and Delete begin and end
// typing.
static dio_status obey(const dio_input *in) {
    if (dio_key_pressed(in, DIO_KEY_PAGE_UP)) return dio_window_set_pointer_locked(window, true);
    if (dio_key_pressed(in, DIO_KEY_PAGE_DOWN)) return dio_window_set_pointer_locked(window, false);
    if (dio_key_pressed(in, DIO_KEY_HOME)) return dio_window_set_fullscreen(window, !in->fullscreen);
    if (dio_key_pressed(in, DIO_KEY_INSERT)) return dio_window_set_typing(window, true);
    return dio_key_pressed(in, DIO_KEY_DELETE) ? dio_window_set_typing(window, false) : DIO_OK;
}

static dio_status paint(dio_frame frame, const dio_clock *clock, void *user) {
    dio_input input = dio_input_defaults();
    dio_status status = dio_window_poll(window, &input);
    if (status) return status;
    print_input(&input);
    status = print_game_input(&input);
    if (!status) status = obey(&input);
    if (status) return status;
    if (dio_key_pressed(&input, DIO_KEY_ESCAPE)) dio_loop_stop(dio_frame_gpu(frame));
    if (dio_key_pressed(&input, DIO_KEY_F1 + 1)) return dio_gpu_wait(dio_frame_gpu(frame));
    dio_frame_begin_clear_pass(frame, dio_window_target(window), (dio_rgba){1, 0.2159F, 0, 0});
    return effect.id ? dio_frame_draw(frame, effect, 1) : DIO_OK;
}

int main(int argc, char **argv) {
    effect_source = argc > 1 ? argv[1] : NULL;
    dio_loop_options loop = dio_loop_defaults();
    loop.start = start;
    loop.frame = paint;
    dio_status status = DIO_GPU_LOST;
    while (status == DIO_GPU_LOST) {
        dio_gpu gpu = {0};
        status = dio_gpu_request(NULL, &gpu);
        if (!status) status = dio_loop_run(gpu, &loop);
        if (status) print_error();
        dio_window_destroy(window);
        dio_gpu_destroy(gpu);
    }
    return status != DIO_OK;
}
