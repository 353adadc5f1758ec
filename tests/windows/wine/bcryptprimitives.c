// Wine 8 lacks this DLL of Windows 10, from which Rust's standard library takes its random numbers.
#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T size);

BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T size) {
    return RtlGenRandom(bytes, (ULONG)size);
}
