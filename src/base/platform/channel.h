// A stream of bytes each way between a process and a child that is a fresh start of its executable. A forked copy would
// inherit drivers and locks in mid-use. process.c makes messages of the bytes.
#pragma once

#include <diorama/platform.h>

// In the child's environment, it names the child's end.
#define DIO_CHANNEL_VARIABLE "DIORAMA_PARENT_CHANNEL"

// The system's own names for both.
typedef struct dio_channel {
    intptr_t child; // 0 in the child itself
    intptr_t end;
} dio_channel;

dio_status dio_channel_to_new_child(const char *const *arguments, dio_channel *out);
bool dio_channel_to_parent(dio_channel *out);

dio_status dio_channel_send(dio_channel channel, const void *bytes, size_t size);

// Waits for some bytes, and *out_size is 0 if none came. Returns false once the other process has gone.
bool dio_channel_receive(dio_channel channel, double seconds, void *bytes, size_t size, size_t *out_size);

// As dio_process_destroy.
void dio_channel_close(dio_channel channel, dio_process_exit *out_exit);
