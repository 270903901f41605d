#include "core/base/shared_library.hpp"

#include <dlfcn.h>

#include "core/base/error.hpp"

namespace animate {

void* load_library_symbol(const char* soname, const char* name) {
  void* const library = dlopen(soname, RTLD_LAZY);
  void* const symbol = library == nullptr ? nullptr : dlsym(library, name);
  if (symbol == nullptr) {
    throw EnvironmentError(std::format("cannot load {} from {}: {}", name, soname, dlerror()));
  }
  return symbol;
}

}  // namespace animate
