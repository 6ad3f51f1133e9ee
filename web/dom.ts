// Text enters the page only as text nodes and attribute values, never as markup.

type Attributes = Record<string, string | number>;
type Child = Node | string;

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  const found = document.getElementById(id);
  if (found === null) throw new Error(`the page lacks its ${id}`);
  return found as Kind;
}

export function setAttributes<Kind extends Element>(element: Kind, attributes: Attributes): Kind {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = setAttributes(document.createElement(tag), attributes);
  element.append(...children);
  return element;
}

export function svg(tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  const element = setAttributes(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes);
  element.append(...children);
  return element;
}

export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** A part of the side panel that can be folded away. */
export function card(title: string, note: Child, ...body: Child[]): HTMLElement {
  const summary = html(
    'summary',
    {},
    html('h2', { title }, title),
    html('span', { class: 'muted' }, html('bdi', { dir: 'ltr' }, note)),
  );
  return html('details', { class: 'card', open: '' }, summary, ...body);
}

/** Sizes a canvas's pixels to its box, clears it, and returns a pen that works in CSS pixels. */
export function freshPen(canvas: HTMLCanvasElement, width: number, height: number): CanvasRenderingContext2D {
  const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const pen = canvas.getContext('2d');
  if (pen === null) throw new Error('this browser cannot draw on a canvas');
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.globalAlpha = pen.lineWidth = 1;
  pen.font = '11px system-ui, sans-serif';
  pen.lineJoin = pen.lineCap = 'round';
  return pen;
}

/** Calls `move` while a pointer that went down on the element is held. */
export function onDrag(element: HTMLElement, move: (event: PointerEvent, across: number, down: number) => void): void {
  let last: PointerEvent | undefined;
  const follow = (event: PointerEvent): void => {
    if (last === undefined || !element.hasPointerCapture(event.pointerId)) return;
    move(event, event.clientX - last.clientX, event.clientY - last.clientY);
    last = event;
  };
  element.addEventListener('pointerdown', (event) => {
    element.setPointerCapture(event.pointerId);
    follow((last = event));
  });
  element.addEventListener('pointermove', follow);
}

/** Makes a part of a picture a button, for the pointer and the keyboard. */
export function asButton<Kind extends SVGElement>(element: Kind, label: string, press: () => void): Kind {
  element.addEventListener('click', press);
  element.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' && event.key !== ' ') return;
    event.preventDefault();
    press();
  });
  element.prepend(svg('title', {}, label));
  return setAttributes(element, { role: 'button', tabindex: 0, 'aria-label': label });
}

export function button(text: string, press: () => void, attributes: Attributes = {}): HTMLButtonElement {
  const element = html('button', attributes, text);
  element.addEventListener('click', press);
  return element;
}

export const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

export const percent = (weight: number): string => `${Math.round(weight * 100)}%`;

/** Four digits, but all of a whole part. */
export function numberText(value: number): string {
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e9)) return value.toExponential(1);
  return String(size >= 1000 ? Math.round(value) : Number(value.toPrecision(4)));
}
