// Public domain (CC0 1.0).
#include "support.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// CMake writes this header. Built without CMake, the program must be run in the project's folder.
#if __has_include("project_folder.h")
#include "project_folder.h"
#else
#define PROJECT_FOLDER "."
#endif

// ---- The command line and errors

Options read_options(int argc, char** argv, int default_frames) {
  Options options = {"", false, default_frames};
  for (int i = 1; i < argc; ++i) {
    if (strcmp(argv[i], "--list") == 0) {
      options.list = true;
    } else if (strcmp(argv[i], "--device") == 0 && i + 1 < argc) {
      options.device = argv[++i];
    } else if (strcmp(argv[i], "--frames") == 0 && i + 1 < argc) {
      char* end;
      const long frames = strtol(argv[++i], &end, 10);
      if (*end != 0 || frames < 1 || frames > INT_MAX) fail("--frames takes a number from 1 up, not '%s'.", argv[i]);
      options.frames = (int)frames;
    } else {
      fail("usage: %s [--device NUMBER_OR_NAME] [--list] [--frames N]", argv[0]);
    }
  }
  return options;
}

static bool mentions(const char* text, const char* word) {
  for (; *text != 0; ++text) {
    size_t i = 0;
    while (word[i] != 0 && tolower((unsigned char)text[i]) == tolower((unsigned char)word[i])) ++i;
    if (word[i] == 0) return true;
  }
  return false;
}

bool is_wanted(const char* wanted, int number, const char* name) {
  const size_t length = strlen(wanted);
  const bool is_number = length > 0 && length <= 2 && strspn(wanted, "0123456789") == length;
  return is_number ? atoi(wanted) == number : mentions(name, wanted);
}

int rank_of(const char* name, bool gpu) {
  return mentions(name, "oclgrind") || mentions(name, "llvmpipe") || mentions(name, "emulation") ? 2 : gpu ? 0 : 1;
}

void fail(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  exit(EXIT_FAILURE);
}

const char* opencl_error_name(int error) {
#define NAME(code) \
  case code: return #code;
  switch (error) {
    NAME(CL_DEVICE_NOT_AVAILABLE)
    NAME(CL_COMPILER_NOT_AVAILABLE)
    NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE)
    NAME(CL_OUT_OF_RESOURCES)
    NAME(CL_OUT_OF_HOST_MEMORY)
    NAME(CL_IMAGE_FORMAT_MISMATCH)
    NAME(CL_IMAGE_FORMAT_NOT_SUPPORTED)
    NAME(CL_BUILD_PROGRAM_FAILURE)
    NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
    NAME(CL_INVALID_VALUE)
    NAME(CL_INVALID_COMMAND_QUEUE)
    NAME(CL_INVALID_MEM_OBJECT)
    NAME(CL_INVALID_IMAGE_SIZE)
    NAME(CL_INVALID_SAMPLER)
    NAME(CL_INVALID_BUILD_OPTIONS)
    NAME(CL_INVALID_KERNEL_NAME)
    NAME(CL_INVALID_ARG_INDEX)
    NAME(CL_INVALID_ARG_VALUE)
    NAME(CL_INVALID_ARG_SIZE)
    NAME(CL_INVALID_KERNEL_ARGS)
    NAME(CL_INVALID_WORK_DIMENSION)
    NAME(CL_INVALID_WORK_GROUP_SIZE)
    NAME(CL_INVALID_WORK_ITEM_SIZE)
    NAME(CL_INVALID_OPERATION)
    NAME(CL_INVALID_BUFFER_SIZE)
    NAME(CL_INVALID_GLOBAL_WORK_SIZE)
    NAME(CL_INVALID_IMAGE_DESCRIPTOR)
    default: return "see CL/cl.h";
  }
#undef NAME
}

// ---- Reading

void* allocate_zeros(size_t bytes) {
  void* memory = calloc(bytes, 1);
  if (memory == NULL) fail("There is no memory left for %zu bytes.", bytes);
  return memory;
}

// The whole file, with a zero after it.
static char* load(const char* path, size_t* size) {
  char whole_path[4096];
  snprintf(whole_path, sizeof whole_path, "%s/%s", PROJECT_FOLDER, path);
  FILE* file = fopen(whole_path, "rb");
  const long length = file != NULL && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  if (length < 0) fail("Cannot read %s: %s.", whole_path, strerror(errno));
  *size = (size_t)length;
  char* bytes = (char*)allocate_zeros(*size + 1);
  rewind(file);
  if (fread(bytes, 1, *size, file) != *size) fail("Cannot read all of %s.", whole_path);
  fclose(file);
  return bytes;
}

