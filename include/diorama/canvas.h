// Text, rectangles, images and lines, on the screen or in the world. Layer: canvas.
//
//     dio_canvas_clear(canvas);
//     dio_canvas_rect(canvas, (dio_rect){16, 16, 200, 40}, (dio_rect_style){.color = {0, 0, 0, 0.6f}, .radius = 8});
//     dio_canvas_text(canvas, (dio_vec2){28, 26}, "Score: 120", NULL);
//     dio_canvas_draw(canvas, frame, target, NULL); // after the renderer
//
// A canvas is a list of things to draw, each over those before it. x goes right and y goes down. Colours are linear
// with straight alpha, as everywhere, and reach the target without exposure or tone mapping. A number that is not
// finite, and a size that is negative, is DIO_ARGUMENT.
#ifndef DIORAMA_CANVAS_H
#define DIORAMA_CANVAS_H

#include <diorama/font.h>
#include <diorama/frame.h>
#include <diorama/surface.h>

DIO_HANDLE_TYPE(dio_canvas);

// A canvas counts as one of its device's resources: for the rule on threads, and in that it ends with the device.
DIO_API dio_status dio_canvas_create(dio_gpu gpu, dio_canvas *out);
DIO_API void dio_canvas_destroy(dio_canvas canvas);

// Empties the list. What is added next is on the screen, in pixels, and is not clipped.
DIO_API dio_status dio_canvas_clear(dio_canvas canvas);

// Draws the list over what the target holds, in a pass of its own, and keeps it. Things in the world need `camera`,
// which may otherwise be NULL, and are hidden by the target's depth if it has one. An error also sticks to the frame.
DIO_API dio_status dio_canvas_draw(dio_canvas canvas, dio_frame frame, dio_target target, const dio_camera *camera);

// ---- Where things go ----
//
// Each of the first three calls chooses the space of what is added after it, and ends any clipping.

// From the target's top left corner, with `scale` pixels to a unit: pass dio_input's `scale`.
DIO_API dio_status dio_canvas_on_screen(dio_canvas canvas, float scale);

// On a plane in the world, such as a sign. `right` and `down` are one unit along x and y.
DIO_API dio_status dio_canvas_on_plane(dio_canvas canvas, dio_dvec3 origin, dio_vec3 right, dio_vec3 down);

// Flags.
typedef enum dio_billboard {
    DIO_BILLBOARD_PIXELS = 1, // it has the same size at any distance
    DIO_BILLBOARD_ON_TOP = 2, // nothing hides it
} dio_billboard;

// Round a point in the world and facing the camera, such as a name over a head. A unit is `scale` world units, or that
// many pixels with DIO_BILLBOARD_PIXELS.
DIO_API dio_status dio_canvas_on_billboard(dio_canvas canvas, dio_dvec3 origin, float scale, uint32_t flags);

// From the top left corner. Its layout is frozen.
typedef struct dio_rect {
    float x, y, width, height;
} dio_rect;

// Cuts what is added after it to a rectangle of the present space; NULL stops that.
DIO_API dio_status dio_canvas_clip(dio_canvas canvas, const dio_rect *rect);

// ---- Shapes ----

// Fields that an initialiser leaves out add nothing. Its layout is frozen.
typedef struct dio_rect_style {
    dio_rgba color;
    float radius;       // of the corners; half of a square's side or more makes a circle
    float border_width; // inside the rectangle
    dio_rgba border_color;
} dio_rect_style;

// Its edges are smooth, so put them on whole pixels to keep them sharp.
DIO_API dio_status dio_canvas_rect(dio_canvas canvas, dio_rect rect, dio_rect_style style);

// A line with round ends.
DIO_API dio_status dio_canvas_line(dio_canvas canvas, dio_vec2 from, dio_vec2 to, float width, dio_rgba color);

// The same between two points of the world, whatever the present space. `width` is in pixels.
DIO_API dio_status dio_canvas_world_line(dio_canvas canvas, dio_dvec3 from, dio_dvec3 to, float width, dio_rgba color);

// Each comment starts with the default.
typedef struct dio_image_style {
    size_t struct_size;
    dio_rect part;      // (0, 0, 1, 1), all of the texture. A negative width or height flips it.
    dio_rgba tint;      // white
    float radius;       // 0, of the corners
    bool nearest;       // false. True keeps pixel art sharp, and suits a format that cannot be filtered.
    bool premultiplied; // false, as in a PNG. True for what a renderer has drawn.
    bool reserved[2];
} dio_image_style;
DIO_DEFAULTS(dio_image_style, dio_image_style);

// Shows a 2D texture, which is borrowed until the canvas is cleared. A float format holds linear light, and any other
// holds sRGB.
DIO_API dio_status dio_canvas_image(dio_canvas canvas, dio_rect rect, dio_texture texture,
                                    const dio_image_style *style);

// Its layout is frozen, and is that of Dear ImGui's vertex.
typedef struct dio_canvas_vertex {
    dio_vec2 position, uv;
    uint8_t srgb[4]; // red, green, blue and straight alpha
} dio_canvas_vertex;

// Triangles of your own, or of a GUI library's, with no smoothing of their edges. Each has three `indices`. `texture`
// may be null; otherwise it multiplies their colours, as an image would.
DIO_API dio_status dio_canvas_triangles(dio_canvas canvas, const dio_canvas_vertex *vertices, size_t vertex_count,
                                        const uint16_t *indices, size_t index_count, dio_texture texture);

// ---- Text ----

// Each comment starts with the default.
typedef struct dio_text_style {
    size_t struct_size;
    dio_font font;  // null, the built-in one, which also stands in for characters that this one lacks
    float size;     // 16: the em, as in CSS
    dio_rgba color; // white
    // (0, 0): which point of the text's box is put at the position, from the top left to (1, 1), the bottom right.
    // x also aligns the lines, so 0.5 centres them.
    dio_vec2 anchor;
    float max_width;        // INFINITY. Longer lines are broken, at spaces where they have any.
    uint32_t max_lines;     // UINT32_MAX. Text that needs more ends in an ellipsis.
    float line_height;      // 1.25, times `size`
    float outline;          // 0: how far an outline reaches from the letters, up to a tenth of `size`
    dio_rgba outline_color; // black
    uint32_t reserved;
} dio_text_style;
DIO_DEFAULTS(dio_text_style, dio_text_style);

// Adds UTF-8 text, in which '\n' starts a line. A character that no font has, and a byte that is no character, shows as
// the font's box. Fails with DIO_LIMIT if the text added since the last clear has too many different glyphs.
DIO_API dio_status dio_canvas_text(dio_canvas canvas, dio_vec2 position, const char *text, const dio_text_style *style);

// The width and the height of that text's box.
DIO_API dio_status dio_canvas_measure_text(dio_canvas canvas, const char *text, const dio_text_style *style,
                                           dio_vec2 *out_size);

#endif
