import { button, clamp, html, setAttributes } from './dom';

/** At this scale a diagram's text is 11 pixels high. Only the user zooms out further. */
const leastReadable = 11 / 12;

interface Outlook {
  zoom?: number;
  isFull: boolean;
  scroll?: [number, number];
}

// By node, so that a diagram looks the same after a reload.
const outlooks = new Map<string, Outlook>();

addEventListener('keydown', ({ key }) => {
  if (key === 'Escape') document.querySelector<HTMLElement>('.card.full .enlarge')?.click();
});

/** The frame round a card's picture. It pans and zooms, and can fill the window. */
export class Viewport {
  readonly element = html('div', { class: 'viewport' });
  readonly tools: HTMLElement;
  private readonly outlook: Outlook;
  private picture: SVGElement | undefined;
  private size = [1, 1];
  private scale = 1;

  /** `draw` is called whenever the room changes, and calls `show`. */
  constructor(name: string, zooms: boolean, draw: (width: number, height: number, isFull: boolean) => void) {
    const outlook = (this.outlook = outlooks.get(name) ?? { isFull: false });
    outlooks.set(name, outlook);
    const enlarge = button('⤢', () => this.fill(!outlook.isFull), { class: 'enlarge', 'aria-label': 'Full window' });
    const zoomButtons = [
      button('−', () => this.zoom(0.8), { 'aria-label': 'Zoom out' }),
      button('+', () => this.zoom(1.25), { 'aria-label': 'Zoom in' }),
    ];
    this.tools = html('span', { class: 'tools' }, ...(zooms ? zoomButtons : []), enlarge);
    // A press inside a summary would also fold the card.
    this.tools.addEventListener('click', (event) => event.preventDefault());
    let drawn = '';
    this.redraw = (): void => {
      const { offsetWidth: width, offsetHeight: height } = this.element;
      const room = outlook.isFull ? `${width} ${height}` : `${width}`;
      if (width > 0 && room !== drawn) draw(width, outlook.isFull ? height : 300, outlook.isFull);
      drawn = room;
    };
    if (zooms) this.listen();
  }

  private readonly redraw: () => void;

  /** Once its card is in the page. Returns what undoes it. */
  open(): () => void {
    const { scroll } = this.outlook;
    this.element.closest('.card')?.classList.toggle('full', this.outlook.isFull);
    this.redraw();
    if (scroll) this.element.scrollTo(...scroll);
    const observer = new ResizeObserver(() => requestAnimationFrame(this.redraw));
    observer.observe(this.element);
    return () => observer.disconnect();
  }

  /** As large as fits the room, unless its text could then not be read. */
  show(picture: SVGElement, size: number[], room: number[]): void {
    [this.picture, this.size] = [picture, size];
    this.element.replaceChildren(setAttributes(picture, { viewBox: `0 0 ${size.join(' ')}` }));
    const fitting = Math.min(room[0] / size[0], room[1] / size[1]);
    this.rescale(this.outlook.zoom ?? clamp(fitting, leastReadable, this.outlook.isFull ? 1.3 : 1));
  }

  /** Scrolls to a part of the picture, unless it is in sight. */
  reveal(part: Element): void {
    const [inner, outer] = [part.getBoundingClientRect(), this.element.getBoundingClientRect()];
    const margin = 20;
    const isInside = (from: 'left' | 'top', to: 'right' | 'bottom'): boolean =>
      inner[from] > outer[from] + margin && inner[to] < outer[to] - margin;
    if (isInside('left', 'right') && isInside('top', 'bottom')) return;
    this.element.scrollBy(
      (inner.left + inner.right - outer.left - outer.right) / 2,
      (inner.top + inner.bottom - outer.top - outer.bottom) / 2,
    );
  }

  private rescale(scale: number): void {
    this.scale = scale;
    if (this.picture) setAttributes(this.picture, { width: this.size[0] * scale, height: this.size[1] * scale });
  }

  /** Keeps a point of the frame where it is. */
  private zoom(factor: number, x = this.element.clientWidth / 2, y = this.element.clientHeight / 2): void {
    const { element, scale } = this;
    const [left, top] = [element.scrollLeft + x, element.scrollTop + y];
    this.rescale((this.outlook.zoom = clamp(scale * factor, 0.1, 4)));
    element.scrollTo((left * this.scale) / scale - x, (top * this.scale) / scale - y);
  }

  private fill(isFull: boolean): void {
    Object.assign(this.outlook, { isFull, zoom: undefined });
    const card = this.element.closest('.card');
    card?.classList.toggle('full', isFull);
    card?.toggleAttribute('open', true);
    this.redraw();
  }

  private listen(): void {
    const { element } = this;
    element.addEventListener('scroll', () => (this.outlook.scroll = [element.scrollLeft, element.scrollTop]));
    // The pointer is not captured, so that a click still reaches a state.
    element.addEventListener('pointermove', ({ buttons, movementX, movementY, pointerType }) => {
      if (buttons === 1 && pointerType === 'mouse') element.scrollBy(-movementX, -movementY);
    });
    const turn = (event: WheelEvent): void => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const { left, top } = element.getBoundingClientRect();
      this.zoom(1.15 ** -Math.sign(event.deltaY), event.clientX - left, event.clientY - top);
    };
    element.addEventListener('wheel', turn, { passive: false });
  }
}

/** A card with a picture, which must be opened once it is in the page. */
export interface PictureCard {
  element: HTMLElement;
  viewport: Viewport;
}
