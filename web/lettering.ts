import { svg } from './dom';

export const lineHeight = 14;

/** A name in lines, with the pixels that they take at the diagrams' size of text. */
export interface Lettering {
  lines: string[];
  width: number;
  height: number;
}

const ruler = document.createElement('canvas').getContext('2d');
if (ruler) ruler.font = '600 12px system-ui, sans-serif';
const widthOf = (text: string): number => ruler?.measureText(text).width ?? 7 * text.length;

/** Breaks after separators and before capitals, and never drops a letter: long names often differ only at the end. */
export function letter(text: string, widest: number): Lettering {
  const lines = [''];
  const words = text.split(/(?<=[\s_/.|-])|(?<=\p{Ll})(?=\p{Lu})/u);
  for (const word of words.flatMap((each) => (widthOf(each) > 1.5 * widest ? [...each] : each))) {
    const last = lines.length - 1;
    if (lines[last] !== '' && widthOf(lines[last] + word.trimEnd()) > widest) lines.push(word);
    else lines[last] += word;
  }
  return { lines, width: Math.max(...lines.map(widthOf)), height: lines.length * lineHeight };
}

/** Fills a `text` element, centred on a point. */
export function write(text: SVGElement, { lines, height }: Lettering, x: number, y: number): SVGElement {
  const top = y - height / 2 + 11;
  text.replaceChildren(...lines.map((line, index) => svg('tspan', { x, y: top + index * lineHeight }, line)));
  return text;
}
