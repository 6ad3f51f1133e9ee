import { listClips } from './clip_list';
import { byId, html } from './dom';
import { FindingsCard } from './findings_card';
import { bindKeys } from './keys';
import { machineCard } from './machine_card';
import { Playhead } from './playhead';
import { loadReport, type Report } from './report';
import { spaceCard } from './space_card';
import { followPreferredTheme, onThemeChange, toggleTheme } from './theme';
import { Timeline } from './timeline';
import { changeSpeed, setUpTransport } from './transport';
import { treeCard } from './tree_card';
import { View, type Layer } from './view';

function addNote(text: string): void {
  byId('notes').append(html('p', {}, text));
}

function toggleHelp(): void {
  const help = byId<HTMLDialogElement>('help');
  if (help.open) help.close();
  else help.showModal();
}

function setUpKeys(report: Report, playhead: Playhead, view: View, timeline: Timeline, findings: FindingsCard): void {
  const sign = (index: number): number => 2 * index - 1;
  const layers: Layer[] = ['mesh', 'skeleton', 'sockets', 'figure0', 'figure1'];
  const sides = [
    [0, 0],
    [-Math.PI / 2, 0],
    [Math.PI, 1.55],
  ];
  const second = Math.max(report.info.fps, 1);
  const moveCamera = (index: number): void => {
    if (index < sides.length) view.orbit.lookFrom(sides[index][0], sides[index][1]);
    else view.orbit.reset();
    playhead.refresh();
  };
  bindKeys([
    [[' '], 'Space', 'play or pause', () => playhead.togglePlay()],
    [
      ['ArrowLeft', 'ArrowRight'],
      '← →',
      'a frame back or ahead; with Shift, a second',
      (i, shift) => playhead.seek(playhead.frame + sign(i) * (shift ? second : 1)),
    ],
    [['Home', 'End'], 'Home End', 'the first or the last frame', (i) => playhead.seek(i * report.lastFrame)],
    [[',', '.'], ', .', 'the event before or after', (i) => playhead.seekEvent(report.events, sign(i))],
    [['p', 'n'], 'P N', 'the finding before or after', (i) => findings.step(sign(i))],
    [['[', ']'], '[ ]', 'play slower or faster', (i) => changeSpeed(sign(i))],
    [['-', '+', '='], '− +', 'zoom the timeline', (i) => timeline.zoom(i === 0 ? 2 : 0.5)],
    [['0'], '0', 'show the whole run', () => timeline.showAll()],
    [['1', '2', '3', '4'], '1 2 3 4', 'look from the front, the side, the top, or as at first', moveCamera],
    [
      ['m', 's', 'r', 'a', 'b'],
      'M S R A B',
      'show the mesh, the skeleton, the rays, or either side of a comparison',
      (i) => view.toggle(layers[i]),
    ],
    [['f'], 'F', 'follow the character, or stand still', () => view.toggle('follow')],
    [['t'], 'T', 'light or dark', toggleTheme],
    [['?'], '?', 'this help', toggleHelp],
  ]);
}

async function start(): Promise<void> {
  followPreferredTheme();
  const list = document.getElementById('clips');
  const clip = list && listClips(list);
  if (clip === undefined) return byId('loading').remove();
  const report = await loadReport(clip?.blocks);
  if (clip) report.info.findings = clip.findings;
  const { nodes = [], notes, firstFrame, openAt = firstFrame } = report.info;
  const playhead = new Playhead(report);
  const view = new View(report, playhead);
  notes.forEach(addNote);
  if (!(await view.open())) addNote('This browser has no WebGL 2, so the view shows the skeleton without its mesh.');
  setUpTransport(report, playhead);
  const findings = new FindingsCard(report, playhead, (message) => view.markJointsIn(message));
  byId('cards').append(
    findings.element,
    ...nodes.flatMap((node) => (node.machine ? machineCard(report, playhead, node, node.machine) : [])),
    ...nodes.flatMap((node) => (node.space ? spaceCard(report, playhead, node, node.space) : [])),
    ...(nodes.length > 0 ? [treeCard(report, playhead, nodes)] : []),
  );
  setUpKeys(report, playhead, view, new Timeline(report, playhead), findings);
  byId('theme').addEventListener('click', toggleTheme);
  byId('show-help').addEventListener('click', toggleHelp);
  onThemeChange(() => playhead.refresh());

  // out.html#frame=120 opens at that frame.
  const seekLinked = (): void =>
    playhead.seek(Number(/[#&]frame=(\d+)$/.exec(location.hash)?.[1] ?? openAt) - firstFrame);
  addEventListener('hashchange', seekLinked);
  playhead.onShow((frame) => (document.body.dataset.frame = String(frame + firstFrame)));
  if (clip) view.markJointsIn(clip.findings.find(({ frames }) => frames?.[0] === openAt)?.message ?? '');
  seekLinked();
  byId('loading').remove();
}

start().catch((error: unknown) => {
  byId('loading').textContent = `This page could not be opened: ${error}. It may be cut short, or the browser too old.`;
  throw error;
});
