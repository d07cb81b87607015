// What a run of a kernel is asked to do, and what it saw.

export interface RunTask {
  task: 'run';
}

export interface RunRecord {
  type: 'run';
}
