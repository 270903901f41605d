#pragma once

#include <archive.h>
#include <archive_entry.h>

#include "core/base/shared_library.hpp"

// The address of a libarchive function. The library is loaded on first use, because it and its
// dependencies, such as libxml2 and ICU, would double the time of dynamic linking at start-up.
#define ANIMATE_LIBARCHIVE(name)                                                 \
  ([] {                                                                          \
    static auto* const function =                                                \
        load_library_function<decltype(name)>(ANIMATE_LIBARCHIVE_SONAME, #name); \
    return function;                                                             \
  }())
