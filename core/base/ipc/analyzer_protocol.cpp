#include "core/base/ipc/analyzer_protocol.h"

#include "core/base/ipc/codec.h"

namespace kiln {

KILN_MESSAGE(Stride, constant, arguments, unknownFactor, scale)
KILN_MESSAGE(Usage, read, written, onlyFirst, indexedById, accessedAs, pixelStride, rowStride, rowsFirst, packed,
             comparedWithIds, boundsLoop, addedToId, divisor, findsColumn, findsRow, normalisesIds, loopDepth, counted)
KILN_MESSAGE(Annotation, text, where, field)
KILN_MESSAGE(Argument, name, type, kind, element, storage, readOnly, writeOnly, constantSpace, usage, annotations,
             where, hostValue, hostBytes)
KILN_MESSAGE(IndexTerm, op, a, b, c, index, value)
KILN_MESSAGE(IndexLoop, counter, condition)
KILN_MESSAGE(IndexedAccess, memory, offset, bytes, writes, reads, conditions, loops)
KILN_MESSAGE(LocalArray, elementBytes, rowBytes, bytes)
KILN_MESSAGE(IndexModel, terms, accesses, localArrays, lost, searchLimits, groupSteps, knowsOnlyItsGroup)
KILN_MESSAGE(Kernel, name, where, arguments, bodyKnown, dimensions, requiredLocal, localArray, localBytes, blueHigh,
             hasBarrier, asksForItsId, serial, indices, coordinates, hostGrid, hostBlock, usesWarps)
KILN_MESSAGE(Analysis, diagnostics, kernels, macros, missingDefines, macroValues)
KILN_MESSAGE(HostLaunch, grid, block, sharedBytes, values, bytes, capacities)
KILN_MESSAGE(TranslatedKernel, assumedBlock, host, dimensions, usesWarps, hasLanes)
KILN_MESSAGE(WantedKernels, names, only)
KILN_MESSAGE(Translation, program, unmasked, diagnostics, spellings, kernels, macroValues, missingDefines)

KILN_MESSAGE(TextRange, begin, end)
KILN_MESSAGE(TextEdit, range, text)
KILN_MESSAGE(ProgramMap::BuiltIn, name, result, parameters)
KILN_MESSAGE(ProgramMap::Function, name, kernel, builtIns)
KILN_MESSAGE(ProgramMap::Brackets, function, caller, tail, empty)
KILN_MESSAGE(ProgramMap::Number, digits, sign, function)
KILN_MESSAGE(ProgramMap::Spot, range, hook, function)
KILN_MESSAGE(ProgramMap::Variable, name, type, element, scope)
KILN_MESSAGE(ProgramMap::Mention, variable, offset, sets, spot)
KILN_MESSAGE(ProgramMap, error, functions, brackets, numbers, variables, mentions, starts)
KILN_MESSAGE(GuardSite, where, deed)
KILN_MESSAGE(GuardRegion, name, elementBytes, sides, image)
KILN_MESSAGE(GuardedArgument, index, region, mapped, cellShift)
KILN_MESSAGE(GuardedKernel, name, arguments)
KILN_MESSAGE(GuardedProgram, error, text, sites, regions, kernels, unchecked, sinkBytes)
KILN_MESSAGE(Breakpoint, where, condition)
KILN_MESSAGE(TraceSite, kind, where, function, subject, space, memory, element, offset, bytes, reads, writes, isAtomic)
KILN_MESSAGE(TracedStatement, where, site, operations, leadsLine)
KILN_MESSAGE(TracedFunction, name, end)
KILN_MESSAGE(TracedVariable, name, type, space, sides, element, elementBytes, pointee, lastSite)
KILN_MESSAGE(TracedProgram, error, text, sites, statements, functions, variables, untraced, hasOneSpace)
KILN_MESSAGE(Symbol, name, kind, declaration, help, where)
KILN_MESSAGE(Replacement, from, to, text)
KILN_MESSAGE(Fix, diagnostic, replacements)

KILN_MESSAGE(AnalyzeProgram, program, device, macros)
KILN_MESSAGE(MapProgram, program, device, withVariables, macros)
KILN_MESSAGE(GuardProgram, program, device, kernels, aim, macros)
KILN_MESSAGE(TraceProgram, program, device, kernels, aim, breakpoints, macros)
KILN_MESSAGE(CompileForAmd, program, device, processor, builtIns, macros)
KILN_MESSAGE(Disassemble, file)
KILN_MESSAGE(ListSymbols, program, device, offset, macros)
KILN_MESSAGE(ListFixes, program, device, macros)
KILN_MESSAGE(FormatText, text, path)
KILN_MESSAGE(TranslateCuda, program, wanted)
KILN_MESSAGE(EmitIr, program, device, macros)

template Packet encode(const AnalyzerRequest&);
template Packet encode(const AnalyzerReply&);
template AnalyzerRequest decode(const Packet&);
template AnalyzerReply decode(const Packet&);

}  // namespace kiln
