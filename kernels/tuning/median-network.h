// The median of 5x5 values by min and max alone: with no
// branches, every lane of a vector can follow its own values.
// OpenCL C has no templates, so this is included once for each
// type T, and NAMED keeps the copies apart.

#define ORDER(i, j)          \
  {                          \
    T low = min(v[i], v[j]); \
    v[j] = max(v[i], v[j]);  \
    v[i] = low;              \
  }

// Arrays that can be assigned.
typedef struct {
  T v[5];
} NAMED(Five);
typedef struct {
  T v[10];
} NAMED(Ten);

INLINE void NAMED(sort)(T* v) {
  ORDER(0, 1);
  ORDER(3, 4);
  ORDER(2, 4);
  ORDER(2, 3);
  ORDER(0, 3);
  ORDER(0, 2);
  ORDER(1, 4);
  ORDER(1, 3);
  ORDER(1, 2);
}

// Batcher's odd-even merge of two sorted lists, which take
// every `step`-th value from `a` and from `b`.
INLINE void NAMED(merge)(T* v, const T* a, const T* b, int step) {
#pragma unroll
  for (int i = 0; i < 5; i++) v[i] = a[i * step], v[i + 5] = b[i * step];
  ORDER(0, 5);
  ORDER(1, 6);
  ORDER(2, 7);
  ORDER(3, 8);
  ORDER(4, 9);
  ORDER(4, 5);
  ORDER(2, 4);
  ORDER(3, 6);
  ORDER(5, 7);
  ORDER(1, 2);
  ORDER(3, 4);
  ORDER(5, 6);
  ORDER(7, 8);
}

// The median of two sorted pairs of rows and a fifth sorted
// row. Of the twenty, only the middle six can be the median,
// and the compiler drops all that does not lead to them.
INLINE T NAMED(median)(const T* upper, const T* lower, const T* row) {
  T even[10], odd[10];
  NAMED(merge)(even, upper, lower, 2);
  NAMED(merge)(odd, upper + 1, lower + 1, 2);
  T v[6] = {odd[3], even[4], odd[4], even[5], odd[5], even[6]};
  ORDER(0, 1);
  ORDER(2, 3);
  ORDER(4, 5);
  return min(min(min(v[5], max(v[4], row[0])), min(max(v[3], row[1]), max(v[2], row[2]))),
             min(max(v[1], row[3]), max(v[0], row[4])));
}

#undef ORDER
#undef NAMED
#undef T
