// The median of 5x5 values by min and max alone: with no branches, every lane of a vector can follow its own values.
// OpenCL C has no templates, so this is included once for each type T, and NAMED keeps the copies apart.

#define ORDER(i, j)            \
  {                            \
    T low = min(v[i], v[j]);   \
    v[j] = max(v[i], v[j]);    \
    v[i] = low;                \
  }

typedef struct {
  T v[5];
} NAMED(Five);
typedef struct {
  T v[10];
} NAMED(Ten);

INLINE NAMED(Five) NAMED(sorted)(T a, T b, T c, T d, T e) {
  T v[5] = {a, b, c, d, e};
  ORDER(0, 1) ORDER(3, 4) ORDER(2, 4) ORDER(2, 3) ORDER(0, 3) ORDER(0, 2) ORDER(1, 4) ORDER(1, 3) ORDER(1, 2)
  return (NAMED(Five)){{v[0], v[1], v[2], v[3], v[4]}};
}

// Batcher's odd-even merge of two sorted lists, which take every `step`-th value from `a` and from `b`.
INLINE NAMED(Ten) NAMED(merged)(const T* a, const T* b, int step) {
  T v[10] = {a[0], a[step], a[2 * step], a[3 * step], a[4 * step],
             b[0], b[step], b[2 * step], b[3 * step], b[4 * step]};
  ORDER(0, 5) ORDER(1, 6) ORDER(2, 7) ORDER(3, 8) ORDER(4, 9) ORDER(4, 5) ORDER(2, 4) ORDER(3, 6) ORDER(5, 7)
  ORDER(1, 2) ORDER(3, 4) ORDER(5, 6) ORDER(7, 8)
  return (NAMED(Ten)){{v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7], v[8], v[9]}};
}

// The median of two sorted pairs of rows and a fifth sorted row. Of the twenty, only the middle six can be the median,
// and the compiler drops all that does not lead to them.
INLINE T NAMED(median)(NAMED(Ten) upper, NAMED(Ten) lower, NAMED(Five) row) {
  NAMED(Ten) even = NAMED(merged)(upper.v, lower.v, 2), odd = NAMED(merged)(upper.v + 1, lower.v + 1, 2);
  T v[6] = {odd.v[3], even.v[4], odd.v[4], even.v[5], odd.v[5], even.v[6]};
  ORDER(0, 1) ORDER(2, 3) ORDER(4, 5)
  return min(min(min(v[5], max(v[4], row.v[0])), min(max(v[3], row.v[1]), max(v[2], row.v[2]))),
             min(max(v[1], row.v[3]), max(v[0], row.v[4])));
}

#undef ORDER
#undef NAMED
#undef T
