// The colours are in style.css; canvases read them from there.

const darkPreferred = matchMedia('(prefers-color-scheme: dark)');
const listeners: (() => void)[] = [];
const known = new Map<string, string>();
const seriesColours = 8;

export function colour(name: string): string {
  const value = known.get(name) ?? getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  known.set(name, value);
  return value;
}

/** The name of the colour for a node's or a plot's part. Each round starts further on, so that rings of eight differ. */
export const series = (index: number): string =>
  `series${(index + 3 * Math.floor(index / seriesColours)) % seriesColours}`;

export function onThemeChange(listener: () => void): void {
  listeners.push(listener);
}

function setTheme(dark: boolean): void {
  document.documentElement.dataset.theme = dark ? 'dark' : 'light';
  known.clear();
  for (const listener of listeners) listener();
}

export function toggleTheme(): void {
  setTheme(document.documentElement.dataset.theme !== 'dark');
}

export function followPreferredTheme(): void {
  darkPreferred.addEventListener('change', () => setTheme(darkPreferred.matches));
  setTheme(darkPreferred.matches);
}
