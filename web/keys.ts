import { byId, html } from './dom';

/** Keys as KeyboardEvent names them, how the help shows them, and what they do. `act` gets the index of the key. */
export type Binding = [keys: string[], shown: string, meaning: string, act: (index: number, shift: boolean) => void];

const momentary = 'button, summary, [role=button], [type=range], [type=checkbox]';

export const isTyping = ({ target }: KeyboardEvent): boolean =>
  target instanceof HTMLInputElement || target instanceof HTMLSelectElement;

/** Makes the keys work, and lists them in the help. */
export function bindKeys(bindings: Binding[]): void {
  const rows = bindings.map(([, shown, meaning]) => html('tr', {}, html('th', {}, shown), html('td', {}, meaning)));
  byId('keys').prepend(...rows);
  // A clicked control gives the focus back, so that Space plays instead of pressing it again.
  addEventListener('pointerup', ({ target }) => {
    if (target instanceof Element) target.closest<HTMLElement>(momentary)?.blur();
  });
  addEventListener('keydown', (event) => {
    const { target, key } = event;
    const presses = key === ' ' && target instanceof Element && target.matches('button, summary, [role=button]');
    if (isTyping(event) || presses || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    for (const [keys, , , act] of bindings) {
      const index = keys.indexOf(key.length === 1 ? key.toLowerCase() : key);
      if (index < 0) continue;
      event.preventDefault();
      act(index, event.shiftKey);
    }
  });
}
