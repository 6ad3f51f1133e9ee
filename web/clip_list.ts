// An audit's page has the data of many clips and opens one of them: the one that its address names, or the worst.
import type { FindingInfo } from './description';
import { html } from './dom';

/** A clip as `audit --json` has it, or a file that has none. */
interface Entry {
  file: string;
  take?: string;
  /** What the ids of its data blocks end in. */
  blocks?: string;
  speed?: number;
  direction?: number;
  seam?: { millimetres: number };
  loop?: boolean;
  findings: (Omit<FindingInfo, 'frames' | 'place'> & { frames: [number, number] | null })[];
}

const severities = ['note', 'warning', 'error'];

function readEntry(element: HTMLDataElement): Entry {
  return JSON.parse(new TextDecoder().decode(Uint8Array.from(atob(element.value), (byte) => byte.charCodeAt(0))));
}

const gravity = ({ findings }: Entry): number =>
  Math.max(-1, ...findings.map(({ severity }) => severities.indexOf(severity)));

const linkedClip = (): string | undefined => /^#clip=([\d-]+)/.exec(location.hash)?.[1];

function factsOf({ speed, direction = 0, loop, seam, findings, blocks }: Entry): string {
  if (blocks === undefined) return findings.map(({ message }) => message).join('; ');
  const travel = speed ? [`${speed.toFixed(2)} m/s at ${Math.round(direction)}°`] : [];
  return [...travel, ...(loop ? [`seam ${seam?.millimetres.toFixed(1)} mm`] : [])].join(' · ');
}

function rowOf(entry: Entry): HTMLElement {
  const { file, take = '', blocks, findings } = entry;
  const codes = new Map(findings.map(({ code, severity }) => [code, severity]));
  return html(
    'a',
    blocks === undefined ? { title: file } : { title: file, href: `#clip=${blocks}` },
    html('strong', {}, take),
    ' ',
    html('span', { class: 'muted' }, file.slice(file.lastIndexOf('/') + 1)),
    html('div', {}, factsOf(entry)),
    ...[...codes].map(([code, severity]) => html('code', { class: severity }, code)),
  );
}

/** Fills the list, worst first. Returns the clip to open; nothing if no file had one. */
export function listClips(list: HTMLElement): { blocks: string; findings: FindingInfo[] } | undefined {
  const entries = [...document.querySelectorAll('data')].map(readEntry).sort((a, b) => gravity(b) - gravity(a));
  const clips = entries.filter(({ blocks }) => blocks !== undefined);
  const opened = linkedClip();
  const chosen: Entry | undefined = clips.find(({ blocks }) => blocks === opened) ?? clips[0];
  const rows = entries.map(rowOf);
  const faulty = clips.filter((entry) => gravity(entry) > 0).length;
  list.append(html('h2', {}, `${faulty} of ${clips.length} clips have warnings`));
  for (const row of rows) list.append(row);
  if (chosen?.blocks === undefined) return undefined;

  const row = rows[entries.indexOf(chosen)];
  row.setAttribute('aria-current', 'page');
  row.scrollIntoView({ block: 'center' });
  // Everything else on the page is built for one clip.
  addEventListener('hashchange', () => linkedClip() !== opened && location.reload());
  const findings = chosen.findings.map((finding) => ({ ...finding, place: '', frames: finding.frames ?? undefined }));
  return { blocks: chosen.blocks, findings };
}