char* load_text(const char* path) {
  size_t size;
  return load(path, &size);
}

// An .npy file is a signature, a version, one line that describes the array, and then the values.
void* load_npy(const char* path, const char* type, size_t bytes) {
  size_t size;
  char* file = load(path, &size);
  char* newline = size > 12 && memcmp(file, "\x93NUMPY", 6) == 0 ? (char*)memchr(file + 12, '\n', size - 12) : NULL;
  if (newline == NULL) fail("%s is not an .npy file.", path);
  *newline = 0;
  const size_t found = size - (size_t)(newline + 1 - file);
  if (found != bytes || strstr(file + 12, type) == NULL || strstr(file + 12, "'fortran_order': False") == NULL) {
    fail("%s must hold %zu bytes of type '%s', row by row.", path, bytes, type);
  }
  return memmove(file, newline + 1, bytes);
}

// ---- Writing

void* rearrange(void* values, size_t number_size, const size_t size[3], const size_t steps[3], size_t channels,
                const size_t offsets[]) {
  const size_t pixels = size[0] * size[1] * size[2];
  char* rows = (char*)allocate_zeros(pixels * channels * number_size);
  for (size_t i = 0; i < pixels; ++i) {
    const size_t x = i % size[0], y = i / size[0] % size[1], z = i / size[0] / size[1];
    for (size_t c = 0; c < channels; ++c) {
      const size_t from = x * steps[0] + y * steps[1] + z * steps[2] + offsets[c];
      memcpy(rows + (i * channels + c) * number_size, (char*)values + from * number_size, number_size);
    }
  }
  free(values);
  return rows;
}

static FILE* start_writing(const char* path) {
  FILE* file = fopen(path, "wb");
  if (file == NULL) fail("Cannot write %s: %s.", path, strerror(errno));
  return file;
}

static void finish_writing(FILE* file, const char* path) {
  if (ferror(file) || fclose(file) != 0) fail("Cannot write %s: %s.", path, strerror(errno));
  printf("Wrote %s\n", path);
}

void save_npy(const char* path, const char* type, const char* shape, const void* values, size_t bytes) {
  const char* format = "{'descr': %s, 'fortran_order': False, 'shape': %s}%*s\n";
  const int length = snprintf(NULL, 0, format, type, shape, 0, "");
  const int padding = 64 - (12 + length) % 64;
  const uint32_t padded_length = (uint32_t)(length + padding);
  bool ascii = true;
  for (const char* c = type; *c != 0; ++c) ascii = ascii && (unsigned char)*c < 128;
  const bool classic = ascii && length < 65000;  // version 1 of the format, which every reader knows
  FILE* file = start_writing(path);
  fwrite(classic ? "\x93NUMPY\1" : "\x93NUMPY\3", 1, 8, file);
  const uint32_t header_length = padded_length + (classic ? 2 : 0);
  fwrite(&header_length, classic ? 2 : 4, 1, file);
  fprintf(file, format, type, shape, padding + (classic ? 2 : 0), "");
  fwrite(values, 1, bytes, file);
  finish_writing(file, path);
}

static double number_at(const void* values, size_t i, char kind, int size) {
  if (kind == 'f' && size == 2) {
    const int bits = ((const uint16_t*)values)[i], exponent = bits >> 10 & 31, fraction = bits & 1023;
    if (exponent == 31 && fraction != 0) return NAN;
    return (bits >> 15 ? -1 : 1) * (exponent == 0 ? ldexp(fraction, -24) : ldexp(1024 + fraction, exponent - 25));
  }
  if (kind == 'f') return size == 4 ? ((const float*)values)[i] : ((const double*)values)[i];
  if (size <= 2) return size == 1 ? ((const uint8_t*)values)[i] : ((const uint16_t*)values)[i];
  if (size == 4) return kind == 'i' ? (double)((const int32_t*)values)[i] : (double)((const uint32_t*)values)[i];
  return kind == 'i' ? (double)((const int64_t*)values)[i] : (double)((const uint64_t*)values)[i];
}

