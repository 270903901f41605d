#include "core/pipeline/frame_writer.hpp"

#include <array>
#include <format>

#include "core/base/hash.hpp"
#include "core/image/encode.hpp"
#include "core/pipeline/mesh_export.hpp"
#include "core/pipeline/pass_export.hpp"

namespace animate {
namespace {

struct PassFormat {
  bool DumpFormats::* is_enabled;
  const char* suffix;
  std::string (*encode_frame)(const RenderedFrame&);
};

constexpr auto pass_formats = std::to_array<PassFormat>({
    {&DumpFormats::depth, ".depth.npy",
     [](const RenderedFrame& frame) { return encode_depth_npy(frame.geometry); }},
    {&DumpFormats::normal, ".normal.npy",
     [](const RenderedFrame& frame) { return encode_normal_npy(frame.geometry); }},
    {&DumpFormats::id, ".id.npy",
     [](const RenderedFrame& frame) { return encode_id_npy(frame.geometry); }},
    {&DumpFormats::camera, ".camera.json",
     [](const RenderedFrame& frame) {
       return encode_camera_json(frame.camera, *frame.evaluated_scene.scene);
     }},
});

}  // namespace

FrameWriter::FrameWriter(const Scene& scene, const OutputPathPattern& output_pattern,
                         OutputFormats formats, Renderer* renderer, bool has_manifest)
    : scene_(scene),
      output_pattern_(output_pattern),
      formats_(formats),
      npy_file_count_(formats.npy ? count_source_meshes(scene) : 0),
      renderer_(renderer),
      has_manifest_(has_manifest) {}

ResumeManifest FrameWriter::make_manifest() const {
  const std::string driver = renderer_ != nullptr ? renderer_->get_device_description() : "";
  return {output_pattern_.get_directory() / std::format(".{}.resume", scene_.file.stem().string()),
          hash_bytes(driver, scene_.load_info.content_hash)};
}

std::vector<Path> FrameWriter::get_output_paths(int frame) const {
  std::vector<Path> files;
  if (formats_.png) files.push_back(output_pattern_.get_image_path(scene_.file, frame));
  const std::string stem = format_frame_stem(scene_.file, frame);
  for (int mesh_index = 0; mesh_index < npy_file_count_; ++mesh_index) {
    files.push_back(output_pattern_.get_directory() /
                    std::format("{}.mesh{}.npy", stem, mesh_index));
  }
  if (formats_.obj) files.push_back(output_pattern_.get_directory() / (stem + ".obj"));
  for (const PassFormat& pass : pass_formats) {
    if (formats_.*pass.is_enabled) {
      files.push_back(output_pattern_.get_directory() / (stem + pass.suffix));
    }
  }
  return files;
}

void FrameWriter::write_frame(const RenderedFrame& frame, StageTimings& timings) const {
  const std::vector<Path> files = get_output_paths(frame.evaluated_scene.frame);
  if (files.empty()) return;
  std::vector<std::string> contents;
  timings.measure_stage(StageTimings::encode, [&] {
    if (formats_.npy) contents = encode_npy_files(frame.evaluated_scene);
    if (formats_.obj) contents.push_back(encode_obj(frame.evaluated_scene));
    for (const PassFormat& pass : pass_formats) {
      if (formats_.*pass.is_enabled) contents.push_back(pass.encode_frame(frame));
    }
    const PixelFormat pixel_format =
        scene_.render_settings.transparent ? PixelFormat::rgba : PixelFormat::rgb;
    if (formats_.png) contents.insert(contents.begin(), encode_png(frame.image, pixel_format));
  });
  timings.measure_stage(StageTimings::write, [&] {
    for (size_t index = 0; index < files.size(); ++index) write_file(files[index], contents[index]);
    if (has_manifest_) make_manifest().record_frame(frame.evaluated_scene.frame, contents);
  });
}

bool FrameWriter::is_frame_up_to_date(int frame) const {
  return has_manifest_ && make_manifest().is_up_to_date(frame, get_output_paths(frame));
}

}  // namespace animate
