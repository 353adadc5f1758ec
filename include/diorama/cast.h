// Many cameras' pictures of a scene in one dispatch, by casting rays in compute. Layer: render.
//
// A view costs the CPU a few numbers and no pass, so this suits thousands of small pictures, and lenses that distort.
// The colour is that of the forward method, with direct light only and with shadows from rays. batch.h is the
// convenient way to it.
#ifndef DIORAMA_CAST_H
#define DIORAMA_CAST_H

#include <diorama/renderer.h>

// Each comment gives what one pixel holds. All but the colours are of the nearest surface at the pixel's centre,
// however clear or faint, and are 0 where there is none.
typedef enum dio_cast_output {
    DIO_CAST_COLOR,         // 4 bytes, RGBA with straight alpha
    DIO_CAST_FLOAT_COLOR,   // 4 floats; not together with the last
    DIO_CAST_DEPTH,         // a float, along the view axis
    DIO_CAST_NORMAL,        // 3 floats: the shading normal, in the world
    DIO_CAST_CAMERA_NORMAL, // 3 floats: the same along the view's `right`, `down` and `forward`
    DIO_CAST_ALBEDO,        // 3 floats
    DIO_CAST_ID,            // a uint32_t, from `object_ids`
    DIO_CAST_HIT,           // a dio_cast_hit
    DIO_CAST_SLOTS = 16,
} dio_cast_output;

// The point of a triangle that a pixel shows. The layout is frozen.
typedef struct dio_cast_hit {
    uint32_t surface_number; // 1 for the first surface of the scene's array, and so on
    uint32_t instance;       // its slot, or the index of its matrix
    uint32_t vertices[3];    // of its mesh
    float weights[3];
} dio_cast_hit;

// A count of pixels, and their box. With w and h the view's size, `reach` holds the greatest of 2 w - x, 2 h - y,
// x + w + 1 and y + h + 1, so that an empty one is all zeros. The layout is frozen.
typedef struct dio_cast_tally {
    uint32_t count;
    uint32_t reach[4];
} dio_cast_tally;

// The tallies of each object in each view, in this order.
typedef enum dio_cast_tally_kind {
    DIO_TALLY_VISIBLE,
    DIO_TALLY_FRAMED, // as if it were alone
    DIO_TALLY_BEYOND, // the same outside the picture, up to its own width and height from it
    DIO_TALLY_KINDS,
} dio_cast_tally_kind;

// A camera. It is trusted to hold finite numbers. The layout is frozen.
typedef struct dio_cast_view {
    dio_dvec3 eye;
    dio_vec3 right, down, forward; // of unit length, and at right angles
    // A point at (x, y, z) along those axes shows at focal * distort(x / z, y / z) + center, in pixels from the top
    // left corner. An orthographic view does not divide by z.
    dio_vec2 focal, center;
    float distortion[12]; // OpenCV's k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3 and s4
    float near_plane, far_plane;
    float exposure;                                    // multiplies the scene's
    float environment_rotation, environment_intensity; // in place of the environment's own
    bool is_orthographic;
    bool reserved[3];
    float widest_slope; // with distortion: the most that x / z and y / z reach together, where the model folds back
} dio_cast_view;

// Each comment starts with the default.
typedef struct dio_cast_options {
    size_t struct_size;
    const dio_cast_view *views;
    uint32_t view_count; // up to 65,535
    uint32_t width, height;
    uint32_t first_row, row_count; // 0 and DIO_ALL: the rows of each view that are cast

    // 0. An instance is part of object n, counted from 1, if its surface has an `id_attribute` and its value is n.
    uint32_t object_count;
    const uint32_t *object_ids; // one for each
    // NULL. The numbers of objects that each view moves, and for each view a column-major affine matrix of 16 numbers
    // for each of those, from where the scene has it to where the view shows it. Each ray tries all of these objects.
    const uint32_t *moved_objects;
    size_t moved_count;
    const double *moves;

    // A storage buffer for the pictures. Each output that is wanted starts at its offset there, a multiple of 4 bytes,
    // and holds the views' rows one after another.
    dio_buffer pixels;
    size_t offsets[DIO_CAST_SLOTS];
    // null. A storage buffer of DIO_TALLY_KINDS tallies for each object of each view, to which these rows are added.
    dio_buffer tallies;
    uint32_t outputs; // bit n stands for dio_cast_output n
    bool opengl_axes; // false. True negates the last two numbers of each camera normal.
    bool reserved[3];
} dio_cast_options;
DIO_DEFAULTS(dio_cast_options, dio_cast);

// The bytes in one pixel of an output; 0 for any other value.
DIO_API size_t dio_cast_pixel_size(dio_cast_output output);

// Records the work into `frame`, to which an error also sticks. Of the scene it reads the id, surfaces, lights,
// environment, backdrop, background, exposure, tone map, encoding, samples, `shadows` and `glass_shows_environment`.
// Only triangles are seen, with no hooks and no added light. It fails with DIO_UNSUPPORTED on a device with no compute
// and in a browser, and with DIO_LIMIT for a scene that the path tracer could not hold.
DIO_API dio_status dio_renderer_cast_views(dio_renderer renderer, dio_frame frame, const dio_scene *scene,
                                           const dio_cast_options *options);

#endif
