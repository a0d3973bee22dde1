// The snapshot is made at build time, so whatever depends on the running process waits for `onStart`.

const tasks: (() => void)[] = [];

/** For an area's setup.ts: runs `task` in each new process and worker, before the program. Keep it cheap. */
export function onStart(task: () => void): void {
  tasks.push(task);
}

export function runStartTasks(): void {
  for (const task of tasks.splice(0)) task();
}
