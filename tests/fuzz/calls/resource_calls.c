// Buffers, textures, targets, geometries and bridges, and copying between them.
#include "fuzz/calls/sequence.h"

static size_t any_size(uint32_t most_words) {
    return rarely() ? SIZE_MAX - any_below(8) : rarely() ? any_below(16) : 4 * pick(most_words);
}

static const dio_region *any_region(void) {
    if (!either()) return NULL;
    dio_region *region = TEMPORARY(dio_region, 1);
    *region = either() ? dio_region_of(0, 0) : (dio_region){0, 0, 0, 0, 1, 1, 1};
    scramble(region, sizeof *region);
    return region;
}

static void make_buffer(void) {
    size_t size = 256 - 4 * (size_t)pick(65) + (size_t)rarely();
    MAKE(buffer, dio_buffer_create(ANY(gpu), any_below(32) ^ 31, either() ? temporary(size) : NULL, size, out));
}

static void use_buffer(void) {
    dio_buffer buffer = ANY(buffer);
    size_t offset = any_size(8), size = any_size(16), held = size % 1024;
    switch (pick(8)) {
    case 0: explained(dio_buffer_write(buffer, offset, temporary(held), held)); break;
    case 1: explained(dio_buffer_copy(buffer, offset, ANY(buffer), any_size(8), size)); break;
    case 2: explained(dio_buffer_resize(buffer, size)); break;
    case 3: explained(dio_buffer_read(buffer, offset, temporary(held), held)); break;
    case 4: explained(dio_frame_write_buffer(ANY(frame), buffer, offset, temporary(held), held)); break;
    case 5: explained(dio_frame_copy_buffer(ANY(frame), buffer, offset, ANY(buffer), any_size(8), size)); break;
    case 6: explained(dio_frame_clear_buffer(ANY(frame), buffer, offset, size)); break;
    default: MAKE(readback, dio_readback_from_buffer(buffer, offset, size, out)); break;
    }
}

static uint32_t any_side(void) {
    return either() ? bearable(any_below(9)) : 4;
}

static void make_texture(void) {
    dio_texture_options options = dio_texture_defaults();
    SCRAMBLE(options, format, mips);
    options.storage = either();
    if (pick(4) < 3) {
        MAKE(texture, dio_texture_create(ANY(gpu), any_side(), any_side(), &options, out));
        return;
    }
    size_t count = pick(8);
    dio_image *images = TEMPORARY(dio_image, count);
    for (size_t i = 0; i < count; i++) images[i] = ANY(image);
    MAKE(texture, dio_texture_from_images(ANY(gpu), images, count, &options, out));
}

static void make_sampler(void) {
    dio_sampler_options options = dio_sampler_defaults();
    SCRAMBLE(options, mag_filter, anisotropy);
    MAKE(sampler, dio_sampler_get(ANY(gpu), &options, out));
}

static void use_texture(void) {
    dio_texture texture = ANY(texture);
    dio_texture_view_options view = dio_texture_view_defaults();
    const dio_region *region = any_region();
    size_t size = (size_t)1 << pick(11), stride = either() ? any_size(16) : 0;
    switch (pick(9)) {
    case 0: explained(dio_texture_write(texture, region, temporary(size), size, stride)); break;
    case 1: explained(dio_frame_write_texture(ANY(frame), texture, region, temporary(size), size, stride)); break;
    case 2: explained(dio_frame_copy_texture(ANY(frame), texture, region, ANY(texture), any_region())); break;
    case 3: explained(dio_frame_blit(ANY(frame), texture, region, ANY(texture), any_region())); break;
    case 4: explained(dio_frame_generate_mips(ANY(frame), texture, any_below(2), any_below(7) - 1)); break;
    case 5: explained(dio_texture_read_colors(texture, region, TEMPORARY(dio_rgba, size), size)); break;
    case 6: MAKE(readback, dio_readback_from_texture(texture, region, out)); break;
    case 7: MAKE(readback, dio_pick_begin(texture, any_below(4), any_below(4), out)); break;
    default:
        SCRAMBLE(view, first_mip, layers);
        MAKE(texture, dio_texture_view(texture, &view, out));
        break;
    }
}

static void use_readback(void) {
    dio_readback readback = ANY(readback);
    size_t size = (size_t)1 << pick(9);
    switch (pick(4)) {
    case 0: explained(dio_readback_wait(readback)); break;
    case 1: explained(dio_readback_get_bytes(readback, temporary(size), size)); break;
    case 2: explained(dio_pick_poll(readback, &(bool){false}, &(dio_pick){0})); break;
    default: MAKE(image, dio_readback_get_image(readback, out)); break;
    }
}

