import { ask, ControlsTaken, Refusal, showFault } from './connection';
import { ControlsCard, firesOnce } from './controls_card';
import type { NodeInfo } from './description';
import { LiveRun, type Change } from './live_run';
import type { Page } from './page';
import type { Report } from './report';
import { Sticks } from './sticks';

/** A slow picture costs frames of the run no more than this many seconds. */
const longestStep = 0.25;

/** Chooses between the timeline's run and one that is played by hand, and keeps that one going. */
export class Steering {
  private run: { report: Report; version: number; before?: Report } | undefined;
  private live: LiveRun | undefined;
  private isLive = false;
  /** The changes of each frame that was played by hand. It outlasts the server's live runs, until the next take. */
  private recording: Change[][] = [];
  /** The inputs as they were last set by hand, and the changes that no frame has had yet. */
  private readonly held = new Map<string, number[]>();
  private pending: Change[] = [];
  private readonly points = new Map<string, number[]>();
  private owed = 0;
  private nextFrame: number | undefined;
  private lastTime: number | undefined;
  private work: Promise<void> = Promise.resolve();
  private jobs = 0;
  private readonly controls: ControlsCard;
  private readonly sticks: Sticks;

  constructor(private readonly page: Page) {
    const actions = {
      change: (change: Change, wakes = true) => this.change(change, wakes),
      point: (node: NodeInfo, at: number[], wakes = true) => this.point(node, at, wakes),
    };
    page.steer = actions.point;
    this.sticks = new Sticks(actions, () => this.isLive);
    this.controls = new ControlsCard(this.sticks.element, {
      change: actions.change,
      setConstants: (constants) => this.inTurn(async () => void (await ask('constants', constants))),
      toggle: () => (this.isLive ? this.inTurn(() => this.showTimeline()) : this.takeOver()),
      restart: () => this.inTurn(() => this.startTake()),
      save: (name) => this.inTurn(() => this.save(name)),
    });
    page.playhead.always((frame) => this.follow(frame));
  }

  /** A new run from the server. What was played by hand is played again on its graph. */
  takeRun(report: Report, version: number): Promise<void> {
    return this.inTurn(async () => {
      this.run = { report, version, before: this.run?.report };
      this.controls.load(report);
      this.sticks.load(report);
      if (this.isLive) await (this.live ? this.replay(this.live) : this.startTake());
      else await this.showTimeline();
      this.page.playhead.onShow(() => (document.body.dataset.run = String(version)));
    });
  }

  /** The server has one live run, so what is asked of it must come in order. */
  private inTurn(job: () => Promise<void>): Promise<void> {
    ++this.jobs;
    return (this.work = this.work
      .then(job)
      .catch(async (error: unknown) => {
        if (error instanceof ControlsTaken) {
          this.controls.tell('Another page has taken the controls. What was played here can still be saved.');
          return this.showTimeline();
        }
        this.page.playhead.playing &&= !this.isLive;
        showFault('live', error instanceof Refusal ? error.message : `${error}\n`);
      })
      .then(() => {
        --this.jobs;
        this.page.playhead.refresh();
      }));
  }

  private async showTimeline(): Promise<void> {
    if (this.isLive) this.page.playhead.playing = false;
    this.isLive = false;
    showFault('live', '');
    if (this.run) await this.page.show(this.run.report, this.run.before);
  }

  private heldChanges(): Change[] {
    return [...this.held].map(([name, value]) => ({ name, value }));
  }

  private async startTake(first = this.heldChanges()): Promise<void> {
    const live = this.run && (await LiveRun.start(this.run.report, this.run.version, [first]));
    if (live === undefined) return;
    this.recording = [first];
    this.controls.tell('');
    await this.showLive(live);
    this.page.playhead.playing = live.fault === '';
  }

  private async replay(earlier: LiveRun): Promise<void> {
    const live = this.run && (await LiveRun.start(this.run.report, this.run.version, this.recording, earlier));
    if (live) await this.showLive(live, earlier);
  }

  private async showLive(live: LiveRun, ghost?: LiveRun): Promise<void> {
    this.live = live;
    showFault('live', live.fault);
    if (live.lastFrame >= 0) await this.page.show(live, ghost && ghost.lastFrame >= 0 ? ghost : undefined);
  }

