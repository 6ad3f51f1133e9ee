import { byId, clamp, onDrag } from './dom';

const keyStep = 24;

/** `sizeAt` gives the panel's pixels with its edge under the pointer; `keys` make it larger and smaller. */
function makeResizable(
  handle: HTMLElement,
  sizeAt: (x: number, y: number) => number,
  resize: (pixels: number) => void,
  keys: string[],
): void {
  onDrag(handle, ({ clientX, clientY }) => resize(sizeAt(clientX, clientY)));
  handle.addEventListener('keydown', (event) => {
    if (!keys.includes(event.key)) return;
    event.preventDefault();
    const { x, y, width, height } = handle.getBoundingClientRect();
    resize(sizeAt(x + width / 2, y + height / 2) + (event.key === keys[0] ? keyStep : -keyStep));
  });
}

export function setUpPanels(): void {
  const { style } = document.body;
  makeResizable(
    byId('divider'),
    (_, y) => innerHeight - y,
    (pixels) => style.setProperty('--timeline', `${clamp(pixels / innerHeight, 0.1, 0.8) * 100}vh`),
    ['ArrowUp', 'ArrowDown'],
  );
  makeResizable(
    byId('side-divider'),
    (x) => innerWidth - x,
    (pixels) => style.setProperty('--side', `clamp(280px, ${pixels}px, 100vw - 480px)`),
    ['ArrowLeft', 'ArrowRight'],
  );
}