static void make_target(void) {
    dio_target_options options = dio_target_defaults();
    options.depth_format = either() ? DIO_FORMAT_DEPTH16_UNORM + pick(4) : DIO_FORMAT_NONE;
    options.samples = either() ? 4 : 1;
    SCRAMBLE(options, formats[0], formats[2]);
    if (rarely()) SCRAMBLE(options, formats, clear_color);
    MAKE(target, dio_target_create(ANY(gpu), any_side(), any_side(), &options, out));
}

static void make_window_target(void) {
    if (uses_driver()) return; // it would need a real window
    dio_swapchain_options options = dio_swapchain_defaults();
    options.display = options.window = &options, options.window_id = 1;
    SCRAMBLE(options, system, clear_color);
    MAKE(target, dio_target_from_window(ANY(gpu), any_side(), any_side(), &options, out));
    explained(dio_target_set_present_mode(ANY(target), any_below(3)));
}

static void use_target(void) {
    dio_attachment parts[3];
    uint32_t choice = pick(5);
    for (size_t i = 0; choice == 0 && i < 3; i++) parts[i] = (dio_attachment){ANY(texture), any_below(2), any_below(2)};
    switch (choice) {
    case 0: MAKE(target, dio_target_from_textures(parts, pick(3), either() ? &parts[2] : NULL, out)); break;
    case 1: explained(dio_target_resize(ANY(target), any_side(), any_side())); break;
    case 2: keep_id(KIND_texture, dio_target_color(ANY(target), any_below(2)).id); break;
    case 3: keep_id(KIND_texture, dio_target_depth(ANY(target)).id); break;
    default: MAKE(image, dio_target_read_image(ANY(target), out)); break;
    }
}

static void upload_mesh(void) {
    MAKE(geometry, dio_geometry_from_mesh(ANY(gpu), ANY(mesh), out));
}

static dio_vertex_stream any_stream(const char *name) {
    dio_vertex_attribute *attribute = TEMPORARY(dio_vertex_attribute, 1);
    *attribute = (dio_vertex_attribute){rarely() ? NULL : name, DIO_VERTEX_FLOAT32X3, 0, DIO_MATCH_OPTIONAL_NAME, 0};
    SCRAMBLE(*attribute, format, location);
    dio_vertex_stream stream = {attribute, 1, .stride = (uint32_t)any_size(6), .per_instance = either()};
    if (either()) {
        stream.buffer = ANY(buffer), stream.offset = any_size(4);
    } else {
        stream.size = 72 - pick(73), stream.data = temporary(stream.size);
    }
    return stream;
}

static void make_geometry(void) {
    dio_geometry_options options = dio_geometry_defaults();
    options.streams = (dio_vertex_stream[]){any_stream("position"), any_stream("size")};
    options.stream_count = (1 + pick(3)) % 3;
    SCRAMBLE(options, index_format, topology);
    options.vertex_count = bearable(options.vertex_count), options.instance_count = bearable(options.instance_count);
    if (either()) options.index_buffer = ANY(buffer), options.index_offset = any_size(4);
    if (either() && options.index_count < 64) {
        options.indices = temporary((size_t)options.index_count * (options.index_format == DIO_INDEX_UINT16 ? 2 : 4));
    }
    MAKE(geometry, dio_geometry_create(ANY(gpu), &options, out));
}

static void use_geometry(void) {
    dio_slice_options slice = dio_slice_defaults();
    switch (pick(3)) {
    case 0: keep_id(KIND_buffer, dio_geometry_stream_buffer(ANY(geometry), any_below(2)).id); break;
    case 1: keep_id(KIND_buffer, dio_geometry_index_buffer(ANY(geometry)).id); break;
    default:
        SCRAMBLE(slice, first_index, instance_count);
        slice.instance_count = bearable(slice.instance_count);
        MAKE(geometry, dio_geometry_slice(ANY(geometry), &slice, out));
    }
}

static void make_bridge(void) {
    dio_bridge_options options = dio_bridge_defaults();
    options.merge_bytes = any_below(255), options.optional_attributes = !either();
    MAKE(bridge, dio_bridge_create(ANY(gpu), ANY(instances), ANY(geometry), &options, out));
    keep_id(KIND_geometry, dio_bridge_geometry(ANY(bridge)).id);
}

static void publish(void) {
    explained(dio_bridge_publish(ANY(bridge), NULL));
}

static void (*const calls[])(void) = {make_buffer, make_texture, make_sampler,  make_target,       upload_mesh,
                                      make_bridge, publish,      use_buffer,    use_texture,       use_readback,
                                      use_target,  use_geometry, make_geometry, make_window_target};
const call_list resource_calls = {calls, DIO_COUNT_OF(calls), 7};
