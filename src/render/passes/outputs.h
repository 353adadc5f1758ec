// The outputs of include/diorama/outputs.h. They are drawn together, in as few passes as the device's limits allow.
#pragma once

#include "render/view/view.h"

dio_status dio_outputs_pass(const dio_pass_context *context, const dio_pass_view *view);
