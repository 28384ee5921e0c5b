#include "core/ipc/analyzer_protocol.h"

#include "core/ipc/codec.h"

namespace kiln {

KILN_MESSAGE(Stride, constant, arguments, unknownFactor, scale)
KILN_MESSAGE(Usage, read, written, onlyFirst, indexedById, accessedAs, pixelStride, rowStride, rowsFirst, packed,
             comparedWithIds, boundsLoop, addedToId, divisor, loopDepth, counted)
KILN_MESSAGE(Annotation, text, where, field)
KILN_MESSAGE(Argument, name, type, kind, element, storage, readOnly, writeOnly, constantSpace, usage, annotations,
             where)
KILN_MESSAGE(Kernel, name, where, arguments, bodyKnown, dimensions, requiredLocal, localArray, blueHigh, serial)
KILN_MESSAGE(Analysis, diagnostics, kernels, macros, missingDefines)

KILN_MESSAGE(AnalyzeProgram, program, device)
KILN_MESSAGE(EmitIr, program, device)

template Packet encode(const AnalyzerRequest&);
template Packet encode(const AnalyzerReply&);
template AnalyzerRequest decode(const Packet&);
template AnalyzerReply decode(const Packet&);

}  // namespace kiln
