import type { Point } from '@dagrejs/dagre';

import type { MachineInfo } from './description';
import { asButton, clamp, svg } from './dom';
import { letter, write } from './lettering';
import type { MachineLayout } from './machine_layout';
import { series } from './theme';

/** What a diagram shows on one frame. */
export interface MachineMoment {
  current: number;
  weightOf(state: number): number;
  /** The transitions that are fading, and those that the run takes at some time. */
  lit: number[];
  used: Set<number>;
}

export interface MachineChoices {
  state(place: number): void;
  transition(id: number): void;
}

/** Rounded at each bend, with a head at its end. */
function arrowPaths(points: Point[]): { line: string; head: string } {
  const at = ({ x, y }: Point): string => `${x.toFixed(1)},${y.toFixed(1)}`;
  const middle = (a: Point, b: Point): Point => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
  const [before, end] = points.slice(-2);
  const bends = points.slice(1, -1).map((bend, i) => `Q${at(bend)} ${at(middle(bend, points[i + 2]))}`);
  const angle = Math.atan2(end.y - before.y, end.x - before.x);
  const barb = (turn: number): string =>
    at({ x: end.x - 8 * Math.cos(angle + turn), y: end.y - 8 * Math.sin(angle + turn) });
  return {
    line: `M${at(points[0])}L${at(middle(points[0], points[1]))}${bends.join('')}L${at(end)}`,
    head: `M${at(end)}L${barb(0.4)}L${barb(-0.4)}Z`,
  };
}

/** A machine's picture. `names` has its states, then its conduits, then `any`. */
export class MachineDiagram {
  readonly picture: SVGElement;
  readonly size: number[];
  readonly places = new Map<number, SVGElement>();
  private readonly fills = new Map<number, SVGElement>();
  private readonly arrows = new Map<number, SVGElement>();
  private readonly rules = svg('g', { class: 'rules' });
  private shown = '';

  constructor(
    private readonly machine: MachineInfo,
    names: string[],
    private readonly layout: MachineLayout,
    choices: MachineChoices,
    leastWidth: number,
  ) {
    const states = machine.exits.length;
    for (const [id, points] of layout.lines) {
      const { from, to, rule } = machine.transitions[id];
      const { line, head } = arrowPaths(points);
      const paths = Object.entries({ grip: line, shaft: line, head }).map(([part, d]) =>
        svg('path', { class: part, d }),
      );
      const label = `${names.at(from)} → ${names[to]}\n${rule}`;
      this.arrows.set(
        id,
        asButton(svg('g', { class: 'arrow' }, ...paths), label, () => choices.transition(id)),
      );
    }
    for (const [place, { x, y, width, height, name }] of layout.boxes) {
      const shape = { x: x - width / 2, y: y - height / 2, width, height, rx: place < states ? 5 : 12 };
      const fill = svg('rect', { ...shape, fill: `var(--${series(place)})`, opacity: 0 });
      const parts = [svg('rect', { ...shape, class: 'outline' }), fill, write(svg('text'), name, x, y)];
      const group = svg('g', { class: place < states ? 'state' : 'state passage' }, ...parts);
      const label = place === machine.entry ? `${names[place]} (entry)` : names[place];
      this.places.set(
        place,
        asButton(group, label, () => choices.state(place)),
      );
      if (place < states) this.fills.set(place, fill);
    }
    // A narrow diagram leaves room beside it for a rule.
    this.size = [Math.max(layout.width, leastWidth), layout.height];
    const all = svg('g', { transform: `translate(${(this.size[0] - layout.width) / 2})` });
    all.append(svg('g', {}, ...this.arrows.values()), ...this.places.values(), this.rules);
    this.picture = svg('svg', { role: 'group', 'aria-label': 'State diagram' }, all);
  }

  show({ current, weightOf, lit, used }: MachineMoment): void {
    for (const [state, fill] of this.fills) fill.setAttribute('opacity', String(0.55 * weightOf(state)));
    const moment = `${current} ${lit} ${used.size}`;
    if (moment === this.shown) return;
    this.shown = moment;
    const exits = this.machine.exits[current] ?? [];
    for (const [place, group] of this.places) group.classList.toggle('live', place === current);
    for (const [id, arrow] of this.arrows) {
      arrow.classList.toggle('live', lit.includes(id));
      arrow.classList.toggle('exit', exits.includes(id));
      arrow.classList.toggle('untaken', !used.has(id));
    }
    this.rules.replaceChildren(...lit.flatMap((id) => this.ruleOf(id)));
  }

  /** Beside its arrow, where it covers the least of any state. */
  private ruleOf(id: number): SVGElement[] {
    const { layout } = this;
    const points = layout.lines.get(id);
    const { rule } = this.machine.transitions[id];
    if (points === undefined || rule === '') return [];
    const words = letter(rule, 170);
    const [width, height] = [words.width + 8, words.height + 2];
    const spare = (this.size[0] - layout.width) / 2;
    const overlap = (a: number, b: number, reach: number): number => Math.max(reach / 2 - Math.abs(a - b), 0);
    const spots = points.slice(1, -1).flatMap((point) =>
      [1, -1].map((side) => {
        const x = clamp(point.x + side * (width / 2 + 5), width / 2 - spare, layout.width + spare - width / 2);
        const y = clamp(point.y, height / 2, layout.height - height / 2);
        const covered = [...layout.boxes.values()].reduce(
          (sum, box) => sum + overlap(x, box.x, width + box.width) * overlap(y, box.y, height + box.height),
          0,
        );
        const { x: endX, y: endY } = points[points.length - 1];
        return { x, y, cost: covered + Math.hypot(x - endX, y - endY) / 100 };
      }),
    );
    const { x, y } = spots.sort((a, b) => a.cost - b.cost)[0] ?? points[0];
    return [
      svg('rect', { x: x - width / 2, y: y - height / 2, width, height, rx: 3 }),
      write(svg('text'), words, x, y),
    ];
  }
}
