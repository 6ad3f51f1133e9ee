import type { NodeInfo } from './description';
import { card, html, numberText, percent, setText } from './dom';
import type { Playhead } from './playhead';
import type { Report } from './report';

/** Every node with its weight in the output. A cached pose is opened only where it is first used. */
export function treeCard(report: Report, playhead: Playhead, nodes: NodeInfo[]): HTMLElement {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const opened = new Set<NodeInfo>();
  const list = html('ul', { class: 'tree' });
  const add = (node: NodeInfo, depth: number): void => {
    const [detail, share] = [html('span', { class: 'muted' }), html('span', { class: 'share' })];
    const name = html(
      'span',
      { class: 'name', style: `padding-left:${Math.min(depth, 12) * 9}px` },
      html('bdi', {}, node.name),
    );
    const row = html('li', { title: `${node.name}: ${node.type}` }, name, detail, share);
    list.append(row);
    playhead.onShow((frame) => {
      const [weight, current] = [node.weight, node.current].map((signal) => report.signals.at(signal, frame));
      const playing = node.clip === undefined ? node.parts[current] : `${node.clip} at ${current.toFixed(2)} s`;
      const alpha = report.signals.at(node.alpha, frame);
      const effect = weight >= 0 && alpha !== 1 ? `, alpha ${numberText(alpha)}` : '';
      row.classList.toggle('resting', weight <= 0);
      setText(detail, ((weight >= 0 && playing) || node.type.replace('_', ' ')) + effect);
      setText(share, weight < 0 ? '–' : percent(weight));
      share.style.setProperty('--share', percent(Math.max(weight, 0)));
    });
    if (opened.has(node)) return;
    opened.add(node);
    for (const child of node.children.flatMap((id) => byId.get(id) ?? [])) add(child, depth + 1);
  };
  add(nodes[0], 0);
  return card('Nodes', 'weight in the output', list);
}
