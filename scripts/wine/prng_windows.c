// A bcryptprimitives.dll for Wine 8, which has none. Go's runtime does not
// start without its ProcessPrng. Real Windows never needs this file.
#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) {
  while (size > 0) {
    ULONG n = size > MAXLONG ? MAXLONG : (ULONG)size;
    if (!RtlGenRandom(data, n)) return FALSE;
    data += n;
    size -= n;
  }
  return TRUE;
}
