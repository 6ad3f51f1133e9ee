import { clamp } from './dom';
import type { Lettering } from './lettering';

/** A rectangle, by its middle. */
export interface Patch {
  x: number;
  y: number;
  width: number;
  height: number;
}

const overlaps = (a: Patch, b: Patch): boolean =>
  Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2;

/** A place beside a dot where a label covers nothing, which is then added to what is `taken`. */
export function findRoom(label: Lettering, dot: Patch, taken: Patch[], [right, bottom]: number[]): Patch | undefined {
  const { width, height } = label;
  const [across, down] = [(width + dot.width) / 2 + 1, (height + dot.height) / 2 + 1];
  const sides = [
    [0, -1],
    [0, 1],
    [1, 0],
    [-1, 0],
    [1, -1],
    [-1, -1],
    [1, 1],
    [-1, 1],
  ];
  for (const [sideways, vertical] of sides) {
    const x = clamp(dot.x + sideways * across, width / 2, right - width / 2);
    const room = { x, y: clamp(dot.y + vertical * down, height / 2, bottom - height / 2), width, height };
    if (taken.some((other) => overlaps(room, other))) continue;
    taken.push(room);
    return room;
  }
  return undefined;
}
