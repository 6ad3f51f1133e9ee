import type { InputInfo } from './description';
import { button, byId, card, clamp, html, setAttributes, setText } from './dom';
import type { Change } from './live_run';
import type { Report } from './report';

export interface ControlActions {
  change(change: Change): void;
  setConstants(constants: Record<string, number>): void;
  toggle(): void;
  restart(): void;
  save(name: string): void;
}

export const firesOnce = ({ kind }: InputInfo): boolean => kind === 'trigger' || kind === 'request';

const largest = 1e9;

/** A slider with a field beside it, which also takes numbers past the slider's ends. */
class Slider {
  readonly element: HTMLElement;
  private readonly range: HTMLInputElement;
  private readonly field: HTMLInputElement;

  constructor(
    name: string,
    private readonly isWhole: boolean,
    set: (value: number) => void,
  ) {
    this.range = html('input', { type: 'range', 'aria-label': name });
    this.field = html('input', { type: 'number', step: isWhole ? 1 : 'any', 'aria-label': `${name} as a number` });
    this.range.addEventListener('input', () => set(this.range.valueAsNumber));
    this.field.addEventListener('change', () => {
      if (!Number.isNaN(this.field.valueAsNumber)) set(clamp(this.field.valueAsNumber, -largest, largest));
    });
    this.field.addEventListener('keydown', ({ key }) => key === 'Enter' && this.field.blur());
    this.element = row(name, this.range, this.field);
  }

  span(least: number, most: number): void {
    const step = this.isWhole ? 1 : 10 ** Math.floor(Math.log10((most - least) / 100));
    const [min, max] = [Math.floor(least / step), Math.ceil(most / step)].map((steps) =>
      (steps * step).toPrecision(12),
    );
    setAttributes(this.range, { min, max, step });
  }

  show(value: number): void {
    for (const part of [this.range, this.field]) {
      if (document.activeElement !== part && part.valueAsNumber !== value) part.value = String(value);
    }
  }
}

function row(name: string, ...controls: HTMLElement[]): HTMLElement {
  return html('div', { class: 'control', 'data-name': name }, html('span', {}, name), html('span', {}, ...controls));
}

/** A control for each input and constant, and the buttons that start and save a live run. */
export class ControlsCard {
  private readonly rows = html('div', { class: 'control-rows' });
  private readonly headline = html('span');
  private readonly said = html('div', { id: 'said', role: 'status' });
  private readonly toggle: HTMLElement;
  private readonly whenLive: HTMLElement;
  private readonly saving: HTMLElement;
  private layout = '';
  private values = new Map<string, number[]>();
  private showers: (() => void)[] = [];
  private inputSliders: [name: string, slider: Slider][] = [];
  private constantSliders = new Map<string, Slider>();
  private constants: Record<string, number> = {};

  constructor(
    sticks: HTMLElement,
    private readonly actions: ControlActions,
  ) {
    const name = html('input', { id: 'recording', value: 'recording.yaml', 'aria-label': 'Name of the recording' });
    this.toggle = button('', () => actions.toggle(), { id: 'steer' });
    this.whenLive = button('Start again', () => actions.restart());
    this.saving = html(
      'div',
      { class: 'bar' },
      name,
      button('Save', () => actions.save(name.value), { id: 'save' }),
    );
    const bar = html('div', { class: 'bar' }, this.toggle, this.whenLive);
    byId('controls').append(card('Controls', this.headline, bar, this.saving, this.said, sticks, this.rows));
  }

  /** The controls stay as they are unless the graph's inputs changed, since one may be in the middle of a drag. */
  load({ info }: Report): void {
    const { inputs = [], constants = [], changed = [] } = info.controls ?? {};
    // A saved file takes the constants back.
    if (changed.length === 0) this.constants = {};
    const layout = JSON.stringify([
      inputs.map(({ name, kind, options }) => [name, kind, options]),
      constants.map(({ name }) => name),
    ]);
    if (layout !== this.layout) {
      [this.showers, this.inputSliders] = [[], []];
      this.constantSliders = new Map(constants.map(({ name }) => [name, this.constantSlider(name)]));
      const others = [...this.constantSliders.values()].map(({ element }) => element);
      const heading = others.length > 0 ? [html('div', { class: 'muted' }, 'Constants')] : [];
      this.rows.replaceChildren(...inputs.flatMap((input) => this.rowsOf(input)), ...heading, ...others);
    }
    this.layout = layout;
    for (const { name, least, most } of inputs) {
      for (const [, slider] of this.inputSliders.filter(([own]) => own === name)) slider.span(least, most);
    }
    for (const { name, value } of constants) {
      const slider = this.constantSliders.get(name);
      const reach = 2 * Math.abs(value) || 1;
      if (!(name in this.constants)) slider?.span(value < 0 ? -reach : 0, value < 0 ? 0 : reach);
      slider?.show(value);
    }
  }

  show(values: Map<string, number[]>, state: { isLive: boolean; hash?: string; canSave: boolean }): void {
    this.values = values;
    for (const show of this.showers) show();
    setText(this.headline, state.hash ?? 'touch one to take over');
    setText(this.toggle, state.isLive ? 'Back to the timeline' : 'Steer by hand');
    this.whenLive.hidden = !state.isLive;
    this.saving.hidden = !state.canSave;
  }

  tell(text: string): void {
    setText(this.said, text);
  }

  private constantSlider(name: string): Slider {
    return new Slider(name, false, (wanted) => {
      this.constants[name] = wanted;
      this.actions.setConstants(this.constants);
    });
  }

  private rowsOf(input: InputInfo): HTMLElement[] {
    const { name, kind, parts } = input;
    const send = (value: Change['value']): void => this.actions.change({ name, value });
    const now = (): number[] => this.values.get(name) ?? input.value;
    if (kind === 'trigger')
      return [
        row(
          name,
          button('fire', () => send([1, 0, 0])),
        ),
      ];
    if (kind === 'request') return [row(name, ...requestControls(input, send))];
    if (kind === 'bool') {
      const box = html('input', { type: 'checkbox', role: 'switch', 'aria-label': name });
      box.addEventListener('change', () => send([Number(box.checked), 0, 0]));
      this.showers.push(() => (box.checked = now()[0] !== 0));
      return [row(name, box)];
    }
    return (parts.length > 0 ? parts.map((part) => `${name}.${part}`) : [name]).map((label, part) => {
      const slider = new Slider(label, kind === 'int', (value) => send(now().with(part, value)));
      this.inputSliders.push([name, slider]);
      this.showers.push(() => slider.show(now()[part]));
      return slider.element;
    });
  }
}

function requestControls({ name, options }: InputInfo, send: (value: Change['value']) => void): HTMLElement[] {
  if (options.length === 0) {
    const field = html('input', { type: 'number', min: 0, step: 'any', value: 0, 'aria-label': name });
    return [field, button('request', () => send([clamp(field.valueAsNumber || 0, 0, largest), 0, 0]))];
  }
  if (options.length <= 3) return options.map((option) => button(option, () => send(option)));
  const choice = html(
    'select',
    { 'aria-label': name },
    html('option', {}, 'request…'),
    ...options.map((each) => html('option', {}, each)),
  );
  choice.addEventListener('change', () => {
    send(options[choice.selectedIndex - 1]);
    choice.selectedIndex = 0;
    choice.blur();
  });
  return [choice];
}
