#include "core/io/gltf/gltf_uri.hpp"

#include "tests/support/catch.hpp"

namespace animate {
namespace {

std::string decode_base64_uri(const std::string& encoded) {
  const JsonDocument document = parse_json("a.gltf", quote_json_string("data:;base64," + encoded));
  return decode_data_uri(JsonValue(document));
}

TEST_CASE("decode_data_uri accepts whitespace and optional padding") {
  CHECK(decode_base64_uri("").empty());
  CHECK(decode_base64_uri("YQ==") == "a");
  CHECK(decode_base64_uri("YWJjZGU") == "abcde");
  CHECK(decode_base64_uri("YWJjZ\r\nGVm Z2g=\n") == "abcdefgh");
  CHECK(decode_base64_uri("+/+/////") == "\xFB\xFF\xBF\xFF\xFF\xFF");
}

TEST_CASE("decode_data_uri rejects other characters and excess padding") {
  const std::string encoded = GENERATE("YW*jZGVmZ2g=", "YWJj=", "YQ===", "YWJj\u00e9AAAA");
  CHECK_CONTAINS(capture_input_error([&] { decode_base64_uri(encoded); }), "not base64");
}

}  // namespace
}  // namespace animate
