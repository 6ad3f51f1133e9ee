import type { NodeInfo, PlotInfo } from './description';
import { numberText, percent } from './dom';
import { eventsBetween, eventText, type Report, type RunEvent } from './report';
import { colour, series } from './theme';

/** The frames that a strip of the timeline shows. */
export class Strip {
  constructor(
    readonly first: number,
    readonly last: number,
    readonly width: number,
  ) {}

  x(frame: number): number {
    return ((frame - this.first) / Math.max(this.last - this.first, 1)) * this.width;
  }

  frameAt(x: number): number {
    return this.first + (x / this.width) * (this.last - this.first);
  }

  /** Runs of whole frames: one frame each, or as many as share a pixel. */
  *steps(): Generator<[first: number, last: number]> {
    const size = Math.max(Math.floor((this.last - this.first) / this.width), 1);
    const end = Math.ceil(this.last);
    for (let frame = Math.floor(this.first); frame <= end; frame += size)
      yield [frame, Math.min(frame + size - 1, end)];
  }
}

/** A row of the timeline. */
export interface Track {
  group: string;
  name: string;
  height: number;
  /** The colour of each reading, if it has one. */
  tints: (string | undefined)[];
  readings(frame: number): string[];
  draw(pen: CanvasRenderingContext2D, strip: Strip): void;
  events?: () => RunEvent[];
}

function drawMarks(
  pen: CanvasRenderingContext2D,
  strip: Strip,
  events: RunEvent[],
  height: number,
  named: boolean,
): void {
  let lastX = -Infinity;
  const shown = eventsBetween(events, Math.floor(strip.first), Math.ceil(strip.last));
  shown.forEach((event, index) => {
    const x = strip.x(event.frame);
    if (x - lastX < 2) return;
    lastX = x;
    pen.fillStyle = colour('text');
    pen.beginPath();
    for (const [across, down] of [
      [-3.5, 0],
      [3.5, 0],
      [0, 6],
    ])
      pen.lineTo(x + across, down + (named ? height / 2 - 3 : 0));
    pen.fill();
    const room = (index + 1 < shown.length ? strip.x(shown[index + 1].frame) : strip.width) - x - 12;
    pen.fillStyle = colour('muted');
    if (named && room > 10 && pen.measureText(event.name).width < room) pen.fillText(event.name, x + 6, height / 2 + 4);
  });
}

function switchTrack(report: Report, plot: PlotInfo): Track {
  const height = 20;
  const off = plot.kind === 'request' ? -1 : 0;
  const textOf = (value: number): string => {
    if (plot.kind !== 'request') return String(value !== off);
    return value === off ? '–' : (report.info.options?.[plot.name][value] ?? numberText(value));
  };
  return {
    ...plot,
    height,
    tints: [undefined],
    readings: (frame) => [textOf(report.signals.at(plot.signal, frame))],
    draw(pen, strip) {
      pen.fillStyle = colour(series(0));
      pen.beginPath();
      for (const [first, last] of strip.steps()) {
        if (report.signals.extent(plot.signal, first, last)[1] === off) continue;
        pen.rect(
          Math.min(strip.x(first), strip.width - 2),
          4,
          Math.max(strip.x(last + 1) - strip.x(first), 2),
          height - 8,
        );
      }
      pen.fill();
    },
  };
}

function plotTrack(report: Report, plot: PlotInfo): Track {
  const height = plot.group === 'Difference' ? 64 : plot.parts.length > 0 ? 40 : 32;
  const signals = (plot.parts.length > 0 ? plot.parts : ['']).map((_, part) => plot.signal + part);
  const tints = signals.map((_, part) =>
    plot.parts.length > 0 ? `axis${part}` : plot.kind === '' ? series(0) : 'ray',
  );
  const unit = plot.parts.length > 0 ? '' : plot.kind.length > 1 ? ` ${plot.kind}` : plot.kind;
  return {
    ...plot,
    height,
    tints,
    readings: (frame) =>
      signals.map(
        (signal, part) =>
          `${plot.parts[part]?.[0].concat(' ') ?? ''}${numberText(report.signals.at(signal, frame))}${unit}`,
      ),
    draw(pen, strip) {
      const extents = signals.flatMap((signal) =>
        report.signals.extent(signal, Math.floor(strip.first), Math.ceil(strip.last)),
      );
      const [least, most] = [Math.min(...extents), Math.max(...extents)];
      const y = (value: number): number =>
        most > least ? height - 4 - ((value - least) / (most - least)) * (height - 8) : height / 2;
      pen.fillStyle = colour('line');
      if (least < 0 && most > 0) pen.fillRect(0, Math.round(y(0)), strip.width, 1);
      for (let part = signals.length - 1; part >= 0; --part) {
        pen.beginPath();
        for (const [first, last] of strip.steps()) {
          for (const value of report.signals.extent(signals[part], first, last)) pen.lineTo(strip.x(first), y(value));
        }
        Object.assign(pen, { strokeStyle: colour(tints[part]), lineWidth: 1.5 }).stroke();
      }
      if (least === most) return;
      Object.assign(pen, {
        fillStyle: colour('muted'),
        strokeStyle: colour('panel'),
        lineWidth: 3,
      });
      for (const [value, down] of [
        [most, 11],
        [least, height - 3],
      ]) {
        pen.strokeText(numberText(value), 3, down);
        pen.fillText(numberText(value), 3, down);
      }
    },
  };
}

