// Functions that the oldest supported libuv lacks. A shared library may be
// newer than the headers, so one that they do not declare is looked up.
#ifndef UVGO_NEWER_H
#define UVGO_NEWER_H

#include "uvgo.h"

typedef void (*uvgo_function)(void);

// The loaded libuv's function of that name, or NULL.
uvgo_function uvgo_find(const char* name);

#define UVGO_LOADED(minor, function) (uv_version() >= (0x010000 | (minor) << 8) ? (function) : NULL)

// Each UVGO_SINCE macro gives a function that was added in that release, or NULL if the
// loaded libuv is older.
#if UV_VERSION_HEX >= 0x012d00
#define UVGO_SINCE_45(name) UVGO_LOADED(45, (uvgo_function)name)
#else
#define UVGO_SINCE_45(name) UVGO_LOADED(45, uvgo_find(#name))
#endif

#if UV_VERSION_HEX >= 0x013200
#define UVGO_SINCE_50(name) UVGO_LOADED(50, (uvgo_function)name)
#else
#define UVGO_SINCE_50(name) UVGO_LOADED(50, uvgo_find(#name))
#endif

#if UV_VERSION_HEX >= 0x013400
#define UVGO_SINCE_52(name) UVGO_LOADED(52, (uvgo_function)name)
#else
#define UVGO_SINCE_52(name) UVGO_LOADED(52, uvgo_find(#name))
#endif

#endif
