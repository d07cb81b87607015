#!/usr/bin/env node
// Starting a child takes as long as loading the rest of the command, so the two go side by side.
import { spawnAhead } from '../engine/probe/spawn';

/** How many libraries a command is likely to load at once. */
const children = new Map(Object.entries({ inspect: 1, check: 1, run: 1, model: 1, diff: 2 }));

const ahead = Array.from({ length: children.get(process.argv[2] ?? '') ?? 0 }, spawnAhead).flat();
void import('./commands').then(({ runProgram }) => runProgram(ahead));
