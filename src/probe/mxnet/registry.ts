// Reads the three registries of an MXNet extension, which are the same in every supported ABI.
import { limits } from '../../data/probe';
import { operatorFields, passFields, strategyFields } from '../../runtimes/mxnet/abi';
import type { MxnetDetails } from '../../runtimes/mxnet/operator';
import { record, step } from '../journal';
import { indexes, outputs, readMessage, readName, slotOf } from '../memory';
import { call, raw, signature } from '../native';
import type { Pointer } from '../native';
import type { Plugin } from '../plugin';

const pointers = (names: readonly string[]) => names.map(() => 'pointer' as const);

export const getNumber = signature('int');
const getOperator = signature('void', 'int', ...pointers(operatorFields));
const getStrategyCount = signature('int', 'int', 'pointer');
const getStrategy = signature('void', 'int', 'int', ...pointers(strategyFields));
const getPass = signature('void', 'int', ...pointers(passFields));

export interface Parser {
  operator: string;
  /** NULL when the operator has none. */
  target: Pointer;
}

function registry(plugin: Plugin, sizeFunction: string, what: string): number[] {
  step(`counting its ${what}`);
  return indexes(call(plugin.require(sizeFunction), getNumber), what);
}

function nameAt(field: Pointer, what: string): string {
  return readName(raw.readPointer(field), what);
}

/** Sorted, since the library keeps them in a hash map. */
function devices(list: Pointer, count: Pointer): string[] {
  return indexes(raw.readInt(count), 'devices', limits.arguments)
    .map((index) => nameAt(slotOf(raw.readPointer(list), index), "a device's name"))
    .sort();
}

/** Each index is asked once: asking again appends to the operator's device lists. */
export function listOperators(plugin: Plugin): Parser[] {
  return registry(plugin, '_opRegSize', 'operators').map((index) => {
    step(`describing operator ${index + 1}`);
    const fields = outputs(operatorFields);
    call(plugin.require('_opRegGet'), getOperator, index, ...Object.values(fields));
    const subgraph = raw.readInt(fields.isSubgraph) !== 0;
    const needed = {
      setParseAttrs: fields.parseAttributes,
      setInferType: fields.inferType,
      setInferShape: fields.inferShape,
    };
    const lacks = Object.entries(needed).flatMap(([setter, field]) =>
      subgraph || raw.readPointer(field) ? [] : setter,
    );
    const name = nameAt(fields.name, "an operator's name");
    const details: MxnetDetails = {
      forward: devices(fields.forwardDevices, fields.forwardCount),
      backward: devices(fields.backwardDevices, fields.backwardCount),
      stateful: devices(fields.statefulDevices, fields.statefulCount),
      subgraph,
      ...(lacks.length > 0 && { lacks }),
    };
    record({ type: 'operator', operator: { name, details } });
    return { operator: name, target: raw.readPointer(fields.parseAttributes) };
  });
}

export function listPartitioners(plugin: Plugin): void {
  for (const index of registry(plugin, '_partRegSize', 'partitioners')) {
    step(`describing partitioner ${index + 1}`);
    const own = outputs(['name']);
    const count = call(plugin.require('_partRegGetCount'), getStrategyCount, index, own.name);
    const name = nameAt(own.name, "a partitioner's name");
    const strategies = indexes(count, 'strategies', limits.arguments).map((strategy) => {
      const fields = outputs(strategyFields);
      call(plugin.require('_partRegGet'), getStrategy, index, strategy, ...Object.values(fields));
      const operator = readMessage(raw.readPointer(fields.operator)) || undefined;
      const selects = [fields.supportedOps, fields.createSelector].some(raw.readPointer);
      return { name: nameAt(fields.name, "a strategy's name"), operator, selects };
    });
    record({ type: 'partitioner', partitioner: { name, strategies } });
  }
}

export function listPasses(plugin: Plugin): void {
  for (const index of registry(plugin, '_passRegSize', 'passes')) {
    step(`describing pass ${index + 1}`);
    const fields = outputs(passFields);
    call(plugin.require('_passRegGet'), getPass, index, ...Object.values(fields));
    record({ type: 'pass', pass: { name: nameAt(fields.name, "a pass's name") } });
  }
}
