#include "image/primaries.h"

#include "base/precise.h"

#include <string.h>

static const dio_chromaticities rec709 = {{0.64, 0.33, 0.30, 0.60, 0.15, 0.06, 0.3127, 0.3290}};
// How OpenEXR marks channels that hold X, Y and Z themselves.
static const dio_chromaticities cie_xyz = {{1, 0, 0, 1, 0, 0, 1 / 3.0, 1 / 3.0}};

// From XYZ to the responses of the eye's cones: Lam, "Metamerism and Colour Constancy" (Bradford, 1985).
static const dio_affine bradford = {{{0.8951, -0.7502, 0.0389}, {0.2664, 1.7135, -0.0685}, {-0.1614, 0.0367, 1.0296}}};

static bool are_alike(const dio_chromaticities *a, const dio_chromaticities *b) {
    bool alike = true;
    for (size_t i = 0; i < 8; i++) alike &= fabs(a->xy[i] - b->xy[i]) < 5e-4;
    return alike;
}

// The matrix times the XYZ of the white, whose Y is 1.
static dio_dvec3 apply_to_white(const dio_affine *matrix, const dio_chromaticities *space) {
    double x = space->xy[6], y = space->xy[7];
    dio_affine white = {.c[3] = {x / y, 1, (1 - x - y) / y}}, product = dio_affine_multiply(matrix, &white);
    return dio_dvec3_of(product.c[3]);
}

static dio_affine diagonal(dio_dvec3 v) {
    return (dio_affine){{{v.x, 0, 0}, {0, v.y, 0}, {0, 0, v.z}}};
}

// The primaries, each scaled so that they add up to the white (SMPTE RP 177).
static bool rgb_to_xyz(const dio_chromaticities *space, dio_affine *out) {
    dio_affine primaries = {0}, inverse;
    for (size_t i = 0; i < 3; i++) {
        double x = space->xy[i * 2], y = space->xy[i * 2 + 1];
        memcpy(primaries.c[i], (double[]){x, y, 1 - x - y}, sizeof primaries.c[i]);
    }
    if (!(space->xy[7] > 0) || fabs(dio_affine_determinant(&primaries)) < 1e-6) return false;
    if (!dio_affine_invert(&primaries, &inverse)) return false;
    dio_affine scales = diagonal(apply_to_white(&inverse, space));
    *out = dio_affine_multiply(&primaries, &scales);
    return true;
}

// Von Kries adaptation in Bradford's cone space, so that the file's white stays white.
static dio_affine adaptation_to_d65(const dio_chromaticities *space) {
    dio_dvec3 from = apply_to_white(&bradford, space), to = apply_to_white(&bradford, &rec709);
    dio_affine gains = diagonal((dio_dvec3){to.x / from.x, to.y / from.y, to.z / from.z}), back = dio_affine_identity;
    dio_affine_invert(&bradford, &back);
    dio_affine adapted = dio_affine_multiply(&gains, &bradford);
    return dio_affine_multiply(&back, &adapted);
}

dio_color_conversion dio_conversion_to_rec709(const dio_chromaticities *from) {
    dio_color_conversion conversion = {0};
    dio_affine to_xyz, rec709_to_xyz, from_xyz;
    if (are_alike(from, &rec709) || !rgb_to_xyz(from, &to_xyz)) return conversion;
    if (!rgb_to_xyz(&rec709, &rec709_to_xyz) || !dio_affine_invert(&rec709_to_xyz, &from_xyz)) return conversion;
    dio_affine adaptation = are_alike(from, &cie_xyz) ? dio_affine_identity : adaptation_to_d65(from);
    dio_affine adapted = dio_affine_multiply(&adaptation, &to_xyz), whole = dio_affine_multiply(&from_xyz, &adapted);
    conversion.is_needed = dio_affine_fits_float(&whole);
    for (size_t i = 0; i < 3 && conversion.is_needed; i++) {
        conversion.columns[i] = (dio_color){(float)whole.c[i][0], (float)whole.c[i][1], (float)whole.c[i][2], 0};
    }
    return conversion;
}

void dio_convert_colors(const dio_color_conversion *conversion, dio_color *colors, size_t count) {
    const dio_color *columns = conversion->columns;
    for (size_t i = 0; conversion->is_needed && i < count; i++) {
        dio_color color = colors[i];
        // An infinite sun would otherwise become infinity minus infinity.
        for (int c = 0; c < 3; c++) color[c] = color[c] > 1e37f ? 1e37f : color[c];
        colors[i] = columns[0] * color[0] + columns[1] * color[1] + columns[2] * color[2];
        colors[i][3] = color[3];
    }
}
