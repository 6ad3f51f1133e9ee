import type { NodeInfo, SpaceInfo } from './description';
import { card, clamp, html, numberText, percent, setAttributes, setText, svg } from './dom';
import { letter, write } from './lettering';
import type { Playhead } from './playhead';
import type { Report } from './report';
import { findRoom, type Patch } from './space_labels';
import { series } from './theme';
import { Viewport, type PictureCard } from './viewport';

/** Takes a point in the axes' own units. */
export type Steer = (node: NodeInfo, point: number[]) => void;

const leastWeight = 0.005;

/** A blend space: its triangles, its samples sized by weight, the point, and as a ring the input before smoothing. */
export class SpaceCard implements PictureCard {
  readonly element: HTMLElement;
  readonly viewport: Viewport;
  private readonly headline = html('span');
  private readonly readings = html('div', { class: 'muted' });
  private readonly legend = html('ul', { class: 'legend' });
  private plot = { left: 0, top: 0, width: 1, height: 1 };
  private showPicture: ((frame: number) => void) | undefined;
  private listed = '';

  constructor(
    private readonly report: Report,
    playhead: Playhead,
    private readonly node: NodeInfo,
    private readonly space: SpaceInfo,
    steer?: Steer,
  ) {
    this.viewport = new Viewport(node.name, false, (width, height, isFull) => {
      this.draw(width, height, isFull);
      this.show(playhead.frame);
    });
    const frame = this.viewport.element;
    this.legend.style.minHeight = `${18 * (space.axes.length + 1)}px`;
    const words = html('div', {}, this.readings, this.legend);
    this.element = card(node.name, this.headline, html('div', { class: 'pictured' }, frame, words));
    this.element.firstElementChild?.append(this.viewport.tools);
    frame.classList.add('fixed');
    frame.classList.toggle('steered', steer !== undefined);
    if (steer) frame.addEventListener('pointerdown', (event) => this.drag(event, steer));
    playhead.onShow((at) => this.show(at));
  }

  /** From 0 to 1 on each axis, to pixels. */
  private place([across, up = 0]: number[]): number[] {
    const { left, top, width, height } = this.plot;
    return [left + across * width, top + (1 - up) * height];
  }

  /** The window follows the pointer, since taking over replaces this card in the middle of the drag. */
  private drag(first: PointerEvent, steer: Steer): void {
    const { x, y } = this.viewport.element.getBoundingClientRect();
    const { left, top, width, height } = this.plot;
    const move = ({ clientX, clientY }: PointerEvent): void => {
      const parts = [(clientX - x - left) / width, 1 - (clientY - y - top) / height];
      steer(
        this.node,
        this.space.axes.map(({ least, most }, axis) => least + clamp(parts[axis], 0, 1) * (most - least)),
      );
    };
    const end = new AbortController();
    addEventListener('pointermove', move, { signal: end.signal });
    for (const type of ['pointerup', 'pointercancel'])
      addEventListener(type, () => end.abort(), { signal: end.signal });
    move(first);
  }

  /** `stage` is 0 for the input and 1 for the position. */
  private pointAt(frame: number, stage: number): number[] {
    const parts = this.space.axes.map(({ least, most }, axis) => {
      const value = this.report.signals.at(this.space.signal + 2 * axis + stage, frame);
      return clamp((value - least) / (most > least ? most - least : 1), -0.03, 1.03);
    });
    return this.place(parts);
  }

  private runs(frame: number): boolean {
    return frame >= 0 && this.report.signals.at(this.node.weight, frame) >= 0;
  }

  private weightOf(sample: number, frame: number): number {
    return sample < 0 ? 0 : this.report.signals.at(this.node.firstPart + sample, frame);
  }

  private ticks(bottom: number): SVGElement[] {
    const { left, top, width, height } = this.plot;
    return this.space.axes.flatMap(({ least, most }, axis) =>
      [least, most].map((value, end) => {
        const across = { x: left + end * width, y: bottom - 2, 'text-anchor': 'middle' };
        const up = { x: left - 12, y: top + (1 - end) * height + 4, 'text-anchor': 'end' };
        return svg('text', { class: 'tick', ...(axis === 0 ? across : up) }, numberText(Number(value.toPrecision(3))));
      }),
    );
  }

