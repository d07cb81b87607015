import fc from 'fast-check';
import { expect, test } from 'vitest';
import { followLines } from '../../src/editor/edits/follow-lines';
import { createRunPlaces } from '../../src/editor/edits/run-places';

const source = 'void f() {\n  open();\n  close();\n  release();\n}\nvoid g() {\n  close();\n}\n';
const at = (line, column = 3) => ({ path: '/a.c', line, column });
const edited = (from, to) => source.replace(from, to);

test.each([
  ['lines are added above', `\n\n\n${source}`, at(6)],
  ['a line above goes', edited('  open();\n', ''), at(2)],
  ['both ends of the file change', `int a;\n${source}int b;\n`, at(4)],
  ['a comment is put above it', edited('  close', '  // why\n  close'), at(4)],
  ['a comment is put beside it', edited('close();', 'close(); // é'), at(3)],
  ['it is indented', edited('  close', '      close'), at(3, 7)],
  ['the line endings change', source.replaceAll('\n', '\r\n'), at(3)],
  ['its function moves', source.replace(/(.*)(void g.*)/s, '$2$1'), at(6)],
])('a place is followed when %s', (_, text, location) => {
  expect(followLines(source, text)(at(3))).toEqual({ location, isChanged: false });
});

test.each([
  ['is rewritten', `\n${edited('close()', 'close(1)')}`, 4],
  ['is commented out', edited('close', '// close'), 3],
  ['is deleted', edited('  close();\n', ''), 2],
  ['trades places with the next', edited('close();\n  release', 'release();\n  close'), 2],
  ['goes with the whole file', '', 1],
])('a place has changed when its line %s', (_, text, line) => {
  expect(followLines(source, text)(at(3))).toMatchObject({ location: { line }, isChanged: true });
});

test('whatever the edit, a place stays in the file, and an unchanged one on the same code', () => {
  const lines = fc.array(fc.constantFrom('a', 'b', 'c', 'd', '}', ''), { minLength: 1 });
  fc.assert(
    fc.property(lines, lines, fc.nat(), (before, after, any) => {
      const index = any % before.length;
      const follow = followLines(before.join('\n'), after.join('\n'));
      const { location, isChanged } = follow(at(index + 1));
      expect(after[location.line - 1]).toEqual(isChanged ? expect.any(String) : before[index]);
    }),
    { seed: 15 },
  );
});

function project() {
  const file = { saved: source, unsaved: undefined };
  const places = createRunPlaces({
    onDisk: () => file.saved,
    current: () => file.unsaved ?? file.saved,
  });
  const found = (line = 3, path = '/a.c') => ({
    key: 'unsafe-unload',
    location: { path, line },
    related: [{ location: { path, line: line - 1 } }],
  });
  function state(finding) {
    const { location, related, outOfDate } = places.place(finding);
    return [location.line, related[0].location.line, outOfDate ? 'out of date' : 'current'];
  }
  return { file, found, state };
}

test('a finding follows unsaved edits, changes on disk and an undo', () => {
  const { file, found, state } = project();
  const finding = found();
  file.unsaved = `\n${source}`;
  expect(state(finding)).toEqual([4, 3, 'current']);
  file.unsaved = edited('close()', 'keep()');
  expect(state(finding)).toEqual([3, 2, 'out of date']);
  Object.assign(file, { saved: `\n\n${source}`, unsaved: undefined });
  expect(state(finding)).toEqual([5, 4, 'current']);
  file.saved = undefined;
  expect(state(finding)[2]).toBe('out of date');
});

test('after a save, a run of the old build and one of the new agree on the line', () => {
  const { file, found, state } = project();
  state(found());
  file.saved = `\n\n\n${source}`;
  expect(state(found(3))).toEqual([6, 5, 'current']);
  expect(state(found(6))).toEqual([6, 5, 'current']);
});

test('a finding in a cases file, or in a file that is not here, stays as it is', () => {
  const { file, found, state } = project();
  file.unsaved = `\n${source}`;
  expect(state(found(3, '/a.opvet.json'))).toEqual([3, 2, 'current']);
  file.saved = undefined;
  expect(state(found())).toEqual([3, 2, 'current']);
});
