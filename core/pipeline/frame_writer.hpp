#pragma once

#include "core/pipeline/frame_loop.hpp"
#include "core/pipeline/output_path.hpp"
#include "core/pipeline/resume_manifest.hpp"

namespace animate {

// The files that are written beside each image.
struct DumpFormats {
  bool npy = false;
  bool obj = false;
  bool depth = false;
  bool normal = false;
  bool id = false;
  bool camera = false;

  bool has_geometry_pass() const { return depth || normal || id; }
  bool operator==(const DumpFormats&) const = default;
};

struct OutputFormats : DumpFormats {
  bool png = true;
};

// Writes the output files of each frame of one scene. Thread-safe.
class FrameWriter {
 public:
  // `renderer`, whose driver is part of the resume key, is null if nothing is rendered.
  FrameWriter(const Scene& scene, const OutputPathPattern& output_pattern, OutputFormats formats,
              Renderer* renderer, bool has_manifest);

  // The PNG, if any, is the first.
  std::vector<Path> get_output_paths(int frame) const;
  void write_frame(const RenderedFrame& frame, StageTimings& timings) const;
  // Whether this same scene, options and driver have already written them.
  bool is_frame_up_to_date(int frame) const;

 private:
  // Blocks until the device has started, so it is not called before the first frame.
  ResumeManifest make_manifest() const;

  const Scene& scene_;
  OutputPathPattern output_pattern_;
  OutputFormats formats_;
  int npy_file_count_;
  Renderer* renderer_;
  bool has_manifest_;
};

}  // namespace animate
