#include "formats/crowd/exr.h"

#include <tinyexr.h>

#include <cstdlib>
#include <memory>
#include <string>

#include "base/error.h"

namespace posebake::crowd {

FloatImage::FloatImage(int columns, int rows) : width(columns), height(rows) {
  for (std::vector<float>& channel : channels) channel.resize(static_cast<size_t>(width) * height);
}

void write_exr(const FloatImage& image, OutputFile& out) {
  // The format lists channels by name.
  std::array<EXRChannelInfo, 4> names{{{"A"}, {"B"}, {"G"}, {"R"}}};
  std::array<int, 4> types{};
  types.fill(TINYEXR_PIXELTYPE_FLOAT);
  std::array<unsigned char*, 4> planes{};
  for (size_t i = 0; i < planes.size(); ++i)
    planes[i] = reinterpret_cast<unsigned char*>(const_cast<float*>(image.channels[3 - i].data()));
  std::string software = "posebake";
  EXRAttribute author{"software", "string", reinterpret_cast<unsigned char*>(software.data()),
                      static_cast<int>(software.size())};

  EXRHeader header;
  InitEXRHeader(&header);
  header.num_channels = names.size();
  header.channels = names.data();
  header.pixel_types = header.requested_pixel_types = types.data();
  header.compression_type = TINYEXR_COMPRESSIONTYPE_NONE;
  header.num_custom_attributes = 1;
  header.custom_attributes = &author;
  EXRImage pixels;
  InitEXRImage(&pixels);
  pixels.num_channels = planes.size();
  pixels.images = planes.data();
  pixels.width = image.width;
  pixels.height = image.height;

  unsigned char* bytes = nullptr;
  const size_t size = SaveEXRImageToMemory(&pixels, &header, &bytes, nullptr);
  const std::unique_ptr<unsigned char, void (*)(void*)> owner(bytes, std::free);
  if (size == 0) throw Error(Place::of_file(out.path().string()), "tinyexr could not encode it", {}, Fault::system);
  out.write({reinterpret_cast<const char*>(bytes), size});
}

}  // namespace posebake::crowd
