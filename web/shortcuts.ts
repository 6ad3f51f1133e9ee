import { byId } from './dom';
import { bindKeys } from './keys';
import type { Page } from './page';
import { toggleTheme } from './theme';
import { changeSpeed } from './transport';
import type { Layer } from './view';

function toggleHelp(): void {
  const help = byId<HTMLDialogElement>('help');
  if (help.open) help.close();
  else help.showModal();
}

export function setUpShortcuts(page: Page): void {
  const { playhead, view, timeline } = page;
  const sign = (index: number): number => 2 * index - 1;
  const layers: Layer[] = ['mesh', 'skeleton', 'sockets', 'figure0', 'figure1'];
  const sides = [
    [0, 0],
    [-Math.PI / 2, 0],
    [Math.PI, 1.55],
  ];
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
      (i, shift) => playhead.seek(playhead.frame + sign(i) * (shift ? Math.max(playhead.report.info.fps, 1) : 1)),
    ],
    [['Home', 'End'], 'Home End', 'the first or the last frame', (i) => playhead.seek(i * playhead.report.lastFrame)],
    [[',', '.'], ', .', 'the event before or after', (i) => playhead.seekEvent(playhead.report.events, sign(i))],
    [['p', 'n'], 'P N', 'the finding before or after', (i) => page.findings?.step(sign(i))],
    [['[', ']'], '[ ]', 'play slower or faster', (i) => changeSpeed(sign(i))],
    [['-', '+', '='], '− +', 'zoom the timeline', (i) => timeline.zoom(i === 0 ? 2 : 0.5)],
    [['0'], '0', 'show the whole run', () => timeline.showAll()],
    [['1', '2', '3', '4'], '1 2 3 4', 'look from the front, the side, the top, or as at first', moveCamera],
    [
      ['m', 's', 'r', 'a', 'b'],
      'M S R A B',
      'show the mesh, the skeleton, the rays, or either side of a comparison, or the run before',
      (i) => view.toggle(layers[i]),
    ],
    [['f'], 'F', 'follow the character, or stand still', () => view.toggle('follow')],
    [['t'], 'T', 'light or dark', toggleTheme],
    [['?'], '?', 'this help', toggleHelp],
  ]);
  byId('theme').addEventListener('click', toggleTheme);
  byId('show-help').addEventListener('click', toggleHelp);
}
