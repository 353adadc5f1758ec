#include "child.h"

#include "task.h"

#include <stdlib.h>

static const double dismissal_allowance = 10; // seconds

// ---- In the parent ----

bool child_start(const char *command_name, const settings *given, dio_process *out) {
    size_t count = 0;
    while (given->arguments[count]) count++;
    const char **arguments = must(calloc(count + 3, sizeof *arguments));
    arguments[0] = "diorama";
    arguments[1] = command_name;
    for (size_t i = 0; i < count; i++) arguments[i + 2] = given->arguments[i];
    bool started = ok(dio_process_start_self(arguments, out));
    free(arguments);
    return started;
}

static bool send_json(dio_process process, json_t *message) {
    char *text = must(json_dumps(must(message), JSON_COMPACT));
    bool is_sent = dio_process_send(process, text) == DIO_OK;
    free(text);
    json_decref(message);
    return is_sent;
}

void child_send(dio_process child, json_t *message) {
    send_json(child, message);
}

char *child_end(dio_process *child) {
    dio_process_exit end = {0};
    dio_process_destroy(*child, &end);
    *child = (dio_process){0};
    return end.status < 0 ? text_printf("the rendering process died: %s", end.reason)
                          : text_printf("the rendering process ended with status %d", (int)end.status);
}

// An empty message dismisses it.
void child_dismiss(dio_process *child) {
    const char *message = NULL;
    if (child->id && dio_process_send(*child, "") == DIO_OK) {
        while (dio_process_receive(*child, dismissal_allowance, &message) == DIO_OK && message) continue;
    }
    free(child_end(child));
}

// ---- In the child ----

void tell_parent(dio_process parent, json_t *message) {
    if (!send_json(parent, message)) _Exit(EXIT_FAILURE);
}

_Noreturn void die_telling_parent(dio_process parent) {
    tell_parent(parent, json_pack("{ss so}", "event", "dying", "error", json_text(failure_text())));
    _Exit(EXIT_FAILURE);
}

typedef struct order {
    void (*obey)(json_t *message, void *context);
    void *context;
    json_t *message;
} order;

static bool carry_out(void *context) {
    const order *current = context;
    current->obey(current->message, current->context);
    json_decref(current->message);
    return true;
}

void obey_parent(dio_process parent, void (*obey)(json_t *message, void *context), void *context) {
    order current = {obey, context, NULL};
    task working = {0};
    for (;;) {
        const char *text = NULL;
        if (dio_process_receive(parent, INFINITY, &text)) _Exit(EXIT_FAILURE);
        task_finish(&working);
        if (!*text) return;
        current.message = must(json_loads(text, 0, NULL));
        task_start(&working, carry_out, &current);
    }
}