  /** Starts at time 0, with the inputs as they are on the frame that is shown. */
  private takeOver(): void {
    const { playhead } = this.page;
    if (this.isLive) {
      playhead.playing = true;
      return playhead.refresh();
    }
    this.isLive = true;
    this.live = undefined;
    this.held.clear();
    this.pending = [];
    this.points.clear();
    for (const [name, value] of inputsAt(playhead.report, playhead.frame)) this.held.set(name, value);
    const first = this.heldChanges();
    void this.inTurn(() => this.startTake(first));
  }

  private change(change: Change, wakes: boolean): void {
    if (wakes) this.takeOver();
    const input = this.run?.report.info.controls?.inputs.find(({ name }) => name === change.name);
    if (input && !firesOnce(input) && typeof change.value !== 'string') this.held.set(change.name, change.value);
    this.pending = [...this.pending.filter(({ name }) => name !== change.name), change];
  }

  private point(node: NodeInfo, at: number[], wakes: boolean): void {
    if (wakes) this.takeOver();
    this.points.set(node.name, at);
  }

  private async save(name: string): Promise<void> {
    // While the timeline is shown, the live run may be of an older graph, or another page's.
    const live = this.isLive
      ? this.live
      : this.run && (await LiveRun.start(this.run.report, this.run.version, this.recording));
    const saved = await live?.save(name).catch((error: unknown) => {
      if (!(error instanceof Refusal) || error instanceof ControlsTaken) throw error;
      this.controls.tell(error.message);
    });
    if (!live || !saved) return;
    const how = saved.options && ` with${saved.options}`;
    this.controls.tell(`Saved ${live.lastFrame + 1} frames as ${saved.file}. It bakes${how} to ${saved.hash}`);
  }

  private follow(frame: number): void {
    const { playhead } = this.page;
    const live = this.isLive && playhead.report === this.live ? this.live : undefined;
    const values = this.isLive && (playhead.playing || !live) ? this.held : inputsAt(playhead.report, frame);
    this.controls.show(values, { isLive: this.isLive, hash: live?.hashes[frame], canSave: this.recording.length > 0 });
    const now = performance.now();
    if (live && playhead.playing) this.owed += ((now - (this.lastTime ?? now)) / 1000) * playhead.speed * live.info.fps;
    this.lastTime = playhead.playing ? now : undefined;
    this.owed = Math.min(this.owed, 1 + longestStep * (live?.info.fps ?? 0), 100);
    clearTimeout(this.nextFrame);
    if (!live || !playhead.playing || this.jobs > 0) return;
    // Nothing is drawn until there is a new frame, since a slow picture would hold up the next one.
    if (this.owed >= 1) void this.inTurn(() => this.advance(live));
    else
      this.nextFrame = setTimeout(
        () => playhead.refresh(),
        (1000 * (1 - this.owed)) / (playhead.speed * live.info.fps),
      );
  }

  private async advance(live: LiveRun): Promise<void> {
    for (const [name, at] of [...this.points]) {
      this.points.delete(name);
      const node = live.info.nodes?.find((each) => each.name === name);
      for (const change of node ? await live.changesFor(node.id, at) : []) this.change(change, false);
    }
    const count = Math.floor(this.owed);
    this.owed -= count;
    // A change belongs to the present, which is the last of the frames that are due.
    const frames = Array.from({ length: count }, (_, i) => (i === count - 1 ? this.pending.splice(0) : []));
    await live.step(frames);
    if (live.lastFrame >= this.recording.length)
      this.recording.push(...frames.slice(0, live.lastFrame + 1 - this.recording.length));
    showFault('live', live.fault);
    this.page.playhead.playing &&= live.fault === '';
  }
}

/** But for triggers and requests. The page has them as floats, whose last digit is noise. */
function inputsAt({ info, signals }: Report, frame: number): Map<string, number[]> {
  const plots = new Map(info.plots.flatMap((plot) => (plot.group === 'Inputs' ? [[plot.name, plot.signal]] : [])));
  const values = new Map<string, number[]>();
  for (const input of info.controls?.inputs ?? []) {
    const signal = plots.get(input.name);
    if (signal === undefined || firesOnce(input)) continue;
    const part = (index: number): number =>
      index < Math.max(input.parts.length, 1) ? Number(signals.at(signal + index, frame).toPrecision(6)) : 0;
    values.set(input.name, [0, 1, 2].map(part));
  }
  return values;
}
