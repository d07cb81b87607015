import { expect, test } from 'vitest';
import { shortName } from '../../src/rules/verdicts/function-name';

test.each([
  ['main', 'main'],
  ['demo::Kernel::Compute(OrtKernelContext*) const', 'demo::Kernel::Compute'],
  ['(anonymous namespace)::fill(float*, int)', 'fill'],
  ['unsigned long* demo::Op<demo::Box<int (*)(char)> >::run<float>(float)', 'demo::Op::run'],
  ['void wrap<int>(int)::{lambda(void*)#1}::operator()(void*) const', 'wrap'],
  ['Sorter::operator()(int, int)', 'Sorter::operator()'],
  ['bool operator< <float>(Box<float> const&, Box<float> const&)', 'operator<'],
  ['Handle<int>::operator->()', 'Handle::operator->'],
  ['Handle<int>::operator bool() const', 'Handle::operator bool'],
  ['run_operator(int)', 'run_operator'],
])('a caller %s is named %s', (signature, name) => {
  expect(shortName(signature)).toBe(name);
});
