// What the guard does for kernels. Without it, nothing is fenced and no line is known.
import type { Frame } from '../../../data/incident';
import { apiSlots } from '../../../runtimes/onnxruntime/abi';
import { slotOf } from '../../memory';
import { raw } from '../../native';
import type { NativeLibrary, Pointer } from '../../native';
import { guardBinder, openGuard } from '../../system/guard';
import { libc } from '../../system/libc';

const longestFrames = 2 ** 16;

function functionsOf(library: NativeLibrary) {
  const bind = guardBinder(library);
  const frames =
    <List extends unknown[]>(read: (...values: List) => Pointer) =>
    (...values: List) => {
      const text = read(...values);
      return JSON.parse(raw.readText(text, libc.stringLength(text, longestFrames))) as Frame[];
    };
  // prettier-ignore
  return {
    catchSignals: bind('catch_signals', 'void'),
    recordStallAfter: bind('record_stall_after', 'void', 'size'),
    knowShapeInference: bind('know_shape_inference', 'void', 'pointer'),
    map: bind('map', 'pointer', 'size', 'size', 'size', 'int', 'int', 'int'),
    forbidWrites: bind('forbid_writes', 'void', 'pointer'),
    pauseAtTouch: bind('pause_at_touch', 'void', 'pointer'),
    retire: bind('retire', 'void', 'pointer'),
    unmapAll: bind('unmap_all', 'void'),
    traceElement: bind('trace_element', 'void', 'pointer', 'size'),
    endTrace: frames(bind('end_trace', 'pointer')),
    beginRace: bind('begin_race', 'int', 'pointer', 'pointer', 'pointer', 'size'),
    endRace: bind('end_race', 'int'),
    watchCalls: bind('watch_calls', 'void', 'pointer', 'pointer', 'pointer', 'pointer', 'pointer'),
    watchThrows: bind('watch_throws', 'void', 'string'),
    watchBlocks: bind('watch_blocks', 'void', 'string'),
    beginStage: bind('begin_stage', 'void', 'int'),
    forgetBlocks: bind('forget_blocks', 'void'),
    nextOperator: bind('next_operator', 'pointer', 'string', 'pointer'),
    nextOfAnyDomain: bind('next_operator', 'pointer', 'pointer', 'pointer'),
    noteCalls: bind('note_calls', 'void', 'int'),
    forgetCalls: bind('forget_calls', 'void'),
    framesOfAddress: frames(bind('frames_of_address', 'pointer', 'pointer')),
    framesOfInputCall: frames(bind('frames_of_input_call', 'pointer')),
    framesOfOutputCall: frames(bind('frames_of_output_call', 'pointer', 'size')),
    framesOfThrow: frames(bind('frames_of_throw', 'pointer')),
    announceKernel: bind('announce_kernel', 'void', 'pointer'),
  };
}

export type Guard = ReturnType<typeof functionsOf>;

/** `table` is the runtime's own OrtApi. */
export function loadGuard(table: Pointer): Guard | undefined {
  const library = openGuard();
  if (!library) return undefined;
  const guard = functionsOf(library);
  const slot = (name: keyof typeof apiSlots) => slotOf(table, apiSlots[name]);
  guard.watchCalls(
    slot('CreateStatus'),
    slot('CreateCustomOpDomain'),
    slot('CustomOpDomain_Add'),
    slot('KernelContext_GetInput'),
    slot('KernelContext_GetOutput'),
  );
  return guard;
}
