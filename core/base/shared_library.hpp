#pragma once

namespace animate {

// Loads the library `soname` on first use, so that start-up does not pay for it, and returns the
// address of its symbol `name`. Throws EnvironmentError if either is missing.
void* load_library_symbol(const char* soname, const char* name);

template <class Function>
Function* load_library_function(const char* soname, const char* name) {
  return reinterpret_cast<Function*>(load_library_symbol(soname, name));
}

}  // namespace animate
