import { clamp } from './dom';
import { firstEventFrom, type Report, type RunEvent } from './report';

/** The frame that is shown. Its listeners are called at most once for each picture that the browser draws. */
export class Playhead {
  frame = 0;
  playing = false;
  speed = 1;
  private position = 0;
  private lastTime: number | undefined;
  private requested = false;
  private readonly lasting: ((frame: number) => void)[] = [];
  private listeners: ((frame: number) => void)[] = [];

  constructor(public report: Report) {}

  /** Until the next `load`. */
  onShow(listener: (frame: number) => void): void {
    this.listeners.push(listener);
  }

  /** Whichever run is loaded. */
  always(listener: (frame: number) => void): void {
    this.lasting.push(listener);
  }

  /** Goes on with another run, at the same frame. */
  load(report: Report): void {
    const frame = this.frame + this.report.info.firstFrame - report.info.firstFrame;
    this.report = report;
    this.listeners = [];
    this.position = this.frame = clamp(frame, 0, report.lastFrame);
    this.refresh();
  }

  seek(frame: number): void {
    this.position = this.frame = clamp(Math.round(frame), 0, this.report.lastFrame);
    this.playing = false;
    this.refresh();
  }

  /** To the nearest of the events that lies ahead, or behind if `direction` is negative. */
  seekEvent(events: RunEvent[], direction: number): void {
    const index = direction > 0 ? firstEventFrom(events, this.frame + 1) : firstEventFrom(events, this.frame) - 1;
    if (index >= 0 && index < events.length) this.seek(events[index].frame);
  }

  togglePlay(): void {
    this.playing = !this.playing;
    this.lastTime = undefined;
    this.refresh();
  }

  refresh(): void {
    if (!this.requested) requestAnimationFrame((time) => this.show(time));
    this.requested = true;
  }

  private show(time: number): void {
    this.requested = false;
    if (this.playing && this.report.grows) {
      this.position = this.frame = this.report.lastFrame;
    } else if (this.playing) {
      // A hidden tab gets no pictures, and should not come back far ahead.
      const seconds = Math.min((time - (this.lastTime ?? time)) / 1000, 0.5);
      this.position = (this.position + seconds * this.speed * this.report.info.fps) % this.report.info.frames;
      this.frame = Math.floor(this.position);
      this.lastTime = time;
      this.refresh();
    }
    for (const listener of [...this.listeners, ...this.lasting]) listener(this.frame);
  }
}
