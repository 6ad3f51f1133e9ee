import { byId, clamp, freshPen, html, onDrag, setText } from './dom';
import type { Playhead } from './playhead';
import { eventsBetween, eventText, type Report } from './report';
import { colour, onThemeChange } from './theme';
import { Strip, tracksOf, type Track } from './tracks';

const rulerHeight = 24;
const fewestFrames = 10;
const liveSeconds = 8;

interface Row {
  track: Track;
  canvas: HTMLCanvasElement;
  readings: HTMLElement[];
  visible: boolean;
  drawn?: Strip;
}

/** The ruler and the tracks. A track is drawn again only when the zoom changes; scrubbing just moves a line. */
export class Timeline {
  private readonly rows = new Map<Element, Row>();
  private readonly ruler = byId<HTMLCanvasElement>('ruler');
  private strip: Strip;
  private rulerDrawn: Strip | undefined;
  private shownFrame = -1;
  private frames = 0;
  private wasGrowing = false;
  private readonly sight = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries)
      Object.assign(this.rows.get(target) ?? {}, { visible: isIntersecting });
    this.playhead.refresh();
  });

  constructor(private readonly playhead: Playhead) {
    this.strip = new Strip(0, this.report.lastFrame, 1);
    this.load();
    // A few tracks leave the rest of their share to the view.
    const needed = [byId('transport'), ...byId('tracks').children].reduce((sum, part) => sum + part.clientHeight, 12);
    document.body.style.setProperty('--timeline', `min(40vh, ${needed}px)`);
    this.listen(this.ruler);
    const redraw = (): void => this.showFrames(this.strip.first, this.strip.last - this.strip.first);
    new ResizeObserver(redraw).observe(this.ruler);
    onThemeChange(redraw);
    playhead.always((frame) => this.show(frame));
  }

  /** Takes the tracks of the playhead's run, and keeps the zoom and what was folded. */
  load(): void {
    const list = byId('tracks');
    const { scrollTop } = list;
    const folded = new Set([...list.querySelectorAll('details:not([open]) > summary')].map((each) => each.textContent));
    const inSight = new Set([...this.rows.values()].flatMap(({ track, visible }) => (visible ? track.name : [])));
    for (const group of list.querySelectorAll('details')) group.remove();
    this.rows.clear();
    this.sight.disconnect();
    const groups = new Map<string, HTMLElement>();
    for (const track of tracksOf(this.report)) {
      const group = groups.get(track.group) ?? html('details', {}, html('summary', {}, track.group));
      groups.set(track.group, group);
      group.toggleAttribute('open', !folded.has(track.group));
      group.append(this.addRow(track, inSight.has(track.name)));
    }
    list.append(...groups.values());
    list.scrollTop = scrollTop;
    const { first, last } = this.strip;
    const wasZoomed = !this.wasGrowing && last - first < this.frames;
    this.wasGrowing = this.report.grows;
    this.frames = this.report.grows ? -1 : this.report.lastFrame;
    this.showFrames(wasZoomed ? first : 0, wasZoomed ? last - first : this.report.lastFrame);
  }

  private get report(): Report {
    return this.playhead.report;
  }

  /** Keeps `around` where it is on the screen. */
  zoom(factor: number, around = this.playhead.frame): void {
    const { first, last } = this.strip;
    const span = Math.max((last - first) * factor, fewestFrames);
    this.showFrames(around - ((around - first) * span) / Math.max(last - first, 1), span);
  }

  showAll(): void {
    this.showFrames(0, this.report.lastFrame);
  }

  private showFrames(from: number, frames: number): void {
    const span = Math.min(frames, this.report.lastFrame);
    const first = clamp(from, 0, this.report.lastFrame - span);
    this.strip = new Strip(first, Math.min(first + span, this.report.lastFrame), Math.max(this.ruler.clientWidth, 1));
    this.playhead.refresh();
  }

  private addRow(track: Track, visible: boolean): HTMLElement {
    const canvas = html('canvas', { style: `height:${track.height}px` });
    const readings = track.tints.map((tint) =>
      html('span', track.tints.length > 1 ? { style: `color:var(--${tint})` } : {}),
    );
    const name = html('span', { class: 'name', title: track.name }, html('bdi', {}, track.name));
    const row = html(
      'div',
      { class: 'row', 'data-name': track.name },
      html('div', { class: 'label' }, name, html('span', { class: 'value' }, html('bdi', { dir: 'ltr' }, ...readings))),
      canvas,
    );
    this.rows.set(row, { track, canvas, readings, visible });
    this.sight.observe(row);
    this.listen(canvas);
    canvas.addEventListener('pointermove', ({ offsetX }) => {
      const near = eventsBetween(
        track.events?.() ?? [],
        this.strip.frameAt(offsetX - 5),
        this.strip.frameAt(offsetX + 5) - 1,
      );
      const lines = near
        .slice(0, 12)
        .map((event) => `frame ${event.frame + this.report.info.firstFrame}: ${eventText(event)}`);
      const frame = clamp(Math.round(this.strip.frameAt(offsetX)), 0, this.report.lastFrame);
      canvas.title = lines.join('\n') || track.readings(frame).join('  ');
    });
    return row;
  }

  private listen(canvas: HTMLCanvasElement): void {
    onDrag(canvas, ({ offsetX }) => this.playhead.seek(this.strip.frameAt(clamp(offsetX, 0, this.strip.width))));
    const turn = (event: WheelEvent): void => {
      const { first, last } = this.strip;
      const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
      if (!sideways && !event.ctrlKey && !event.metaKey && canvas !== this.ruler) return;
      event.preventDefault();
      if (sideways)
        this.showFrames(first + (Math.sign(event.deltaX || event.deltaY) * (last - first)) / 20, last - first);
      else this.zoom(1.25 ** Math.sign(event.deltaY), this.strip.frameAt(event.offsetX));
    };
    canvas.addEventListener('wheel', turn, { passive: false });
  }

  private show(frame: number): void {
    const { lastFrame, info } = this.report;
    if (this.frames !== lastFrame) this.showFrames(lastFrame, liveSeconds * info.fps);
    this.frames = lastFrame;
    const span = this.strip.last - this.strip.first;
    const outside = (): boolean => frame < this.strip.first - 0.5 || frame > this.strip.last + 0.5;
    if (frame !== this.shownFrame && outside())
      this.showFrames(frame - span * (this.playhead.playing ? 0.1 : 0.5), span);
    this.shownFrame = frame;
    const { strip } = this;
    if (this.rulerDrawn !== strip) this.drawRuler((this.rulerDrawn = strip));
    for (const row of this.rows.values()) {
      row.track.readings(frame).forEach((text, index) => setText(row.readings[index], text));
      if (row.visible && row.drawn !== strip)
        row.track.draw(freshPen(row.canvas, strip.width, row.track.height), (row.drawn = strip));
    }
    const cursor = byId('cursor');
    cursor.hidden = outside();
    cursor.style.transform = `translateX(${strip.x(frame)}px)`;
    this.ruler.setAttribute('aria-valuenow', String(frame + this.report.info.firstFrame));
  }

  private drawRuler(strip: Strip): void {
    const { fps, firstFrame, findings } = this.report.info;
    const pen = freshPen(this.ruler, strip.width, rulerHeight);
    for (const { frames, severity } of findings) {
      if (frames === undefined) continue;
      const [from, to] = frames.map((frame) => strip.x(frame - firstFrame));
      pen.fillStyle = colour(severity);
      pen.fillRect(from - 1.5, rulerHeight - 5, to - from + 3, 5);
    }
    const [start, end] = [strip.first, strip.last].map((frame) => this.report.seconds(frame));
    const least = Math.max(((end - start) * 70) / strip.width, 1 / fps);
    const decade = 10 ** Math.floor(Math.log10(least));
    const step = decade * ([1, 2, 5].find((factor) => factor * decade >= least) ?? 10);
    pen.fillStyle = colour('muted');
    for (let tick = Math.ceil(start / step); tick * step <= end; ++tick) {
      const x = Math.round(strip.x(tick * step * fps - firstFrame));
      pen.fillRect(x, 6, 1, rulerHeight - 6);
      pen.fillText(`${Number((tick * step).toPrecision(9))} s`, x + 4, 14);
    }
  }
}
