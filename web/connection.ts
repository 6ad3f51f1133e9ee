import { byId } from './dom';

export interface Message<Head> {
  head: Head;
  bytes: ArrayBuffer;
}

/** The server answered, and said why not. */
export class Refusal extends Error {}

export class ControlsTaken extends Refusal {}

/** Asks `posebake play`; lib/commands/play/answers.cpp has the topics, and message.h the form of an answer. */
export async function ask<Head>(topic: string, question: object = {}): Promise<Message<Head>> {
  const response = await fetch(topic, { method: 'POST', body: JSON.stringify(question) });
  if (!response.ok) throw new (response.status === 409 ? ControlsTaken : Refusal)(await response.text());
  const whole = await response.arrayBuffer();
  const end = 4 + new DataView(whole).getUint32(0, true);
  return { head: JSON.parse(new TextDecoder().decode(whole.slice(4, end))), bytes: whole.slice(end) };
}

const faults = new Map<string, string>();

/** Shows a message over the view until its source gives an empty one. */
export function showFault(source: 'load' | 'live', text: string): void {
  faults.set(source, text);
  const all = [...faults.values()].join('').trimEnd();
  Object.assign(byId('fault'), { textContent: all, hidden: all === '' });
}
