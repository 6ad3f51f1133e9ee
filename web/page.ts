import { byId, html } from './dom';
import { FindingsCard } from './findings_card';
import { MachineCard } from './machine_card';
import { setUpPanels } from './panels';
import { Playhead } from './playhead';
import type { Report } from './report';
import { setUpShortcuts } from './shortcuts';
import { SpaceCard, type Steer } from './space_card';
import { onThemeChange } from './theme';
import { Timeline } from './timeline';
import { linkFrames, setUpTransport } from './transport';
import { treeCard } from './tree_card';
import { View } from './view';

/** All the panels. They show one run at a time, and keep the frame, the camera and their sizes from one to the next. */
export class Page {
  readonly playhead: Playhead;
  readonly view: View;
  readonly timeline: Timeline;
  findings: FindingsCard | undefined;
  /** For dragging a blend space's point. */
  steer: Steer | undefined;
  private closers: (() => void)[] = [];

  /** Then call `show`. */
  constructor(first: Report) {
    this.playhead = new Playhead(first);
    this.view = new View(this.playhead);
    this.timeline = new Timeline(this.playhead);
    setUpTransport(this.playhead);
    setUpPanels();
    setUpShortcuts(this);
    onThemeChange(() => this.playhead.refresh());
  }

  async show(report: Report, ghost?: Report): Promise<void> {
    const isFirst = this.findings === undefined;
    const drawsMeshes = await this.view.load(report, ghost);
    const lack = drawsMeshes ? [] : ['This browser has no WebGL 2, so the view shows the skeleton without its mesh.'];
    byId('notes').replaceChildren(...[...report.info.notes, ...lack].map((note) => html('p', {}, note)));
    this.playhead.load(report);
    if (isFirst) linkFrames(this.playhead);
    else this.timeline.load();
    this.replaceCards(report);
    document.getElementById('loading')?.remove();
  }

  private replaceCards(report: Report): void {
    const { playhead, steer } = this;
    const { nodes = [] } = report.info;
    const [sheet, cards] = [byId('side-sheet'), byId('cards')];
    const { scrollTop } = sheet;
    const titleOf = (card: Element): string | null | undefined => card.querySelector('h2')?.textContent;
    const folded = new Set([...cards.querySelectorAll('.card:not([open])')].map(titleOf));
    this.findings = new FindingsCard(report, playhead, (message) => this.view.markJointsIn(message));
    const pictured = [
      ...nodes.flatMap((node) => (node.machine ? new MachineCard(report, playhead, node, node.machine) : [])),
      ...nodes.flatMap((node) => (node.space ? new SpaceCard(report, playhead, node, node.space, steer) : [])),
    ];
    const others = [
      ...pictured.map(({ element }) => element),
      ...(nodes.length > 0 ? [treeCard(report, playhead, nodes)] : []),
    ];
    for (const card of others) card.toggleAttribute('open', !folded.has(titleOf(card)));
    cards.replaceChildren(...(report.grows ? [] : [this.findings.element]), ...others);
    for (const close of this.closers) close();
    this.closers = pictured.map(({ viewport }) => viewport.open());
    sheet.scrollTop = scrollTop;
  }
}
