import { button, byId, numberText, onDrag, setText } from './dom';
import { Figure } from './figure';
import { Orbit } from './orbit';
import type { Playhead } from './playhead';
import type { Report } from './report';
import { Sketch } from './sketch';
import { Stage } from './stage';

export type Layer = 'mesh' | 'skeleton' | 'sockets' | 'follow' | 'figure0' | 'figure1';

/** The 3D view: the ground, the meshes over it, and the skeleton and sockets over those. */
export class View {
  readonly orbit = new Orbit();
  private figures: Figure[] = [];
  private report: Report | undefined;
  private ghost: Report | undefined;
  private readonly element = byId('view');
  private readonly buttons = new Map<Layer, HTMLElement>();
  private readonly hidden = new Set<Layer>();
  private stage: Stage | undefined;
  private marked: number[] = [];
  private hovered: number | undefined;

  constructor(private readonly playhead: Playhead) {
    this.listen();
    playhead.always((frame) => this.report && this.draw(this.report, frame));
  }

  /**
   * Shows a run, and as a ghost another of the same model. The camera stays as it is. Returns whether the meshes, if
   * there are any, can be drawn.
   */
  async load(report: Report, ghost?: Report): Promise<boolean> {
    const { info, model } = report;
    const hasMeshes = model.info.meshes.length > 0;
    if (model.key !== this.report?.model.key) await this.takeModel(report, hasMeshes);
    this.report = report;
    this.ghost = ghost?.model.key === model.key ? ghost : undefined;
    this.figures[0].play(info.figures[0], report.poses);
    if (this.ghost) this.figures[1].play(this.ghost.info.figures[0], this.ghost.poses);

    this.buttons.clear();
    byId('layers').replaceChildren();
    if (info.figures.length > 1) {
      this.addButton('figure0', info.figures[0].name, 'A');
      this.addButton('figure1', info.figures[1].name, 'B');
    }
    if (this.stage && hasMeshes) this.addButton('mesh', 'Mesh', 'M');
    this.addButton('skeleton', 'Skeleton', 'S');
    if (info.sockets?.length) this.addButton('sockets', 'Sockets', 'R');
    this.addButton('follow', 'Follow', 'F');
    if (this.ghost) this.addButton('figure1', 'Run before', 'B');
    return !hasMeshes || this.stage !== undefined;
  }

  private async takeModel(report: Report, hasMeshes: boolean): Promise<void> {
    const { figures: own, controls } = report.info;
    const figures = (controls ? [own[0], own[0]] : own).map((info) => new Figure(info, report.poses));
    if (hasMeshes) this.stage ??= Stage.open(byId('meshes'));
    await this.stage?.dress(report, figures);
    for (const figure of figures) figure.pose(0);
    this.orbit.fit(report, figures[0], figures[0].bounds().union(this.stage?.bounds() ?? figures[0].bounds()));
    if (this.report === undefined) this.orbit.reset();
    this.figures = figures;
    this.marked = [];
    this.hovered = undefined;
  }

  toggle(layer: Layer): void {
    if (!this.buttons.has(layer)) return;
    if (!this.hidden.delete(layer)) this.hidden.add(layer);
    this.buttons.get(layer)?.setAttribute('aria-pressed', String(this.shows(layer)));
    this.playhead.refresh();
  }

  /** Points out the joints that a message names in quotes. */
  markJointsIn(message: string): void {
    this.marked = this.figures[0].info.joints.flatMap(({ name }, joint) =>
      message.includes(`"${name}"`) ? [joint] : [],
    );
    this.playhead.refresh();
  }

  private shows(layer: Layer): boolean {
    return !this.hidden.has(layer);
  }

  private addButton(layer: Layer, text: string, key: string): void {
    const attributes = { 'aria-pressed': String(this.shows(layer)), class: layer, title: `Key: ${key}` };
    const element = button(text, () => this.toggle(layer), attributes);
    byId('layers').append(element);
    this.buttons.set(layer, element);
  }

