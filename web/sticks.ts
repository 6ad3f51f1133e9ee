import type { NodeInfo, SpaceInfo } from './description';
import { clamp, html } from './dom';
import { isTyping } from './keys';
import type { Change } from './live_run';
import type { Report } from './report';

/** Up, left, down and right, by where the keys lie, whatever the keyboard's language. */
const stickKeys = [
  ['KeyW', 'KeyA', 'KeyS', 'KeyD'],
  ['KeyI', 'KeyJ', 'KeyK', 'KeyL'],
];
const buttonKeys = ['KeyZ', 'KeyX', 'KeyC', 'KeyV'];
const deadZone = 0.15;

/** Where a stick, with x to the right and y ahead, puts a blend space's point. */
function pointOf({ axes }: SpaceInfo, aims: boolean, x: number, y: number): number[] {
  const push = Math.min(Math.hypot(x, y), 1);
  const along = ({ least, most }: SpaceInfo['axes'][0], part: number): number => {
    const still = clamp(0, least, most);
    return still + Math.abs(part) * ((part < 0 ? least : most) - still);
  };
  if (axes.length === 1) return [along(axes[0], axes[0].least >= 0 ? push : aims ? x : y)];
  const turn = axes.findIndex(({ least, most, wraps }) => wraps || (least <= -90 && most >= 90));
  if (aims || turn < 0 || axes[1 - turn].least < 0) return [along(axes[0], x), along(axes[1], y)];
  return axes.map((axis, index) => (index === turn ? (Math.atan2(x, y) * 180) / Math.PI : along(axis, push)));
}

/** Keys and a gamepad as two sticks, each of which moves a blend space's point, and four buttons. */
export class Sticks {
  readonly element = html('div');
  private readonly choices = ['W A S D, left stick', 'I J K L, right stick'].map((name) =>
    html('select', { 'aria-label': name }),
  );
  private readonly down = new Set<string>();
  private spaces: NodeInfo[] = [];
  private buttons: { name: string; holds: boolean }[] = [];
  private readonly pushes = ['0,0', '0,0'];
  private readonly pressed = buttonKeys.map(() => false);

  constructor(
    /** Letting go neither takes over nor ends a pause, so it does not `wake`. */
    private readonly actions: {
      change(change: Change, wakes: boolean): void;
      point(node: NodeInfo, at: number[], wakes: boolean): void;
    },
    isLive: () => boolean,
  ) {
    // Before the page's own keys, some of which these are.
    const press = (event: KeyboardEvent): void => {
      const isOurs = [...stickKeys.flat(), ...buttonKeys, 'ShiftLeft', 'ShiftRight'].includes(event.code);
      if (!isOurs || !isLive() || isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      this.down.add(event.code);
      this.read();
    };
    addEventListener('keydown', press, { capture: true });
    addEventListener('keyup', ({ code }) => this.down.delete(code) && this.read());
    addEventListener('blur', () => {
      this.down.clear();
      this.read();
    });
    addEventListener('gamepadconnected', () => setInterval(() => this.read(), 1000 / 60), { once: true });
    for (const choice of this.choices) choice.addEventListener('change', () => choice.blur());
  }

  load({ info }: Report): void {
    this.spaces = (info.nodes ?? []).filter(({ space }) => space !== undefined);
    const names = this.spaces.map(({ name }) => name);
    const rows = this.choices.map((choice, stick) => {
      const usual = this.spaces.find(({ aims }) => aims === (stick === 1))?.name ?? '';
      const chosen = choice.length > 0 && ['', ...names].includes(choice.value) ? choice.value : usual;
      choice.replaceChildren(...['', ...names].map((name) => html('option', { value: name }, name || 'nothing')));
      choice.value = chosen;
      return html('div', { class: 'control' }, html('span', {}, choice.ariaLabel ?? ''), html('span', {}, choice));
    });
    this.buttons = (info.controls?.inputs ?? [])
      .flatMap(({ name, kind }) => (kind === 'trigger' || kind === 'bool' ? { name, holds: kind === 'bool' } : []))
      .slice(0, buttonKeys.length);
    const hint = this.buttons.map(({ name }, index) => `${buttonKeys[index].at(-1)}: ${name}`).join(' · ');
    this.element.replaceChildren(...(names.length > 0 ? rows : []), html('div', { class: 'muted' }, hint));
  }

  private read(): void {
    const pad = navigator.getGamepads().find((each) => each !== null);
    const gently = this.down.has('ShiftLeft') || this.down.has('ShiftRight') ? 0.5 : 1;
    stickKeys.forEach((keys, stick) => {
      const [up, left, back, right] = keys.map((key) => Number(this.down.has(key)));
      const size = gently / Math.max(Math.hypot(right - left, up - back), 1);
      const [padX, padY] = [0, 1].map((axis) => pad?.axes[2 * stick + axis] ?? 0);
      const push = Math.hypot(padX, padY) > deadZone ? [padX, -padY] : [(right - left) * size, (up - back) * size];
      // In hundredths, so that a hand's tremble writes no keys.
      const [x, y] = push.map((part) => Math.round(part * 100) / 100 + 0);
      const node = this.spaces.find(({ name }) => name === this.choices[stick].value);
      if (`${x},${y}` !== this.pushes[stick] && node?.space)
        this.actions.point(node, pointOf(node.space, node.aims, x, y), x !== 0 || y !== 0);
      this.pushes[stick] = `${x},${y}`;
    });
    this.buttons.forEach(({ name, holds }, index) => {
      const isDown = this.down.has(buttonKeys[index]) || (pad?.buttons[index]?.pressed ?? false);
      if (isDown !== this.pressed[index] && (isDown || holds))
        this.actions.change({ name, value: [Number(isDown), 0, 0] }, isDown);
      this.pressed[index] = isDown;
    });
  }
}
