// What a hook's `discard` becomes in a kernel (src/render/core/hook_rewrite.c).
export var<private> isDiscarded: bool;
