// Reads the three registries of an MXNet extension, which are the same in every supported ABI.
import { limits } from '../../data/probe';
import { operatorFields, passFields, strategyFields } from '../../runtimes/mxnet/abi';
import type { MxnetDetails } from '../../runtimes/mxnet/operator';
import { record, step } from '../journal';
import { indexes, outputs, readMessage, readName, slotOf } from '../memory';
import { call, raw, signature } from '../native';
import type { Pointer } from '../native';
import type { Plugin } from '../plugin';
import { codeAt } from '../system/code-at';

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

/** The function for each device, with the CPU's first. A library that gives no list has none. */
function functions(list: Pointer, deviceList: Pointer, count: Pointer): Pointer[] {
  if (!raw.readPointer(list)) return [];
  const isCpu = (index: number) =>
    Number(readMessage(raw.readPointer(slotOf(raw.readPointer(deviceList), index))) === 'cpu');
  return indexes(raw.readInt(count), 'devices', limits.arguments)
    .sort((first, second) => isCpu(second) - isCpu(first))
    .map((index) => raw.readPointer(slotOf(raw.readPointer(list), index)));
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
    const code = codeAt(
      ...functions(fields.forwardFunctions, fields.forwardDevices, fields.forwardCount),
      ...functions(fields.statefulFunctions, fields.statefulDevices, fields.statefulCount),
    );
    record({ type: 'operator', operator: { name, details, code } });
    return { operator: name, target: raw.readPointer(fields.parseAttributes) };
  });
}

export function listPartitioners(plugin: Plugin): void {
  for (const index of registry(plugin, '_partRegSize', 'partitioners')) {
    step(`describing partitioner ${index + 1}`);
    const partitioner = outputs(['name']);
    const count = call(
      plugin.require('_partRegGetCount'),
      getStrategyCount,
      index,
      partitioner.name,
    );
    const name = nameAt(partitioner.name, "a partitioner's name");
    const strategies = indexes(count, 'strategies', limits.arguments).map((strategy) => {
      const fields = outputs(strategyFields);
      call(plugin.require('_partRegGet'), getStrategy, index, strategy, ...Object.values(fields));
      const operator = readMessage(raw.readPointer(fields.operator)) || undefined;
      const selectors = [fields.supportedOps, fields.createSelector].map(raw.readPointer);
      const own = nameAt(fields.name, "a strategy's name");
      const code = codeAt(...selectors);
      record({ type: 'code', named: { role: 'strategy', name: own, domain: name, code } });
      return { name: own, operator, selects: selectors.some(Boolean) };
    });
    record({ type: 'partitioner', partitioner: { name, strategies } });
  }
}

export function listPasses(plugin: Plugin): void {
  for (const index of registry(plugin, '_passRegSize', 'passes')) {
    step(`describing pass ${index + 1}`);
    const fields = outputs(passFields);
    call(plugin.require('_passRegGet'), getPass, index, ...Object.values(fields));
    const name = nameAt(fields.name, "a pass's name");
    const code = codeAt(raw.readPointer(fields.body));
    record({ type: 'pass', pass: { name } });
    record({ type: 'code', named: { role: 'pass', name, code } });
  }
}
