// The running profile: recent stacks for blame, and all of them summed for the flame graph.
import { cutProfile } from 'native:sampler';
import { type Frame, isProgram } from './places.ts';

export interface Sample {
  time: number;
  /** The innermost frame first. */
  stack: Frame[];
}

export interface FlameNode {
  value: number;
  children: Map<string, FlameNode>;
}

const KEPT_SAMPLES = 6000;
const MOST_FLAME_NODES = 50_000;

let recent: Sample[] = [];
let flameSize = 0;

export const flame = { isWanted: false, root: { value: 0, children: new Map() } as FlameNode };

function addToFlame(stack: Frame[]): void {
  if (stack.length === 1 && /^\((idle|program)\)$/.test(stack[0].name)) return;
  let node = flame.root;
  node.value++;
  for (const frame of stack.toReversed()) {
    const name =
      `${frame.name || '(anonymous)'} ${isProgram(frame) ? frame.file.split('/').at(-1) : frame.file}`.trim();
    if (!node.children.has(name) && flameSize++ < MOST_FLAME_NODES)
      node.children.set(name, { value: 0, children: new Map() });
    const child = node.children.get(name);
    if (child === undefined) return;
    node = child;
    node.value++;
  }
}

export function collectSamples(): Sample[] {
  const { nodes, samples, times } = cutProfile();
  const stacks: Frame[][] = [];
  for (const { name, file, calledAt, hottestLine, parent } of nodes) {
    const [caller, ...outer] = stacks[parent] ?? [];
    stacks.push([{ name, file, line: hottestLine }, ...(caller ? [{ ...caller, line: calledAt }, ...outer] : [])]);
  }
  const fresh = samples.map((node, i) => ({ time: times[i], stack: stacks[node] ?? [] }));
  if (flame.isWanted) for (const { stack } of fresh) addToFlame(stack);
  recent = recent.concat(fresh).slice(-KEPT_SAMPLES);
  return recent;
}