  private draw(width: number, room: number, isFull: boolean): void {
    const { axes, sites, triangles: corners, edges } = this.space;
    const [side, above] = isFull ? [90, 56] : [40, 30];
    const tall = isFull
      ? room - 2 * above - 16
      : Math.min(0.45 * width + 4 * Math.max(sites.length - 9, 0), 0.8 * width);
    this.plot = {
      left: side,
      top: above,
      width: width - 2 * side + (isFull ? 0 : 14),
      height: axes.length > 1 ? tall : 2,
    };
    const size = [width, this.plot.height + 2 * above + 12];
    const pointsOf = (ends: number[]): string => ends.map((site) => this.place(sites[site].at)).join(' ');

    // A wrapping axis repeats its sites beyond the range; the inner picture cuts those off.
    const triangles = corners.map((three) => svg('polygon', { class: 'triangle', points: pointsOf(three) }));
    const line = axes.length === 1 && edges.length === 0 ? sites.map((_, site) => site) : [];
    const hull = [...edges, line].map((ends) => svg('polyline', { class: 'hull', points: pointsOf(ends) }));
    const trail = svg('polyline', { class: 'trail' });
    const box = { x: this.plot.left, y: above - 1, width: this.plot.width, height: this.plot.height + 2 };
    const mesh = svg('svg', { ...box, viewBox: Object.values(box).join(' ') }, ...triangles, ...hull, trail);
    const samples = sites
      .filter(({ at }) => at.every((part) => part > -1e-6 && part < 1 + 1e-6))
      .map(({ at, sample }) => {
        const [x, y] = this.place(at);
        const name = this.node.parts[sample] ?? '';
        const dot = svg(
          'circle',
          { cx: x, cy: y, fill: `var(--${series(Math.max(sample, 0))})` },
          svg('title', {}, name),
        );
        const wordings = [isFull ? 150 : 110, 60].map((widest) => letter(name, widest));
        return {
          sample,
          patch: { x, y, width: 12, height: 12 },
          dot,
          wordings,
          label: svg('text', { class: 'sample' }),
        };
      });
    const marks = [svg('circle', { class: 'input', r: 6.5 }), svg('circle', { class: 'point', r: 4 })];
    const parts = [mesh, ...this.ticks(size[1]), ...samples.flatMap(({ dot, label }) => [dot, label]), ...marks];
    const picture = svg('svg', { role: 'img', 'aria-label': 'Blend space' }, ...parts);
    this.viewport.show(picture, size, size);

    this.showPicture = (frame) => {
      const weightOf = (sample: number): number => this.weightOf(sample, frame);
      picture.classList.toggle('idle', !this.runs(frame));
      const taken: Patch[] = samples.map(({ patch }) => patch);
      marks.forEach((mark, stage) => {
        const [x, y] = this.pointAt(frame, stage);
        setAttributes(mark, { cx: x, cy: y });
        if (this.runs(frame)) taken.push({ x, y, width: 12, height: 12 });
      });
      for (const { sample, patch, dot, wordings, label } of samples.toSorted(
        (a, b) => weightOf(b.sample) - weightOf(a.sample),
      )) {
        const weight = weightOf(sample);
        const tries =
          weight < leastWeight
            ? wordings
            : wordings.map(({ width }) => letter(`${this.node.parts[sample]} ${percent(weight)}`, width + 36));
        label.replaceChildren();
        // With no room for its name, a sample is still in the legend.
        for (const words of weight < leastWeight ? tries : [...tries, letter(percent(weight), 60)]) {
          const spot = findRoom(words, patch, taken, [size[0], size[1] - 13]);
          if (spot === undefined) continue;
          write(label, words, spot.x, spot.y);
          break;
        }
        label.classList.toggle('live', weight >= leastWeight);
        dot.setAttribute('r', String(3 + 4 * Math.sqrt(weight)));
      }
      triangles.forEach((triangle, i) =>
        triangle.classList.toggle(
          'live',
          corners[i].every((site) => weightOf(sites[site].sample) > 0),
        ),
      );
      const past: number[][] = [];
      for (let at = frame; this.runs(at) && at > frame - this.report.info.fps && past.length < 120; --at)
        past.push(this.pointAt(at, 1));
      trail.setAttribute('points', past.join(' '));
    };
  }

  private show(frame: number): void {
    const { report, node, space } = this;
    const runs = this.runs(frame);
    const effect = report.effectOf(node, frame);
    const isOff = report.signals.at(node.alpha, frame) === 0;
    setText(
      this.headline,
      runs ? `${node.type.replace('_', ' ')}, ${isOff ? 'off: alpha 0' : percent(effect)}` : 'not running',
    );
    const reading = ({ value }: SpaceInfo['axes'][0], axis: number): string =>
      `${value} ${numberText(report.signals.at(space.signal + 2 * axis + 1, frame))}`;
    setText(this.readings, runs ? space.axes.map(reading).join(',  ') : '–');
    const weighted = node.parts
      .map((name, sample) => ({ name, sample, weight: this.weightOf(sample, frame) }))
      .filter(({ weight }) => weight > 0)
      .sort((a, b) => b.weight - a.weight);
    const listing = weighted.map(({ sample, weight }) => `${sample} ${percent(weight)}`).join();
    if (listing !== this.listed) {
      const rows = weighted.map(({ name, sample, weight }) =>
        html(
          'li',
          { style: `--tint:var(--${series(sample)})` },
          html('span', {}, name),
          html('strong', {}, percent(weight)),
        ),
      );
      this.legend.replaceChildren(...rows);
    }
    this.listed = listing;
    this.showPicture?.(frame);
  }
}
