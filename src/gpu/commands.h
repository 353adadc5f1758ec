// What a frame or a bundle has recorded, in the form that a back end replays. Every `void *` is a back end's object.
#pragma once

#include <diorama/frame.h>

enum {
    GPU_MAX_GROUPS = 4,
    GPU_MAX_UNIFORMS = 8,
    GPU_MAX_STREAMS = 8,
    GPU_MAX_ATTRIBUTES = 32,
    GPU_ROW_ALIGNMENT = 256,  // of the rows of texels in a buffer
    GPU_DATA_ALIGNMENT = 512, // of the first of them
};

typedef enum gpu_command_kind {
    GPU_BEGIN_PASS,
    GPU_END_PASS,
    GPU_SET_VIEWPORT,
    GPU_SET_SCISSOR,
    GPU_SET_BLEND_CONSTANT,
    GPU_SET_STENCIL_REFERENCE,
    GPU_RUN_BUNDLE,
    // These may be in a bundle, and the first two in a compute pass.
    GPU_SET_PIPELINE,
    GPU_SET_GROUP,
    GPU_SET_STREAM,
    GPU_SET_INDICES,
    GPU_DRAW,
    GPU_DRAW_INDEXED,
    GPU_DRAW_INDIRECT,
    GPU_DRAW_INDEXED_INDIRECT,

    GPU_BEGIN_COMPUTE,
    GPU_END_COMPUTE,
    GPU_DISPATCH,
    GPU_DISPATCH_INDIRECT,

    GPU_WRITE_BUFFER,
    GPU_COPY_BUFFER,
    GPU_CLEAR_BUFFER,
    GPU_WRITE_TEXTURE,
    GPU_COPY_TEXTURE,
    GPU_TIMESTAMP,

    // Inside a pass or not.
    GPU_LABEL,
    GPU_CALL_OUT, // to the application
} gpu_command_kind;

typedef struct gpu_pass_color {
    void *view, *resolve;
    dio_rgba clear;
} gpu_pass_color;

// With a swapchain, its picture takes the place of colors[0].resolve, or of colors[0].view if that is NULL.
typedef struct gpu_pass {
    gpu_pass_color colors[DIO_MAX_COLORS];
    void *depth;
    void *swapchain;
    uint32_t color_count, width, height;
    dio_present_mode present_mode;
    float clear_depth;
    uint32_t clear_stencil;
    bool keeps_color, keeps_depth, depth_read_only, has_stencil, is_hidden;
} gpu_pass;

typedef struct gpu_group_binding {
    void *group;
    uint32_t index, offset_count;
    uint32_t offsets[GPU_MAX_UNIFORMS];
} gpu_group_binding;

typedef struct gpu_buffer_binding {
    void *buffer;
    uint64_t offset;
    uint32_t slot; // a stream's, or a dio_index_format
} gpu_buffer_binding;

typedef struct gpu_counts {
    uint32_t count, instances, first, first_instance;
    int32_t base_vertex;
} gpu_counts;

// For a write, `from` is NULL and from_offset is into the list's data.
typedef struct gpu_buffer_copy {
    void *from, *to;
    uint64_t from_offset, to_offset, size;
} gpu_buffer_copy;

typedef struct gpu_texels {
    void *texture;
    dio_region
        region;    // with no DIO_ALL. Its width and height are whole blocks, so they may reach past a small mip's edge
    uint32_t rows; // of blocks, in a layer
} gpu_texels;

static inline size_t dio_texels_size(const gpu_texels *texels, uint32_t row_pitch) {
    return (size_t)row_pitch * texels->rows * texels->region.layers;
}

typedef struct gpu_texture_write {
    gpu_texels to;
    uint64_t data_offset;
    uint32_t row_pitch;
} gpu_texture_write;

typedef struct gpu_texture_copy {
    gpu_texels from, to;
} gpu_texture_copy;

// A list writes a timer's timestamps in order from 0, and the last one sends them back.
typedef struct gpu_timestamp {
    void *timer;
    uint32_t index;
    bool is_last;
} gpu_timestamp;

typedef struct gpu_call_out {
    void (*callback)(void); // of the type that the back end's interop functions take
    void *user;
    gpu_pass target; // outside a pass; all zero if there is none
} gpu_call_out;

// A command takes up only as much of the union as it uses.
typedef struct gpu_command {
    gpu_command_kind kind;
    uint32_t size;
    union {
        gpu_pass pass;
        float viewport[6];
        uint32_t numbers[4]; // a scissor, a stencil reference or workgroup counts
        dio_rgba color;
        void *object; // a pipeline or bundle
        gpu_group_binding group;
        gpu_buffer_binding buffer;
        gpu_counts counts;
        gpu_buffer_copy buffer_copy;
        gpu_texture_write texture_write;
        gpu_texture_copy texture_copy;
        gpu_timestamp timestamp;
        char label[DIO_LABEL_SIZE];
        gpu_call_out call_out;
    };
} gpu_command;

typedef struct gpu_command_list {
    _Alignas(gpu_command) const char *commands; // so that a copy of them can follow the struct
    const char *data;
    size_t size, data_size;
    size_t bundled_size; // of the commands in the bundles that it runs
    bool may_wait;       // it has only dispatches, which can go with the pending uploads
} gpu_command_list;

// How many bytes of commands go into one pass of a back end's. A longer pass is ended and resumed.
//
// A driver keeps memory for every command of a pass until the pass has run. Lavapipe copies a bind group for each new
// dynamic offset, into a memory mapping of its own, and crashes once Linux allows no more of those (65,530).
static inline size_t dio_pass_budget(const dio_adapter *adapter) {
    return adapter->type == DIO_ADAPTER_CPU ? 256 << 10 : 4 << 20;
}

// The first command if `command` is NULL, and NULL after the last.
static inline const gpu_command *dio_next_command(const gpu_command_list *list, const gpu_command *command) {
    size_t offset = command ? (size_t)((const char *)command - list->commands) + command->size : 0;
    return offset < list->size ? (const gpu_command *)(list->commands + offset) : NULL;
}
