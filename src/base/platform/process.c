// Messages over a channel. Each ends with a NUL.
#include "base/error.h"
#include "base/handle.h"
#include "base/memory.h"
#include "base/platform/channel.h"
#include "base/platform/clock.h"
#include "base/platform/thread.h"

#include <math.h>
#include <string.h>

enum { READ_SIZE = 1 << 16, LONGEST_WAIT_SECONDS = 60 };

typedef struct process_state {
    dio_channel channel;
    dio_mutex sending;
    DIO_ARRAY(char) received;
    size_t next, searched; // where the next message starts, and up to where it is known not to end
} process_state;

static const dio_kind process_kind = {"process"};

// Takes over the channel, even if it fails.
static dio_status wrap(dio_channel channel, dio_process *out) {
    process_state *state = dio_allocate(1, sizeof *state);
    if (state) *state = (process_state){.channel = channel, .sending = DIO_MUTEX_INIT};
    dio_status status = state ? dio_handle_create(&process_kind, state, &out->id) : DIO_OUT_OF_MEMORY;
    if (!status) return DIO_OK;
    dio_channel_close(channel, NULL);
    dio_free(state);
    return status;
}

dio_status dio_process_start_self(const char *const *arguments, dio_process *out) {
    DIO_REQUIRE(arguments);
    DIO_REQUIRE(out);
    dio_channel channel;
    DIO_TRY(dio_channel_to_new_child(arguments, &channel));
    return wrap(channel, out);
}

dio_status dio_process_open_parent(dio_process *out) {
    DIO_REQUIRE(out);
    dio_channel channel;
    if (!dio_channel_to_parent(&channel)) return dio_fail(DIO_STATE, "", "this process has no channel to a parent");
    return wrap(channel, out);
}

void dio_process_destroy(dio_process process, dio_process_exit *out_exit) {
    process_state *state = dio_handle_destroy(&process_kind, process.id);
    if (!state) return;
    dio_channel_close(state->channel, out_exit);
    dio_mutex_destroy(&state->sending);
    dio_free(state->received.items);
    dio_free(state);
}

dio_status dio_process_send(dio_process process, const char *message) {
    process_state *state = dio_handle_get(&process_kind, process.id, "process");
    if (!state) return DIO_HANDLE;
    DIO_REQUIRE(message);
    dio_mutex_lock(&state->sending);
    dio_status status = dio_channel_send(state->channel, message, strlen(message) + 1);
    dio_mutex_unlock(&state->sending);
    return status;
}

static const char *take_message(process_state *state) {
    if (state->searched == state->received.count) return NULL;
    const char *start = state->received.items, *message = start + state->next;
    const char *end = memchr(start + state->searched, '\0', state->received.count - state->searched);
    state->searched = end ? (size_t)(end + 1 - start) : state->received.count;
    if (end) state->next = state->searched;
    return end ? message : NULL;
}

static dio_status read_more(process_state *state, double seconds, size_t *out_size) {
    if (state->next) {
        state->searched = state->received.count -= state->next;
        memmove(state->received.items, state->received.items + state->next, state->received.count);
        state->next = 0;
    }
    DIO_TRY(dio_array_reserve(&state->received, state->received.count + READ_SIZE));
    char *room = state->received.items + state->received.count;
    if (!dio_channel_receive(state->channel, seconds, room, READ_SIZE, out_size)) {
        return dio_fail(DIO_IO, "process", "the other process has gone");
    }
    state->received.count += *out_size;
    return DIO_OK;
}

dio_status dio_process_receive(dio_process process, double timeout, const char **out_message) {
    process_state *state = dio_handle_get(&process_kind, process.id, "process");
    if (!state) return DIO_HANDLE;
    DIO_REQUIRE(out_message);
    const double deadline = dio_now() + timeout;
    const char *message;
    while (!(message = take_message(state))) {
        double left = fmin(fmax(deadline - dio_now(), 0), LONGEST_WAIT_SECONDS);
        size_t size = 0;
        DIO_TRY(read_more(state, left, &size));
        if (!size && left == 0) break;
    }
    *out_message = message;
    return DIO_OK;
}
