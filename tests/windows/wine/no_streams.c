// Runs the command line that is its argument as a service would: with no console and no standard streams.
#include <windows.h>

int main(int count, char **arguments) {
    STARTUPINFOA start = {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES};
    PROCESS_INFORMATION child;
    DWORD status = 127;
    if (count == 2 &&
        CreateProcessA(NULL, arguments[1], NULL, NULL, FALSE, DETACHED_PROCESS, NULL, NULL, &start, &child)) {
        WaitForSingleObject(child.hProcess, INFINITE);
        GetExitCodeProcess(child.hProcess, &status);
    }
    return (int)status;
}
