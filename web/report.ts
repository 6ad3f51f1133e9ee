import type { Bytes, Description, EventKind, ModelInfo, NodeInfo } from './description';
import { byId } from './dom';
import { Table } from './table';

export interface RunEvent extends EventKind {
  frame: number;
}

/** Meshes and textures. `key` is the same for as long as they and their joints are. */
export class Model {
  constructor(
    readonly info: ModelInfo,
    private readonly payload: ArrayBuffer,
    readonly key = '',
  ) {}

  bytes([offset, length]: Bytes): ArrayBuffer {
    return this.payload.slice(offset, offset + length);
  }
}

/** A page's data. Frames count from its first one; only what is printed adds `info.firstFrame`. */
export class Report {
  readonly poses: Table;
  readonly signals: Table;
  readonly events: RunEvent[] = [];
  lastFrame: number;
  /** Whether frames are added to it while it plays. */
  readonly grows: boolean = false;

  constructor(
    readonly info: Description,
    payload: ArrayBuffer,
    readonly model = new Model(info.model, payload),
  ) {
    this.poses = new Table(info.poses, payload);
    this.signals = new Table(info.signals, payload);
    this.lastFrame = info.frames - 1;
    const { kinds, entries } = info.events ?? { kinds: [], entries: [] };
    for (let i = 0; i < entries.length; i += 2) this.events.push({ ...kinds[entries[i + 1]], frame: entries[i] });
  }

  /** The values that a transition's rule read, as in "2.9 > 3", where they are known. */
  ruleValues?(node: number, transition: number, frame: number): string | undefined;

  /** A node's share in the output, with an effect that is turned down counted as such. -1 if it does not run. */
  effectOf(node: NodeInfo, frame: number): number {
    const weight = this.signals.at(node.weight, frame);
    return weight < 0 ? weight : weight * this.signals.at(node.alpha, frame);
  }

  /** Some of its events, as they stand whenever the result is called. */
  eventsWhere(fits: (event: RunEvent) => boolean): () => RunEvent[] {
    const found: RunEvent[] = [];
    let seen = 0;
    return () => {
      for (; seen < this.events.length; ++seen) if (fits(this.events[seen])) found.push(this.events[seen]);
      return found;
    };
  }

  seconds(frame: number): number {
    return (frame + this.info.firstFrame) / this.info.fps;
  }
}

/** The index of the first event on or after the frame. */
export function firstEventFrom(events: RunEvent[], frame: number): number {
  let low = 0;
  for (let high = events.length; low < high;) {
    const middle = (low + high) >> 1;
    if (events[middle].frame < frame) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function eventsBetween(events: RunEvent[], first: number, last: number): RunEvent[] {
  return events.slice(firstEventFrom(events, first), firstEventFrom(events, last + 1));
}

export function eventText({ type, name, source }: RunEvent): string {
  return type === 'transition' ? `${source} → ${name}` : `${type.replaceAll('_', ' ')} ${name}`;
}

function unpackBlock(id: string): Response {
  const block = byId(id);
  const text = atob(block.textContent ?? '');
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  block.remove();
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream('deflate')));
}

/** `suffix` chooses among the blocks of a page that has several clips. */
export async function loadReport(suffix = ''): Promise<Report> {
  const info: Description = await unpackBlock(`description${suffix}`).json();
  return new Report(info, await unpackBlock(`payload${suffix}`).arrayBuffer());
}
