#include "core/data/media/media.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <gmock/gmock.h>
#include <tiffio.h>

#include <QCoreApplication>
#include <QDir>
#include <QImage>
#include <QImageWriter>
#include <QProcess>
#include <QTemporaryDir>
#include <numeric>

#include "core/base/files/files.h"
#include "core/data/media/video.h"
#include "tests/data/display/arrays.h"
#include "tests/support/failure.h"

namespace kiln {
namespace {

using testing::DoubleNear;
using testing::HasSubstr;
using testing::Pointwise;

// NumPy and ffmpeg stand for the other programs that make and read these files.
class Media : public testing::Test {
protected:
  std::string in(const std::string& name) const { return folder_.path().toStdString() + "/" + name; }
  void run(const QString& program, const QStringList& arguments) const {
    QProcess process;
    process.setWorkingDirectory(folder_.path());
    process.start(program, arguments);
    ASSERT_TRUE(process.waitForFinished(120000));
    ASSERT_EQ(process.exitCode(), 0) << process.readAllStandardError().toStdString();
  }
  void python(const QString& script) const { run("/usr/bin/python3", {"-c", "import numpy as np\n" + script}); }
  Array savedAndRead(const std::string& name, const Array& array, bool sixteenBits = false) const {
    writeArray(in(name), array, sixteenBits);
    return readArray(in(name));
  }
  std::string failureOfReading(const std::string& name) const {
    return failureOf([&] { readArray(in(name)); });
  }

private:
  int argumentCount_ = 0;
  QCoreApplication application_{argumentCount_, nullptr};
  QTemporaryDir folder_;
};

Array ramp(Scalar scalar, int lanes, Extent size = {3, 2}) {
  Numbers values(size.count() * lanes);
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = static_cast<double>(i % 100 + 1) * (isFloat(scalar) ? 0.37 : sizeOf(scalar) > 1 ? 301 : 1);
  }
  return arrayOf(Element::tight(scalar, lanes), size, values);
}

TEST_F(Media, LosslessFormatsKeepEveryValue) {
  const std::vector<std::pair<std::string, std::vector<Scalar>>> formats{
      {"a.png", {Scalar::UChar, Scalar::UShort}},
      {"a.exr", {Scalar::Half, Scalar::Float, Scalar::UInt}},
      {"a.tif",
       {Scalar::UChar, Scalar::Short, Scalar::UShort, Scalar::Long, Scalar::Half, Scalar::Float, Scalar::Double}},
      {"a.npy", {Scalar::Char, Scalar::ULong, Scalar::Half, Scalar::Double}}};
  for (const auto& [name, scalars] : formats) {
    for (const Scalar scalar : scalars) {
      for (const int lanes : {1, 3, 4}) {
        const Array array = ramp(scalar, lanes, {5, 70});
        const Array back = savedAndRead(name, array);
        EXPECT_TRUE(back.shape == array.shape && back.bytes == array.bytes) << name << nameOf(array.shape.element);
      }
    }
  }
  for (const char* name : {"a.bmp", "a.webp", "a.ppm"}) {
    EXPECT_EQ(numbersOf(savedAndRead(name, ramp(Scalar::UChar, 3))), numbersOf(ramp(Scalar::UChar, 3))) << name;
  }
  EXPECT_EQ(numbersOf(savedAndRead("a.webp", ramp(Scalar::UChar, 4))), numbersOf(ramp(Scalar::UChar, 4)));
}

TEST_F(Media, ReadsWhatAnotherProgramWroteWhateverItsName) {
  const std::vector<std::tuple<QString, QString, Scalar, int>> kinds{
      {"png", "rgba64le", Scalar::UShort, 4}, {"png", "ya8", Scalar::UChar, 2},  {"png", "ya16le", Scalar::UShort, 2},
      {"tiff", "rgb48le", Scalar::UShort, 3}, {"tiff", "ya8", Scalar::UChar, 2}, {"pgm", "gray16le", Scalar::UShort, 1},
      {"exr", "grayf32le", Scalar::Float, 1}};
  for (const auto& [codec, layout, scalar, lanes] : kinds) {
    const Array array = ramp(scalar, lanes);
    writeFile(in("raw"), {array.bytes.as<char>(), array.bytes.size()});
    run("ffmpeg", {"-f", "rawvideo", "-pix_fmt", layout, "-s", "3x2", "-i", "raw", "-c:v", codec, "-y", "wrong.jpg"});
    Numbers expected;
    for (std::size_t i = 0; i < 6; ++i) {
      for (const int c : {0, 1, 2, 3}) {
        if (lanes == 2 || c < lanes) expected.push_back(array.at(i, lanes == 2 ? c / 3 : c));
      }
    }
    EXPECT_EQ(numbersOf(readArray(in("wrong.jpg"))), expected) << (codec + layout).toStdString();
  }
}

TEST_F(Media, ReadsATiffWhoseTilesOverhangItsEdges) {
  constexpr int kTile = 16;
  TIFF* tiff = TIFFOpen(in("a.tif").c_str(), "w");
  for (const auto& [tag, value] : {std::pair{TIFFTAG_IMAGEWIDTH, 20},
                                   {TIFFTAG_IMAGELENGTH, 18},
                                   {TIFFTAG_TILEWIDTH, kTile},
                                   {TIFFTAG_TILELENGTH, kTile},
                                   {TIFFTAG_BITSPERSAMPLE, 16},
                                   {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK}})
    TIFFSetField(tiff, tag, value);
  for (const int top : {0, kTile}) {
    for (const int left : {0, kTile}) {
      std::array<std::uint16_t, kTile * kTile> tile{};
      for (int i = 0; i < kTile * kTile; ++i) tile.at(i) = (top + i / kTile) * 20 + left + i % kTile;
      TIFFWriteTile(tiff, tile.data(), left, top, 0, 0);
    }
  }
  TIFFClose(tiff);
  Numbers counting(20 * 18);
  std::iota(counting.begin(), counting.end(), 0);
  EXPECT_EQ(numbersOf(readArray(in("a.tif"))), counting);
}

TEST_F(Media, ReadsAnExrsDataWindowWhereverItLies) {
  const Imath::Box2i window({-3, 5}, {-1, 6});
  const std::array<float, 6> values{1, 2, 3, 4, 5, 6};
  Imf::Header header(Imath::Box2i({0, 0}, {9, 9}), window);
  header.channels().insert("Y", Imf::Channel(Imf::FLOAT));
  Imf::FrameBuffer frame;
  frame.insert("Y", Imf::Slice::Make(Imf::FLOAT, values.data(), window));
  {
    Imf::OutputFile file(in("a.exr").c_str(), header);
    file.setFrameBuffer(frame);
    file.writePixels(2);
  }
  const Array read = readArray(in("a.exr"));
  EXPECT_EQ(read.shape.extent, (Extent{3, 2}));
  EXPECT_EQ(numbersOf(read), Numbers(values.begin(), values.end()));
}

TEST_F(Media, KeepsTheColourOfTransparentPixels) {
  python(R"py(import zlib, struct
def png(name, kind, row, *extra):
    chunks = [(b'IHDR', struct.pack('>IIBBBBB', 2, 1, 8, kind, 0, 0, 0)), (b'gAMA', struct.pack('>I', 100000)), *extra,
              (b'IDAT', zlib.compress(bytes([0] + row))), (b'IEND', b'')]
    open(name, 'wb').write(b'\x89PNG\r\n\x1a\n' + b''.join(
        struct.pack('>I', len(d)) + t + d + struct.pack('>I', zlib.crc32(t + d)) for t, d in chunks))
png('palette', 3, [0, 1], (b'PLTE', bytes([200, 100, 50, 1, 2, 3])), (b'tRNS', bytes([3])))
png('gray', 0, [9, 7], (b'tRNS', bytes([0, 9])))
png('rgb', 2, [1, 2, 3, 4, 5, 6], (b'tRNS', bytes([0, 1, 0, 2, 0, 3]))))py");
  EXPECT_EQ(numbersOf(readArray(in("palette"))), (Numbers{200, 100, 50, 3, 1, 2, 3, 255}));
  EXPECT_EQ(numbersOf(readArray(in("gray"))), (Numbers{9, 9, 9, 0, 7, 7, 7, 255}));
  EXPECT_EQ(numbersOf(readArray(in("rgb"))), (Numbers{1, 2, 3, 0, 4, 5, 6, 255}));
}

TEST_F(Media, TurnsPicturesUpright) {
  writeArray(in("a.jpg"), arrayOf(Element::tight(Scalar::UChar), {2, 1}, {0, 255}));
  const std::string exif(
      "\xFF\xE1\0\x22"
      "Exif\0\0MM\0*\0\0\0\x08\0\1\x01\x12\0\3\0\0\0\1\0\x08\0\0\0\0\0\0",
      36);
  writeFile(in("a.jpg"), readFile(in("a.jpg")).insert(2, exif));
  EXPECT_EQ(readArray(in("a.jpg")).shape.extent, (Extent{1, 2}));
  EXPECT_THAT(numbersOf(readArray(in("a.jpg"))), Pointwise(DoubleNear(8), Numbers{255, 0}));

  const Array stored = ramp(Scalar::UChar, 1, {4, 2});
  for (int turn = 0; turn < 8; ++turn) {
    QImageWriter writer(QString::fromStdString(in("a.tif")));
    writer.setTransformation(QImageIOHandler::Transformations(turn));
    const QImage image(stored.bytes.as<uchar>(), 4, 2, QImage::Format_Grayscale8);
    ASSERT_TRUE(writer.write(image));
    const QImage expected =
        QImage(image.mirrored((turn & 1) != 0, (turn & 2) != 0)).transformed(QTransform().rotate(turn >= 4 ? 90 : 0));
    EXPECT_EQ(readArray(in("a.tif")).at(1), qRed(expected.pixel(1, 0))) << turn;
  }
}

TEST_F(Media, RefusesFilesThatAreCutShort) {
  for (const std::string name : {"a.png", "a.jpg", "a.tif", "a.bmp", "a.webp", "a.ppm", "a.exr", "a.npy"}) {
    writeArray(in(name), builtInPicture("kiln:noise", {40, 40}));
    EXPECT_EQ(readArray(in(name)).shape.extent, (Extent{40, 40}));
    const std::string whole = readFile(in(name));
    for (const std::size_t length : {std::size_t{9}, whole.size() / 2, whole.size() - 40}) {
      writeFile(in(name), whole.substr(0, length));
      EXPECT_THAT(failureOfReading(name), HasSubstr("Cannot read " + in(name))) << length;
    }
  }
}

TEST_F(Media, RefusesWhatIsNoPictureOrTooLarge) {
  writeFile(in("huge"), "P5 70000 70000 255 ");
  writeFile(in("text"), "hello");
  EXPECT_THAT(failureOfReading("huge"), HasSubstr("limit"));
  EXPECT_THAT(failureOfReading("text"), HasSubstr("format is unknown"));
  EXPECT_THAT(failureOfReading(""), HasSubstr("folder"));
  EXPECT_THAT(failureOf([] { checkWritable("a.pgn"); }), HasSubstr(".png"));
  Array list = ramp(Scalar::Float, 1, {4});
  list.shape.picture = false;
  EXPECT_THAT(failureOf([&] { writeArray(in("a.png"), list); }), HasSubstr(".npy"));
}

TEST_F(Media, SavesFloatsToPngClampedAndVisible) {
  const Array array = arrayOf(Element::tight(Scalar::Float, 4), {}, {-1, 0.5, 2, 0});
  EXPECT_THAT(writeArray(in("a.png"), array), testing::ElementsAre(HasSubstr("Alpha is zero")));
  EXPECT_EQ(numbersOf(readArray(in("a.png"))), (Numbers{0, 128, 255, 255}));
  EXPECT_EQ(numbersOf(savedAndRead("a.png", array, true)), (Numbers{0, 32768, 65535, 65535}));
  EXPECT_EQ(numbersOf(savedAndRead("a.png", ramp(Scalar::UChar, 2, {}))), (Numbers{1, 2, 0}));
}

TEST_F(Media, ReadsNumpysArrays) {
  python(R"(a = np.arange(6).reshape(2, 3)
np.save('big', np.asfortranarray(a.astype('>i2')))
np.save('flags', np.array([True, False]))
np.save('volume', np.zeros((2, 3, 5), 'f2'))
np.save('complex', np.zeros(2, 'c8'))
np.lib.format.write_array(open('v3.npy', 'wb'), a, (3, 0))
np.lib.format.write_array_header_1_0(open('absurd.npy', 'wb'), dict(descr='<f4', fortran_order=False, shape=(2**40, 2**40)))
np.save('struct', np.zeros(2, np.dtype([('id', 'u1'), ('p', [('v', 'f4', 3)])], align=True))))");
  EXPECT_EQ(numbersOf(readArray(in("big.npy"))), (Numbers{0, 1, 2, 3, 4, 5}));
  EXPECT_EQ(readArray(in("v3.npy")).shape, (ArrayShape{Element::tight(Scalar::Long), {3, 2}}));
  EXPECT_EQ(readArray(in("flags.npy")).shape, (ArrayShape{Element::tight(Scalar::UChar), {2}, false}));
  EXPECT_EQ(readArray(in("volume.npy")).shape, (ArrayShape{Element::tight(Scalar::Half), {5, 3, 2}}));
  EXPECT_EQ(readArray(in("struct.npy")).shape.element,
            (Element{Scalar::Float, 1, 16, {{"id", Scalar::UChar, 1, 0}, {"p.v", Scalar::Float, 3, 4}}}));
  EXPECT_EQ(readArray(in("complex.npy")).shape.element, Element::tight(Scalar::Float, 2));
  EXPECT_THAT(failureOfReading("absurd.npy"), HasSubstr("limit"));
}

TEST_F(Media, WritesArraysThatNumpyReads) {
  Array array = arrayOf(Element::vector(Scalar::Float, 3), {2}, {1, 2, 3, 99, 4, 5, 6, 99});
  writeArray(in("padded.npy"), array);
  array.shape = {{Scalar::Float, 1, 16, {{"a", Scalar::Float, 1, 0}, {"é", Scalar::Float, 1, 8}}}, {2}, false};
  writeArray(in("struct.npy"), array);
  python(R"(assert np.load('padded.npy').tolist() == [[[1, 2, 3], [4, 5, 6]]]
assert np.load('struct.npy')['\xe9'].tolist() == [3, 6])");
}

TEST_F(Media, DrawsEveryBuiltInPictureAtAnySize) {
  for (const BuiltInPicture& picture : builtInPictures()) {
    EXPECT_EQ(builtInPicture(picture.path, {7, 1}).shape.extent, (Extent{7, 1}));
  }
  EXPECT_EQ(readArray("kiln:coffee").bytes, readArray(KILN_SOURCE_FOLDER "/resources/images/coffee.png").bytes);
  EXPECT_EQ(numbersOf(builtInPicture("kiln:impulse", {3})), (Numbers{0, 0, 0, 255, 255, 255, 0, 0, 0}));
  EXPECT_EQ(builtInPicture("kiln:noise/7", {9}).bytes, builtInPicture("kiln:noise/7", {9}).bytes);
  EXPECT_NE(builtInPicture("kiln:noise/7", {9}).bytes, builtInPicture("kiln:noise/8", {9}).bytes);
  EXPECT_THAT(failureOf([] { readArray("kiln:cofee"); }), HasSubstr("'kiln:coffee'?"));
}

TEST_F(Media, ResamplesLinearly) {
  const Array array = arrayOf(Element::tight(Scalar::Short), {2}, {-100, 100});
  EXPECT_EQ(numbersOf(resample(array, {4})), (Numbers{-100, -50, 50, 100}));
  EXPECT_EQ(numbersOf(resample(array, {1})), Numbers{0});
}

Array flat(double red) { return resample(arrayOf(Element::tight(Scalar::UChar, 3), {}, {red, 90, 200}), {33, 17}); }

TEST_F(Media, RecordsFramesAndPlaysThemInALoop) {
  for (const std::string name : {"-a:b%s.mp4", "a.webm", "a.gif", "%s%04d.png"}) {
    ASSERT_TRUE(isMoving(in(name)));
    const auto writer = FrameWriter::open(in(name), 25);
    for (const double red : {20, 120, 220}) writer->add(flat(red));
    writer->finish();
    const auto reader = FrameReader::open(in(name));
    for (const int index : {0, 2, 1, 3, 8}) {
      const Array frame = reader->frame(index);
      EXPECT_NEAR(frame.at(0, 0), 20 + index % 3 * 100, 8) << name;
      EXPECT_NEAR(frame.at(0, 2), 200, 8) << name;
      EXPECT_EQ(frame.shape.extent.width, name.ends_with(".mp4") ? 34 : 33);
    }
  }
  EXPECT_FALSE(isMoving(in("%s0000.png")));
}

TEST_F(Media, StartsASequenceAtOneWhenThereIsNoZero) {
  writeArray(in("f1.png"), flat(5));
  EXPECT_EQ(FrameReader::open(in("f%d.png"))->frame(0).at(0), 5);
}

TEST_F(Media, AnAbandonedRecordingLeavesTheOldFile) {
  writeFile(in("a.mp4"), "old");
  FrameWriter::open(in("a.mp4"), 25)->add(flat(0));
  EXPECT_EQ(readFile(in("a.mp4")), "old");
  EXPECT_EQ(QDir(QString::fromStdString(in(""))).entryList(QDir::Files).size(), 1);
  EXPECT_THAT(failureOf([&] { FrameReader::open(in("a.mp4")); }), HasSubstr("ffmpeg says"));
}

TEST_F(Media, SaysWhatToInstallWithoutFfmpeg) {
  const QByteArray programs = qgetenv("PATH");
  qputenv("PATH", QByteArray::fromStdString(in("")));
  EXPECT_THAT(failureOf([&] { FrameWriter::open(in("a.mp4"), 25); }), HasSubstr("install ffmpeg"));
  qputenv("PATH", programs);
}

}  // namespace
}  // namespace kiln
