#include "commands.h"
#include "failure.h"

#include <diorama/gpu.h>

#include <stdlib.h>

enum { MOST_ADAPTERS = 64 };

static const char *const type_names[] = {
    [DIO_ADAPTER_DISCRETE] = "discrete",
    [DIO_ADAPTER_INTEGRATED] = "integrated",
    [DIO_ADAPTER_OTHER] = "other",
    [DIO_ADAPTER_CPU] = "cpu",
};

static json_t *describe_adapter(size_t index, const dio_adapter *adapter) {
    return must(json_pack("{si ss ss so so}", "index", (int)index, "backend", dio_backend_name(adapter->backend),
                          "type", type_names[adapter->type], "name", json_text(adapter->name), "driver",
                          json_text(adapter->driver)));
}

int run_adapters(settings *given) {
    dio_adapter adapters[MOST_ADAPTERS];
    size_t count = 0;
    if (!ok(dio_list_adapters(adapters, MOST_ADAPTERS, &count))) return report_failure(EXIT_FAILURE);
    json_t *list = must(json_array());
    for (size_t i = 0; i < count && i < MOST_ADAPTERS; i++) {
        const dio_adapter *adapter = &adapters[i];
        if (given->backend != DIO_BACKEND_AUTO && given->backend != (int)adapter->backend) continue;
        json_array_append_new(list, describe_adapter(i, adapter));
        if (given->json) continue;
        print_line(stdout, "%zu  %-6s  %-10s  %s%s%s", i, dio_backend_name(adapter->backend), type_names[adapter->type],
                   adapter->name, *adapter->driver ? ", " : "", adapter->driver);
    }
    bool found = json_array_size(list) > 0;
    if (found && given->json) print_json(json_incref(list));
    json_decref(list);
    if (found) return EXIT_SUCCESS;
    set_failure("no adapter for --backend %s: install a driver; Mesa's lavapipe needs no GPU",
                choice_name("backend", given->backend));
    return report_failure(EXIT_FAILURE);
}
