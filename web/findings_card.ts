import type { FindingInfo } from './description';
import { card, html } from './dom';
import type { Playhead } from './playhead';
import type { Report } from './report';

const severities = ['error', 'warning', 'note'];

/** The findings, gravest first. Choosing one shows its remedy and goes to its frame. */
export class FindingsCard {
  readonly element: HTMLElement;
  private readonly findings: FindingInfo[];
  private readonly buttons: HTMLElement[];
  private chosen = -1;

  constructor(
    private readonly report: Report,
    private readonly playhead: Playhead,
    private readonly onChoice: (message: string) => void,
  ) {
    this.findings = report.info.findings.toSorted(
      (a, b) => severities.indexOf(a.severity) - severities.indexOf(b.severity),
    );
    this.buttons = this.findings.map(({ severity, code, frames, place, message, remedy }, index) => {
      const when =
        frames === undefined ? '' : frames[0] === frames[1] ? `frame ${frames[0]}` : `frames ${frames.join('–')}`;
      const button = html(
        'button',
        { class: `finding ${severity}`, 'aria-expanded': 'false' },
        html('span', { class: 'top' }, html('strong', {}, code), html('span', { class: 'when' }, when)),
        html('span', { class: 'place' }, place),
        html('span', { class: 'message' }, message),
        html('span', { class: 'remedy' }, remedy),
      );
      button.addEventListener('click', () => this.choose(index === this.chosen && !this.isAway(index) ? -1 : index));
      return button;
    });
    const counts = severities.flatMap((severity) => {
      const count = this.findings.filter((finding) => finding.severity === severity).length;
      return count === 0 ? [] : [`${count} ${severity}${count > 1 ? 's' : ''}`];
    });
    this.element = card('Findings', counts.join(', ') || 'none', html('div', { class: 'findings' }, ...this.buttons));
    // Notes alone should not push the diagrams out of sight.
    const compares = report.info.figures.length > 1;
    this.element.toggleAttribute('open', compares || this.findings.some(({ severity }) => severity !== 'note'));
    this.element.classList.toggle('whole', compares);
  }

  /** To the next finding, or the one before. */
  step(direction: number): void {
    const count = this.findings.length;
    if (count === 0) return;
    this.element.toggleAttribute('open', true);
    this.choose((Math.max(this.chosen, direction < 0 ? 0 : -1) + direction + count) % count);
  }

  private frameOf(index: number): number {
    const finding: FindingInfo | undefined = this.findings[index];
    if (finding?.frames) return finding.frames[0] - this.report.info.firstFrame;
    return (finding && this.frameThatShows(finding)) ?? this.playhead.frame;
  }

  /** A finding in the graph has no frame. It shows best where its node, and the parts that it names, weigh most. */
  private frameThatShows({ node: name, message }: FindingInfo): number | undefined {
    const { report } = this;
    const node = report.info.nodes?.find((each) => each.name === name);
    if (node === undefined) return undefined;
    const named = node.parts.flatMap((part, index) => (message.includes(`"${part}"`) ? node.firstPart + index : []));
    let [best, most]: [number | undefined, number] = [undefined, 0];
    for (let frame = 0; frame <= report.lastFrame; frame += report.signals.stride) {
      const share = named.reduce((sum, signal) => sum + report.signals.at(signal, frame), named.length > 0 ? 0 : 1);
      const weight = report.effectOf(node, frame) * share;
      if (weight > most) [best, most] = [frame, weight];
    }
    return best;
  }

  private isAway(index: number): boolean {
    return this.frameOf(index) !== this.playhead.frame;
  }

  private choose(index: number): void {
    this.chosen = index;
    this.buttons.forEach((button, each) => button.setAttribute('aria-expanded', String(each === index)));
    this.buttons[index]?.scrollIntoView({ block: 'nearest' });
    this.playhead.seek(this.frameOf(index));
    this.onChoice(this.findings[index]?.message ?? '');
  }
}
