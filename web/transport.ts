import { byId, clamp, numberText, setAttributes, setText } from './dom';
import type { Playhead } from './playhead';
import { eventsBetween, eventText } from './report';

/** The title, and the buttons that play and step. */
export function setUpTransport(playhead: Playhead): void {
  const field = byId<HTMLInputElement>('frame');
  field.addEventListener('change', () => {
    const asked = field.valueAsNumber - playhead.report.info.firstFrame;
    playhead.seek(Number.isNaN(asked) ? playhead.frame : asked);
  });
  field.addEventListener('keydown', ({ key }) => key === 'Enter' && field.blur());
  const speed = byId<HTMLSelectElement>('speed');
  speed.addEventListener('change', () => {
    playhead.speed = Number(speed.value);
    speed.blur();
  });
  byId('play').addEventListener('click', () => playhead.togglePlay());
  byId('back').addEventListener('click', () => playhead.seek(playhead.frame - 1));
  byId('ahead').addEventListener('click', () => playhead.seek(playhead.frame + 1));

  playhead.always((frame) => {
    const { report } = playhead;
    const { title, subtitle, version, fps, firstFrame } = report.info;
    if (byId('title').textContent !== title) document.title = `${title} · posebake`;
    setText(byId('title'), title);
    setText(byId('subtitle'), subtitle);
    setText(byId('facts'), `${report.lastFrame + 1} frames at ${numberText(fps)} fps · posebake ${version}`);
    setAttributes(field, { min: firstFrame, max: firstFrame + report.lastFrame });
    setAttributes(byId('ruler'), { 'aria-valuemin': field.min, 'aria-valuemax': field.max });
    if (document.activeElement !== field) field.value = String(frame + firstFrame);
    setText(byId('play'), playhead.playing ? 'Pause' : 'Play');
    setText(byId('time'), `${report.seconds(frame).toFixed(3)} s`);
    setText(byId('events'), eventsBetween(report.events, frame, frame).slice(0, 20).map(eventText).join('  ·  '));
  });
}

/** `#frame=120` opens at that frame, and the address follows the frame whenever the run stands still. */
export function linkFrames(playhead: Playhead): void {
  const linked = /([#&])frame=(\d+)$/;
  const seek = (): void => {
    const { firstFrame, openAt = firstFrame } = playhead.report.info;
    playhead.seek(Number(linked.exec(location.hash)?.[2] ?? openAt) - firstFrame);
  };
  addEventListener('hashchange', seek);
  seek();
  let timer: number | undefined;
  playhead.always((frame) => {
    const number = frame + playhead.report.info.firstFrame;
    document.body.dataset.frame = String(number);
    // Browsers refuse a page that changes its address on every picture.
    clearTimeout(timer);
    timer = setTimeout(() => {
      const rest = location.hash.replace(linked, '');
      history.replaceState(null, '', `${rest}${rest === '' ? '#' : '&'}frame=${number}`);
    }, 150);
  });
}

export function changeSpeed(direction: number): void {
  const speed = byId<HTMLSelectElement>('speed');
  speed.selectedIndex = clamp(speed.selectedIndex + direction, 0, speed.length - 1);
  speed.dispatchEvent(new Event('change'));
}
