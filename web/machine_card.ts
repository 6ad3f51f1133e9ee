import type { MachineInfo, NodeInfo } from './description';
import { card, html, percent, setText } from './dom';
import { MachineDiagram } from './machine_diagram';
import { layOut, type Link, type MachineLayout } from './machine_layout';
import type { Playhead } from './playhead';
import { firstEventFrom, type Report, type RunEvent } from './report';
import { Viewport, type PictureCard } from './viewport';

/** Past this a whole diagram is slow to lay out and too tangled to read, so it shows the live state's surroundings. */
const mostLinks = 150;

/** The state diagram, with the live state, the transition that is fading, and why each way out is not taken. */
export class MachineCard implements PictureCard {
  readonly element: HTMLElement;
  readonly viewport: Viewport;
  private readonly names: string[];
  private readonly links: Link[];
  private readonly taken: () => RunEvent[];
  private readonly used = new Set<number>();
  private usesSeen = 0;
  private readonly headline = html('span');
  private readonly exits = html('ul', { class: 'exits' });
  private reasons: HTMLElement[] = [];
  private diagram: MachineDiagram | undefined;
  private room: [width: number, height: number, isFull: boolean] | undefined;
  private current: number | undefined;

  constructor(
    private readonly report: Report,
    private readonly playhead: Playhead,
    private readonly node: NodeInfo,
    private readonly machine: MachineInfo,
  ) {
    const hasAny = machine.transitions.some(({ from }) => from < 0);
    const states = node.parts.slice(0, machine.exits.length);
    this.names = [...states, ...machine.conduits, ...(hasAny ? [machine.any] : [])];
    this.links = machine.transitions.map(({ from, to }, id) => ({
      id,
      from: from < 0 ? this.names.length - 1 : from,
      to,
    }));
    this.taken = report.eventsWhere((event) => event.node === node.id && event.type === 'transition');
    this.viewport = new Viewport(node.name, true, (...room) => {
      this.room = room;
      this.diagram = undefined;
      this.show(playhead.frame);
    });
    this.element = card(
      node.name,
      this.headline,
      html('div', { class: 'pictured' }, this.viewport.element, this.exits),
    );
    this.element.firstElementChild?.append(this.viewport.tools);
    playhead.onShow((frame) => this.show(frame));
  }

  private get isWhole(): boolean {
    return this.links.length <= mostLinks;
  }

  private layOutAround(state: number, across: boolean): MachineLayout {
    const { names, links, machine } = this;
    if (this.isWhole) return layOut(names, [...names.keys()], links, across);
    const near = [...machine.exits[state].map((id) => links[id]), ...links.filter(({ to }) => to === state)];
    const shown = [...new Set(near)].slice(0, mostLinks / 2);
    return layOut(names, [...new Set([state, ...shown.flatMap(({ from, to }) => [from, to])])], shown, across);
  }

  private draw(state: number, [width, height, isFull]: [number, number, boolean]): MachineDiagram {
    const excess = (layout: MachineLayout): number => Math.max(layout.width / width, layout.height / height);
    const tries = (isFull || this.links.length < 20 ? [false, true] : [!this.isWhole]).map((across) =>
      this.layOutAround(state, across),
    );
    const choices = {
      state: (place: number) => this.seekNext(({ name }) => name === this.names[place]),
      transition: (id: number) => this.seekNext(({ legs }) => legs.includes(id)),
    };
    const [best] = tries.sort((a, b) => excess(a) - excess(b));
    const diagram = new MachineDiagram(this.machine, this.names, best, choices, Math.min(width - 16, 420));
    this.viewport.show(diagram.picture, diagram.size, [width, height]);
    return diagram;
  }

  private seekNext(fits: (event: RunEvent) => boolean): void {
    const events = this.taken().filter(fits);
    const next = events[firstEventFrom(events, this.playhead.frame + 1)] ?? events[0];
    if (next !== undefined) this.playhead.seek(next.frame);
  }

  private listExits(state: number): void {
    const { machine, names } = this;
    const exits = (machine.exits[state] ?? []).map((id) => machine.transitions[id]);
    this.reasons = exits.map(() => html('span', { class: 'reason' }));
    const rows = exits.map(({ to, rule, fade }, index) => {
      const target = html('strong', {}, `→\u00a0${names[to]}`);
      const why = html('div', {}, html('code', {}, rule), rule && ' · ', this.reasons[index]);
      return html('li', {}, html('span', { class: 'fade' }, fade), target, why);
    });
    this.exits.replaceChildren(...rows);
  }

  private show(frame: number): void {
    const { report, node, machine } = this;
    const current = report.signals.at(node.current, frame);
    const weightOf = (state: number): number => report.signals.at(node.firstPart + state, frame);
    setText(this.headline, current < 0 ? 'not running' : `${this.names[current]} ${percent(weightOf(current))}`);
    const hasMoved = current !== this.current;
    this.current = current;
    if (hasMoved) this.listExits(current);
    this.reasons.slice(0, machine.verdicts).forEach((reason, index) => {
      const verdict = report.info.verdicts?.[report.signals.at(machine.firstVerdict + index, frame)] || 'not tried';
      const values = report.ruleValues?.(node.id, machine.exits[current][index], frame);
      setText(reason, values && values !== 'false' && values !== 'true' ? `${verdict}: ${values}` : verdict);
    });

    if (this.room === undefined) return;
    const isNew = this.diagram === undefined || (hasMoved && !this.isWhole);
    if (isNew) this.diagram = this.draw(current < 0 ? machine.entry : current, this.room);
    const taken = this.taken();
    for (; this.usesSeen < taken.length; ++this.usesSeen)
      for (const leg of taken[this.usesSeen].legs) this.used.add(leg);
    const last = taken[firstEventFrom(taken, frame + 1) - 1];
    const fades = current >= 0 && last !== undefined && (weightOf(current) < 1 || last.frame === frame);
    this.diagram?.show({ current, weightOf, lit: fades ? last.legs : [], used: this.used });
    const live = this.diagram?.places.get(current);
    if (live && (hasMoved || isNew)) this.viewport.reveal(live);
  }
}
