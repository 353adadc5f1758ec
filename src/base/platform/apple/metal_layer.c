#include "base/platform/metal_layer.h"

#ifdef __APPLE__

#include <objc/message.h>
#include <objc/runtime.h>

// Objective-C's messages from C: objc_msgSend is cast to each method's own type.
#define GET(type, object, name) ((type (*)(id, SEL))objc_msgSend)(object, sel_registerName(name))
#define SET(type, object, name, value) ((void (*)(id, SEL, type))objc_msgSend)(object, sel_registerName(name), value)

void *dio_attach_metal_layer(void *cocoa_window) {
    id view = GET(id, cocoa_window, "contentView");
    id layer = GET(id, (id)objc_getClass("CAMetalLayer"), "layer");
    if (!layer) return layer;
    SET(double, layer, "setContentsScale:", GET(double, cocoa_window, "backingScaleFactor"));
    SET(id, view, "setLayer:", layer);
    SET(BOOL, view, "setWantsLayer:", YES);
    return layer;
}

#endif
