import { ask } from './connection';
import type { Description, InputInfo } from './description';
import { Report, type RunEvent } from './report';
import { GrowingTable } from './table';

/** A new value of an input. It goes by name, so that what was played can be played on an edited graph. */
export interface Change {
  name: string;
  /** Three numbers, or one of a request's options. */
  value: number[] | string;
}

interface Step {
  hashes: string[];
  events: RunEvent[];
  rules: [node: number, transition: number, values: string][];
  error: string;
}

const mostAtOnce = 128;

/** A run that the server makes frame by frame, from the changes that it is sent. */
export class LiveRun extends Report {
  override readonly grows = true;
  override readonly poses: GrowingTable;
  override readonly signals: GrowingTable;
  readonly hashes: string[] = [];
  /** Why it cannot go on. */
  fault = '';
  private rules: Step['rules'] = [];
  private readonly inputs: InputInfo[];

  /**
   * On the graph of that run, with those frames played. Nothing if the server has a later graph by now. With `earlier`
   * it does not take the controls from another page.
   */
  static async start(on: Report, version: number, frames: Change[][], earlier?: LiveRun): Promise<LiveRun | undefined> {
    const { head } = await ask<{ live: number; run: number; description: Description }>('live', {
      live: earlier?.live,
    });
    if (earlier) earlier.live = head.live;
    if (head.run !== version) return undefined;
    const run = new LiveRun(head.live, { ...head.description, title: on.info.title, controls: on.info.controls }, on);
    for (let i = 0; i < frames.length && run.fault === ''; i += mostAtOnce)
      await run.step(frames.slice(i, i + mostAtOnce));
    return run;
  }

  private constructor(
    private live: number,
    info: Description,
    on: Report,
  ) {
    super(info, new ArrayBuffer(0), on.model);
    this.poses = new GrowingTable(info.poses);
    this.signals = new GrowingTable(info.signals);
    this.inputs = info.controls?.inputs ?? [];
  }

  /** Adds a frame for each list of changes. If the run stops, it keeps those before and has a `fault`. */
  async step(frames: Change[][]): Promise<void> {
    const sent = frames.map((changes) => changes.flatMap((change) => this.encode(change)));
    const { head, bytes } = await ask<Step>('step', { live: this.live, frames: sent });
    const rows = new Float32Array(bytes);
    let at = 0;
    head.hashes.forEach((hash) => {
      for (const table of [this.poses, this.signals]) table.append(rows.subarray(at, (at += table.width)));
      this.hashes.push(hash);
    });
    this.events.push(...head.events);
    [this.fault, this.rules, this.lastFrame] = [head.error, head.rules, this.hashes.length - 1];
  }

  override ruleValues(node: number, transition: number, frame: number): string | undefined {
    return frame === this.lastFrame
      ? this.rules.find((rule) => rule[0] === node && rule[1] === transition)?.[2]
      : undefined;
  }

  /** The changes that bring a node's blend space to a point. */
  async changesFor(node: number, at: number[]): Promise<Change[]> {
    const { head } = await ask<number[][]>('point', { live: this.live, node, at });
    return head.map(([index, ...value]) => ({ name: this.inputs[index].name, value }));
  }

  async save(name: string): Promise<{ file: string; options: string; hash: string }> {
    return (await ask<{ file: string; options: string; hash: string }>('save', { live: this.live, name })).head;
  }

  /** Nothing for an input or an option that this graph lacks. */
  private encode({ name, value }: Change): number[][] {
    const index = this.inputs.findIndex((input) => input.name === name);
    if (index < 0) return [];
    const { kind, options } = this.inputs[index];
    if (typeof value === 'string') return options.includes(value) ? [[index, options.indexOf(value), 0, 0]] : [];
    if (options.length > 0) return [];
    return [[index, kind === 'bool' || kind === 'trigger' ? Number(value[0] !== 0) : value[0], value[1], value[2]]];
  }
}
