#pragma once

#include "core/io/load_context.hpp"

namespace animate {

bool is_data_uri(const JsonValue& uri);
std::string decode_data_uri(const JsonValue& uri);

// The contents of a data URI, or of a file relative to the glTF file. Remote URIs are rejected.
std::string read_uri(const JsonValue& uri, LoadContext& context);

}  // namespace animate
