//go:build unix

#include <dlfcn.h>

#include "newer.h"

uvgo_function uvgo_find(const char* name) { return (uvgo_function)dlsym(RTLD_DEFAULT, name); }