static uint8_t* put_big_endian(uint8_t* to, size_t value, int bytes) {
  while (bytes-- > 0) *to++ = (uint8_t)(value >> 8 * bytes);
  return to;
}

static void write_chunk(FILE* file, const char* name, const uint8_t* data, size_t size) {
  uint32_t crc = 0xFFFFFFFF;
  for (size_t i = 0; i < 4 + size; ++i) {
    crc ^= i < 4 ? (uint8_t)name[i] : data[i - 4];
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
  }
  uint8_t numbers[8];
  put_big_endian(put_big_endian(numbers, size, 4), ~crc, 4);
  fwrite(numbers, 1, 4, file);
  fwrite(name, 1, 4, file);
  fwrite(data, 1, size, file);
  fwrite(numbers + 4, 1, 4, file);
}

// PNG wants a zlib stream. One of uncompressed blocks needs no library.
static void write_rows(FILE* file, const uint8_t* rows, size_t size) {
  uint8_t block[5 + 65535] = {0x78, 0x01};
  write_chunk(file, "IDAT", block, 2);
  size_t sum = 1, sum_of_sums = 0;
  for (size_t start = 0; start < size; start += 65535) {
    const size_t length = size - start < 65535 ? size - start : 65535;
    const uint8_t header[] = {start + length == size, (uint8_t)length, (uint8_t)(length >> 8), (uint8_t)~length,
                              (uint8_t)(~length >> 8)};
    memcpy(block, header, 5);
    memcpy(block + 5, rows + start, length);
    write_chunk(file, "IDAT", block, 5 + length);
    for (size_t i = start; i < start + length; ++i) {
      sum = (sum + rows[i]) % 65521;
      sum_of_sums = (sum_of_sums + sum) % 65521;
    }
  }
  put_big_endian(block, sum_of_sums << 16 | sum, 4);
  write_chunk(file, "IDAT", block, 4);
}

void save_png(const char* path, const void* values, const char* type, size_t width, size_t height, size_t channels,
              bool blue_first) {
  const char kind = type[1];
  const int size = type[2] - '0';
  const int level_size = kind != 'f' && size == 2 ? 2 : 1;
  const double white = level_size == 2 ? 65535 : 255;
  const size_t shown = channels == 1 ? 1 : channels < 4 ? 3 : 4;

  double low = INFINITY, high = -INFINITY, high_alpha = 0;
  for (size_t i = 0; i < width * height * channels; ++i) {
    const double value = number_at(values, i, kind, size);
    if (i % channels < 3) low = fmin(low, value), high = fmax(high, value);
    if (i % channels == 3) high_alpha = fmax(high_alpha, value);
  }
  if (low == high) low = fmin(low, 0), high = fmax(high, 0);
  const bool fixed_range = kind == 'f' || size <= 2;
  if (fixed_range) low = 0, high = kind == 'f' ? 1 : white;
  const double opaque = fixed_range ? high : high_alpha;
  const bool has_alpha = high_alpha / opaque * white >= 0.5;  // else the picture would be invisible

  const size_t row_size = 1 + width * shown * level_size;  // the first byte says that the row is not filtered
  uint8_t* rows = (uint8_t*)allocate_zeros(row_size * height);
  for (size_t i = 0; i < width * height; ++i) {
    uint8_t* to = rows + i / width * row_size + 1 + i % width * shown * level_size;
    for (size_t c = 0; c < shown; ++c) {
      const size_t from = i * channels + (blue_first && c < 3 ? 2 - c : c);
      const double value = c < channels ? number_at(values, from, kind, size) : low;
      const double fraction = c < 3 ? (value - low) / (high - low) : has_alpha ? value / opaque : 1;
      to = put_big_endian(to, (size_t)(fmin(fmax(fraction, 0), 1) * white + 0.5), level_size);
    }
  }

  uint8_t header[13] = {0};
  put_big_endian(put_big_endian(header, width, 4), height, 4);
  header[8] = (uint8_t)(8 * level_size);
  header[9] = shown == 1 ? 0 : shown == 3 ? 2 : 6;  // gray, RGB or RGBA
  FILE* file = start_writing(path);
  fwrite("\x89PNG\r\n\x1a\n", 1, 8, file);
  write_chunk(file, "IHDR", header, sizeof header);
  write_rows(file, rows, row_size * height);
  write_chunk(file, "IEND", header, 0);
  finish_writing(file, path);
  free(rows);
}
