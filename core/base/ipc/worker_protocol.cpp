#include "core/base/ipc/worker_protocol.h"

#include "core/base/ipc/codec.h"

namespace kiln {

KILN_MESSAGE(ValueRange, low, high)
KILN_MESSAGE(View, mode, colors, slice, channel, colorMap, range, autoRange, exposure, srgb, markInvalid, indices,
             normals, wireframe)
KILN_MESSAGE(Picture, width, height, pixels, opaque, alphaIgnored, range)
KILN_MESSAGE(Contents, file, values, fill, constants, plane, moving, asBytes, feed)
KILN_MESSAGE(Resource, name, storage, shape, stored, layout, transposed, normalized, contents, slack, written, keep,
             doubled, fingerprint)
KILN_MESSAGE(LiveValue, offset, scalar, expression, constants)
KILN_MESSAGE(ValueArgument, bytes, live, byPointer, padding, sizeOfArgument)
KILN_MESSAGE(MemoryArgument, resource, written, secondCopy)
KILN_MESSAGE(LocalArgument, bytes)
KILN_MESSAGE(SamplerArgument, filter, address, normalized)
KILN_MESSAGE(LiveFormula, expression, constants)
KILN_MESSAGE(LiveRanges, global, local, offset)
KILN_MESSAGE(Shadow, program, record, orders, turns, standsAlone)
KILN_MESSAGE(Launch, name, program, kernel, arguments, global, local, overwrite, offset, live, roundUp, shadow)
KILN_MESSAGE(ResourceWrite, resource, offset, bytes)
KILN_MESSAGE(ResourceSwap, one, other)
KILN_MESSAGE(Step, launch, steps, repeat, onceFingerprint, group, liveRepeat, transfer)
KILN_MESSAGE(FrameTrace, launches, steps, isCut, widest)
KILN_MESSAGE(ScriptText, text, path, firstLine, unsetNames)
KILN_MESSAGE(ScriptedArgument, name, kind, index, offset, element)
KILN_MESSAGE(ScriptedPass, arguments, global, valuesFingerprint, codeFingerprint)
KILN_MESSAGE(GivenControl, text, lanes, problem)
KILN_MESSAGE(Script, source, startFingerprint, passes, idlePasses, controls)
KILN_MESSAGE(ScriptControl, name, values, isWhole, isSwitch, min, max, step, control, choices)
KILN_MESSAGE(ScriptRequests, controls, shown)
KILN_MESSAGE(ScriptStart, passes, requests, written, seedsASimulation, valuesFingerprint, codeFingerprint)
KILN_MESSAGE(ScriptState, start, requests, textFingerprint, variables)
KILN_MESSAGE(Output, resource, expect, constants, lists, reference, tolerance)
KILN_MESSAGE(Work, flops, bytes)
KILN_MESSAGE(Loop, begin, end)
KILN_MESSAGE(Plan, programs, resources, launches, steps, size, show, animated, stateful, usesPointer, outputs, work,
             outliers, script, sound, usesSound, loop)
KILN_MESSAGE(DriverArgument, name, type, space, readOnly, writeOnly)
KILN_MESSAGE(DriverKernel, name, arguments, maxWorkGroup, preferredMultiple, localBytes, privateBytes)
KILN_MESSAGE(BuildResult, ok, cached, log, time, kernels)
KILN_MESSAGE(Pointer, x, y, dx, dy, buttons)
KILN_MESSAGE(Loudness, level, bass, mid, treble)
KILN_MESSAGE(FrameInputs, time, frame, pointer, keys, loudness)
KILN_MESSAGE(Timing, clock, launches, upload, download, order, withScript, isSampled)
KILN_MESSAGE(FrameReport, timing, diagnostics, requests)
KILN_MESSAGE(State, kept, done, script)

KILN_MESSAGE(ListDevices, all)
KILN_MESSAGE(OpenDevice, index, name)
KILN_MESSAGE(BuildProgram, text, options)
KILN_MESSAGE(LoadPlan, plan, contents)
KILN_MESSAGE(RunFrame, inputs, contents)
KILN_MESSAGE(TraceFrame, frame)
KILN_MESSAGE(Shown, picture, download)
KILN_MESSAGE(ShowResource, name, view, longestSide)
KILN_MESSAGE(StartFrame, frame, name, view)
KILN_MESSAGE(FinishFrame, all)
KILN_MESSAGE(PixelRect, x, y, width, height)
KILN_MESSAGE(Lattice, region, stepX, stepY)
KILN_MESSAGE(Sketched, report, picture)
KILN_MESSAGE(RunSketch, frame, name, view, lattice)
KILN_MESSAGE(Values, array, download)
KILN_MESSAGE(ReadResource, name)
KILN_MESSAGE(SaveState, all)
KILN_MESSAGE(RestoreState, state)
KILN_MESSAGE(TimeFrame, inputs, state, clock, batch, leadIn, clear)
KILN_MESSAGE(Bandwidth, bytesPerSecond)
KILN_MESSAGE(TimeCopy, bytes)
KILN_MESSAGE(LeaveUnwritten, names)
KILN_MESSAGE(ReadBinary, text, options)

template Packet encode(const WorkerRequest&);
template Packet encode(const WorkerReply&);
template WorkerRequest decode(const Packet&);
template WorkerReply decode(const Packet&);

}  // namespace kiln
