// Public STL files, against the counts and boxes that a separate reader, written with NumPy, finds in them.
#include "base/error.h"
#include "gltf/staged.h"

static void public_files_have_their_triangles(void **state) {
    static const struct {
        const char *name;
        uint64_t solids, triangles;
        dio_dvec3 low, high;
    } files[] = {
        {"3DSMaxExport.STL", 1, 2000, {-27.37004, -2.4281218, 9.69857}, {29.664497, 45.91314, 62.342556}},
        {"Spider_ascii.stl", 1, 1368, {-3.114895, -4, -1.649329}, {3.114895, 4, 1.649329}},
        {"Spider_binary.stl", 1, 1368, {-3.114895, -4, -1.649329}, {3.114895, 4, 1.649329}},
        {"Wuson.stl", 1, 3732, {-0.459976, -0.000566, -1.622242}, {0.459976, 1.515251, 1.622242}},
        {"sphereWithHole.stl", 1, 285, {0, 0, 0}, {3, 3, 3}},
        {"triangle.stl", 1, 1, {-1, -1, 0}, {1, 1, 0}},
        {"triangle_with_empty_solid.stl", 1, 1, {-1, -1, 0}, {1, 1, 0}},
        {"triangle_with_two_solids.stl", 2, 2, {-1, -1, 0}, {3, 3, 0}},
    };
    for (size_t i = 0; i < DIO_COUNT_OF(files); i++) {
        staged scene = stage_file(shared_path(DIO_PATH("corpus/formats/assimp/STL/%s", files[i].name)));
        assert_int_equal(dio_model_count(scene.model, DIO_MODEL_WARNINGS), 0);
        assert_int_equal(scene.content.surface_count, files[i].solids);
        assert_int_equal(scene.content.triangle_count, files[i].triangles);
        dio_dvec3 center, low = {files[i].low.x, files[i].low.z, -files[i].high.y}; // Z is turned upwards
        dio_dvec3 high = {files[i].high.x, files[i].high.z, -files[i].low.y};
        dio_bounds box;
        assert_ok(dio_stage_get_bounds(scene.stage, 0, &center, &box));
        assert_point(box.min, low.x - center.x, low.y - center.y, low.z - center.z, 1e-5);
        assert_point(box.max, high.x - center.x, high.y - center.y, high.z - center.z, 1e-5);
        unstage(&scene);
    }
}

TEST_MAIN(TEST(public_files_have_their_triangles))
