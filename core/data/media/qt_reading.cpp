// The formats that Qt decodes, with the checks and the turns that it leaves out.
#include <QBuffer>
#include <QImage>
#include <QImageReader>
#include <QtEndian>
#include <cstring>
#include <mutex>

#include "core/data/media/formats.h"

namespace kiln::formats {
namespace {

// Qt fills the rest of a BMP or a JPEG that is cut short with gray or black, and reports success.
bool isWholeBmp(QIODevice& file) {
  const QByteArray header = file.peek(6);
  return header.size() == 6 && qFromLittleEndian<quint32>(header.constData() + 2) <= file.size();
}

bool isWholeJpeg(QIODevice& file) {
  constexpr uchar kEndOfImage = 0xD9;
  const QByteArray bytes = file.peek(file.size());
  for (qsizetype at = bytes.indexOf('\xFF'); at >= 0 && at + 1 < bytes.size(); at = bytes.indexOf('\xFF', at + 1)) {
    const auto marker = static_cast<uchar>(bytes[at + 1]);
    if (marker == kEndOfImage) return true;
    // Segments are stepped over, since a thumbnail inside one has an end marker of its own.
    const bool isRestartOrStart = marker >= 0xD0 && marker <= 0xD8;
    const bool opensSegment = marker >= 0xC0 && marker != 0xFF && !isRestartOrStart;
    if (opensSegment && at + 3 < bytes.size()) at += 1 + qFromBigEndian<quint16>(bytes.constData() + at + 2);
  }
  return false;
}

// A WebP file is a header of 12 bytes, then chunks of a name, a length and a body that is padded to an even length.
QByteArray exifOfWebp(const QByteArray& bytes) {
  for (qsizetype at = 12; at + 8 <= bytes.size();) {
    const qsizetype length = qFromLittleEndian<quint32>(bytes.constData() + at + 4);
    if (bytes.mid(at, 4) == "EXIF") return bytes.mid(at + 8, length);
    at += 8 + length + length % 2;
  }
  return {};
}

Array readWebp(QIODevice& file) {
  QByteArray bytes = file.readAll();
  if (qint64{qFromLittleEndian<quint32>(bytes.constData() + 4)} + 8 > bytes.size()) throw truncated();
  // Qt refuses a file that is shorter than the header that it peeks at, as that of a plain colour can be.
  constexpr int kPeekedBytes = 64;
  bytes = bytes.leftJustified(kPeekedBytes, '\0');
  QBuffer buffer(&bytes);
  return upright(decodeWithQt(buffer, "webp"), orientationIn(exifOfWebp(bytes)));
}

Extent extentOf(QSize size) {
  return {static_cast<std::size_t>(size.width()), static_cast<std::size_t>(size.height())};
}

Array rowsOf(const QImage& image, Scalar scalar, int lanes) {
  Array picture = blankPicture(scalar, lanes, extentOf(image.size()));
  const std::size_t rowBytes = image.width() * picture.shape.element.size;
  for (int y = 0; y < image.height(); ++y) {
    std::memcpy(picture.bytes.writable() + y * rowBytes, image.constScanLine(y), rowBytes);
  }
  return picture;
}

int lanesOf(const QImage& image) {
  if (image.hasAlphaChannel()) return 4;
  const bool hasGrayPalette = image.depth() <= 8 && image.allGray();
  return hasGrayPalette ? 1 : 3;
}

Array valuesOf(QImage image) {
  if (image.format() == QImage::Format_Grayscale8) return rowsOf(image, Scalar::UChar, 1);
  if (image.format() == QImage::Format_Grayscale16) return rowsOf(image, Scalar::UShort, 1);
  const int lanes = lanesOf(image);
  const bool deep = image.depth() > 32;
  // Qt's other routes from a palette pass through premultiplied alpha.
  if (image.depth() <= 8) image.convertTo(QImage::Format_ARGB32);
  image.convertTo(deep ? QImage::Format_RGBA64 : QImage::Format_RGBA8888);
  if (image.isNull()) throw Error("there is not enough memory");
  return firstLanes(rowsOf(image, deep ? Scalar::UShort : Scalar::UChar, 4), lanes);
}

}  // namespace

Array decodeWithQt(QIODevice& file, const QByteArray& format) {
  // Kiln's own limits apply instead.
  static std::once_flag once;
  std::call_once(once, [] { QImageReader::setAllocationLimit(0); });

  const auto damaged = [&] { return Error("the " + format.toUpper().toStdString() + " data is damaged or cut short"); };
  QImageReader reader(&file, format);
  reader.setAutoTransform(true);
  if (!reader.size().isValid()) throw damaged();
  checkPictureSize(extentOf(reader.size()));
  QImage image = reader.read();
  if (image.isNull()) throw damaged();
  return valuesOf(std::move(image));
}

std::optional<Array> readWithQt(QIODevice& file) {
  const QByteArray format = QImageReader::imageFormat(&file);
  if (!QByteArrayList{"png", "jpeg", "bmp", "webp", "tiff", "tif", "gif", "pbm"}.contains(format)) return std::nullopt;
  file.seek(0);
  if (format == "png") return readPng(file);
  if (format == "webp") return readWebp(file);
  if (format == "bmp" && !isWholeBmp(file)) throw truncated();
  if (format == "jpeg" && !isWholeJpeg(file)) throw truncated();
  return decodeWithQt(file, format);
}

}  // namespace kiln::formats