  private listen(): void {
    const { orbit, playhead } = this;
    const surface = byId('lines');
    new ResizeObserver(() => playhead.refresh()).observe(this.element);
    onDrag(surface, (event, across, down) => {
      if (event.shiftKey || event.buttons > 1) orbit.slide(across, down);
      else orbit.turn(across, down);
      playhead.refresh();
    });
    surface.addEventListener('contextmenu', (event) => event.preventDefault());
    const zoom = (event: WheelEvent): void => {
      event.preventDefault();
      orbit.zoom(1.1 ** Math.sign(event.deltaY));
      playhead.refresh();
    };
    surface.addEventListener('wheel', zoom, { passive: false });
    surface.addEventListener('pointermove', (event) =>
      this.hover(event.buttons === 0 ? this.jointAt(event) : undefined),
    );
    surface.addEventListener('pointerleave', () => this.hover(undefined));
  }

  private hover(joint: number | undefined): void {
    if (joint !== this.hovered) this.playhead.refresh();
    this.hovered = joint;
  }

  private jointAt({ offsetX, offsetY }: PointerEvent): number | undefined {
    const gaps = this.figures[0].positions.map((position) => {
      const at = this.orbit.project(position);
      return at ? Math.hypot(at[0] - offsetX, at[1] - offsetY) : Infinity;
    });
    const least = Math.min(...gaps);
    return least < 12 ? gaps.lastIndexOf(least) : undefined;
  }

  /** For each figure; nothing for one that is not shown. A ghost is shown at the same time, while it lasts. */
  private framesOf(report: Report, frame: number): (number | undefined)[] {
    const { ghost } = this;
    const then = ghost && Math.round(report.seconds(frame) * ghost.info.fps) - ghost.info.firstFrame;
    const haunts = ghost !== undefined && then !== undefined && then >= 0 && then <= ghost.lastFrame;
    const frames = [frame, report.info.figures.length > 1 ? frame : haunts ? then : undefined];
    return frames.map((each, index) => (this.shows(index === 0 ? 'figure0' : 'figure1') ? each : undefined));
  }

  private draw(report: Report, frame: number): void {
    const { orbit, figures } = this;
    const compares = report.info.figures.length > 1;
    const frames = this.framesOf(report, frame);
    orbit.width = Math.max(this.element.clientWidth, 1);
    orbit.height = Math.max(this.element.clientHeight, 1);
    figures.forEach((figure, index) => (index === 0 || compares || this.ghost) && figure.pose(frames[index] ?? frame));
    if (this.shows('follow')) orbit.follow(report, figures[0], frame);
    orbit.aim();

    const dressed = this.buttons.has('mesh') && this.shows('mesh');
    byId('meshes').hidden = !dressed;
    if (dressed) this.stage?.draw(frames, orbit);

    const ground = new Sketch(byId('ground'), orbit);
    setText(byId('scale'), `grid ${numberText(ground.grid())} m`);
    const lines = new Sketch(byId('lines'), orbit);
    for (const index of compares ? [0, 1] : [1, 0]) {
      const at = frames[index];
      if (at === undefined) continue;
      const tint = compares || index > 0 ? `figure${index}` : undefined;
      ground.trail(figures[index], (index > 0 && this.ghost) || report, at, tint ?? 'accent');
      if (this.shows('skeleton')) lines.skeleton(figures[index], tint ?? 'bone', dressed ? 1.25 : 2.5);
    }
    if (compares && !frames.includes(undefined)) this.drawGaps(report, lines, frame);
    if (this.shows('sockets')) for (const socket of report.info.sockets ?? []) lines.socket(socket, report, frame);
    for (const joint of this.marked) lines.joint(figures[0], joint);
    if (this.hovered !== undefined) lines.joint(figures[0], this.hovered);
  }

  /** A line from each joint to its twin in the other figure, and the name of the one that is furthest off. */
  private drawGaps({ info, signals }: Report, lines: Sketch, frame: number): void {
    const [first, second] = this.figures;
    const gaps = first.info.joints.flatMap(({ name }, joint) => {
      const twin = second.find(name);
      const apart = twin !== undefined && first.positions[joint].distanceTo(second.positions[twin]) > 1e-3;
      return apart ? [[first.positions[joint], second.positions[twin]]] : [];
    });
    lines.stroke(gaps, 'error', 1);
    const worst = info.worstJoint === undefined ? -1 : signals.at(info.worstJoint, frame);
    if (worst >= 0 && this.marked.length === 0) lines.joint(first, worst);
  }
}
