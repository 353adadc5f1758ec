// Formats that people mistake for ones that can be read. The message names the format, and a way to convert it.
#include "formats/format.h"

static const char in_blender[] = "import it into Blender and export glTF";
static const char with_assimp[] = "convert it with `assimp export FILE model.glb`";
static const char in_freecad[] = "open it in FreeCAD and export glTF or STL";
static const char in_its_program[] = "export glTF, FBX or OBJ from the program that made it";
static const char unpack[] = "unpack it first, or pack it again as a zip";
static const char to_ply[] = "open it in CloudCompare and save it as PLY";
static const char to_mesh[] =
    "draw it with a splat viewer, or export a mesh or plain points from the program that made it";

typedef struct known_format {
    const char *name, *advice;
    const char *start;  // the file's first bytes, or NULL
    const char *within; // text that must stand near the start, or NULL
    const char *ending; // of the file's name, where the content cannot tell; or NULL
} known_format;

// Those with an ending come first, since a compressed file's content says only that it is compressed.
static const known_format known_formats[] = {
    {"a Blender file (.blend)", "open it in Blender and export glTF", "BLENDER", NULL, ".blend"},
    {"Gaussian splats", to_mesh, "NGSP", NULL, ".spz"},
    {"Gaussian splats", to_mesh, NULL, NULL, ".splat"},
    {"Gaussian splats", to_mesh, NULL, NULL, ".ksplat"},
    {"a 3ds Max scene", in_its_program, NULL, NULL, ".max"},
    {"a SolidWorks part", in_its_program, NULL, NULL, ".sldprt"},
    {"a 3D Studio file (.3ds)", with_assimp, NULL, NULL, ".3ds"},
    {"an IGES model", in_freecad, NULL, NULL, ".igs"},
    {"an IGES model", in_freecad, NULL, NULL, ".iges"},
    {"a DXF drawing", in_freecad, "AutoCAD Binary DXF", NULL, ".dxf"},
    {"a list of points (.xyz)", to_ply, NULL, NULL, ".xyz"},
    {"a SketchUp model", in_its_program, "\xff\xfe\xff\x0eS", NULL, ".skp"},
    {"a Cinema 4D scene", in_its_program, NULL, NULL, ".c4d"},
    {"a Maya scene", in_its_program, "//Maya ASCII", NULL, ".mb"},
    {"an IFC building model", "convert it with `IfcConvert FILE model.glb`", "ISO-10303-21", "'IFC", ".ifc"},
    {"a STEP model", in_freecad, "ISO-10303-21", NULL, ".step"},
    {"a STEP model", in_freecad, NULL, NULL, ".stp"},
    {"COLLADA (.dae)", with_assimp, "<", "<COLLADA", ".dae"},
    {"X3D", with_assimp, "<", "<X3D", NULL},
    {"AMF", with_assimp, "<", "<amf", NULL},
    {"VRML", in_blender, "#VRML V", NULL, NULL},
    {"an Alembic cache", in_blender, "Ogawa\xff", NULL, ".abc"},
    {"a Rhino model", in_its_program, "3D Geometry File Format", NULL, ".3dm"},
    {"a DirectX model (.x)", with_assimp, "xof 03", NULL, NULL},
    {"an OFF mesh", with_assimp, "OFF\n", NULL, ".off"},
    {"a LAS or LAZ point cloud", to_ply, "LASF", NULL, NULL},
    {"an E57 point cloud", to_ply, "ASTM-E57", NULL, NULL},
    {"a PCD point cloud", to_ply, "# .PCD", NULL, NULL},
    {"a bare Draco stream", "convert it with `draco_decoder -i FILE -o model.ply`", "DRACO\2", NULL, NULL},
    {"a RAR archive", unpack, "Rar!\x1a\7", NULL, NULL},
    {"a 7-Zip archive", unpack, "7z\xbc\xaf", NULL, NULL},
    {"compressed with gzip", unpack, "\x1f\x8b\x08", NULL, NULL},
    {"compressed with Zstandard, as a Blender file (.blend) may be", "unpack it, or open it in Blender and export glTF",
     "\x28\xb5\x2f\xfd", NULL, NULL},
};

static dio_status refuse(const char *name, const char *advice) {
    return dio_fail_with_fix(DIO_UNSUPPORTED, "", "Convert the file as the message says.",
                             "the file is %s, which cannot be read; %s", name, advice);
}

dio_status dio_refuse_splats(void) {
    return refuse("Gaussian splats", to_mesh);
}

dio_status dio_refuse_known_format(model_bytes file, const char *name) {
    file = without_byte_order_mark(file);
    for (size_t i = 0; i < DIO_COUNT_OF(known_formats); i++) {
        const known_format *known = &known_formats[i];
        bool by_content = known->start && starts_with(file, known->start) &&
                          (!known->within || dio_has_text(file, 4096, known->within));
        bool by_name = name && known->ending && dio_has_ending(name, known->ending);
        if (by_content || by_name) return refuse(known->name, known->advice);
    }
    return DIO_OK;
}