/** The heaviest of a node's parts, or -1 if none has weight. */
function heaviestPart(report: Report, node: NodeInfo, frame: number): number {
  const weights = node.parts.map((_, part) => report.signals.at(node.firstPart + part, frame));
  const most = Math.max(...weights);
  return most > 0 ? weights.indexOf(most) : -1;
}

/** A node's states, montages or samples, stacked by weight, so that a crossfade is a slope. */
function laneTrack(report: Report, node: NodeInfo, group: string, events: () => RunEvent[]): Track {
  const height = 24;
  const { signals } = report;
  const leadAt = (frame: number): number => {
    const current = signals.at(node.current, frame);
    return current >= 0 ? current : heaviestPart(report, node, frame);
  };
  const drawNames = (pen: CanvasRenderingContext2D, strip: Strip): void => {
    let [lead, from] = [-1, 0];
    const finish = (x: number): void => {
      if (lead >= 0 && x - from > 16 && pen.measureText(node.parts[lead]).width + 8 < x - from) {
        pen.fillText(node.parts[lead], (from + x) / 2, height / 2 + 4);
      }
    };
    Object.assign(pen, { fillStyle: colour('text'), textAlign: 'center' });
    for (const [frame] of strip.steps()) {
      const now = heaviestPart(report, node, frame);
      if (now === lead) continue;
      finish(strip.x(frame));
      [lead, from] = [now, Math.max(strip.x(frame), 0)];
    }
    finish(strip.width);
    pen.textAlign = 'start';
  };
  return {
    group,
    name: node.name,
    height,
    events,
    tints: [undefined],
    readings(frame) {
      const lead = leadAt(frame);
      return [lead < 0 ? '–' : `${node.parts[lead]} ${percent(signals.at(node.firstPart + lead, frame))}`];
    },
    draw(pen, strip) {
      const steps = [...strip.steps()];
      let below = steps.map(() => 0);
      pen.globalAlpha = 0.55;
      node.parts.forEach((_, part) => {
        const above = steps.map(([first, last], i) => below[i] + signals.extent(node.firstPart + part, first, last)[1]);
        const edge = (sums: number[], i: number): void =>
          pen.lineTo(strip.x(steps[i][0]), height - 2 - Math.min(sums[i], 1) * (height - 4));
        pen.beginPath();
        for (let i = 0; i < steps.length; ++i) edge(above, i);
        for (let i = steps.length - 1; i >= 0; --i) edge(below, i);
        pen.fillStyle = colour(series(part));
        pen.fill();
        below = above;
      });
      pen.globalAlpha = 1;
      drawNames(pen, strip);
      drawMarks(pen, strip, events(), height, false);
    },
  };
}

function notifyTrack(events: () => RunEvent[]): Track {
  const height = 20;
  return {
    group: 'States and montages',
    name: 'notifies',
    height,
    events,
    tints: [undefined],
    readings: (frame) => [eventsBetween(events(), frame, frame).map(eventText).join(', ') || '–'],
    draw: (pen, strip) => drawMarks(pen, strip, events(), height, true),
  };
}

export function tracksOf(report: Report): Track[] {
  const nodesIn = (lane: NodeInfo['lane']): NodeInfo[] =>
    (report.info.nodes ?? []).filter((node) => node.lane === lane);
  const marked = (node: NodeInfo): (() => RunEvent[]) =>
    report.eventsWhere(
      (event) => event.node === node.id && /^(transition|montage_start|section_start)$/.test(event.type),
    );
  const notifies = report.eventsWhere(({ type }) => type.startsWith('notify'));
  return [
    ...nodesIn('states').map((node) => laneTrack(report, node, 'States and montages', marked(node))),
    ...(notifies().length > 0 || report.grows ? [notifyTrack(notifies)] : []),
    ...report.info.plots.map((plot) =>
      (['bool', 'trigger', 'request'].includes(plot.kind) ? switchTrack : plotTrack)(report, plot),
    ),
    ...nodesIn('weights').map((node) => laneTrack(report, node, 'Blend weights', () => [])),
  ];
}
