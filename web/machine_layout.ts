import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel, type Point } from '@dagrejs/dagre';

import { letter, type Lettering } from './lettering';

export interface Link {
  id: number;
  from: number;
  to: number;
}

export interface Box extends Point {
  width: number;
  height: number;
  name: Lettering;
}

export interface MachineLayout {
  width: number;
  height: number;
  /** By place, and by the id of a link. */
  boxes: Map<number, Box>;
  lines: Map<number, Point[]>;
}

// An edit seldom changes a diagram, and laying one out takes longer than the run does.
const known = new Map<string, MachineLayout>();
const mostKnown = 64;

/** Puts some of a machine's places in ranks, downward or across, with arrows that go round the boxes. */
export function layOut(names: string[], places: number[], links: Link[], across: boolean): MachineLayout {
  const key = JSON.stringify([places.map((place) => [place, names[place]]), links, across]);
  const found = known.get(key);
  if (found) return found;

  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  graph.setGraph({ rankdir: across ? 'LR' : 'TB', nodesep: 14, edgesep: 14, ranksep: 34, marginx: 10, marginy: 8 });
  const letterings = places.map((place) => letter(names[place], 112));
  letterings.forEach(({ width, height }, i) =>
    graph.setNode(`${places[i]}`, { width: width + 18, height: height + 10 }),
  );
  const loops = links.filter(({ from, to }) => from === to);
  const others = links.filter(({ from, to }) => from !== to);
  for (const { id, from, to } of others) graph.setEdge(`${from}`, `${to}`, {}, `${id}`);
  layout(graph);

  const boxes = new Map<number, Box>();
  places.forEach((place, i) => {
    const { x = 0, y = 0, width, height } = graph.node(`${place}`);
    boxes.set(place, { x, y, width, height, name: letterings[i] });
  });
  const lines = new Map(others.map(({ id, from, to }) => [id, graph.edge(`${from}`, `${to}`, `${id}`).points ?? []]));
  loops.forEach(({ id, from }, index) => {
    const box = boxes.get(from);
    if (box) lines.set(id, loopOn(box, loops.slice(0, index).filter((other) => other.from === from).length));
  });
  const { width = 0, height = 0 } = graph.graph();
  if (known.size === mostKnown) known.clear();
  const made = { width: width + (loops.length > 0 ? 12 : 0), height, boxes, lines };
  known.set(key, made);
  return made;
}

/** Round the box's top right corner; `lane` parts several. */
function loopOn({ x, y, width, height }: Box, lane: number): Point[] {
  const [right, top, reach] = [x + width / 2, y - height / 2, 9 + 3 * lane];
  return [
    { x: right - reach, y: top },
    { x: right - reach, y: top - reach },
    { x: right + reach, y: top - reach },
    { x: right + reach, y: top + reach },
    { x: right, y: top + reach },
  ];
}
