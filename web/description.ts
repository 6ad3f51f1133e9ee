// What the C++ beside this folder writes into a page.

/** An offset and a length in the payload. */
export type Bytes = [number, number];

export interface ColumnInfo {
  step: number;
  peak: boolean;
  count: number;
  bytes: Bytes;
}

export interface TableInfo {
  stride: number;
  columns: ColumnInfo[];
}

export interface FigureInfo {
  name: string;
  joints: { name: string; parent: number }[];
  curves: string[];
  firstJoint: number;
  firstCurve: number;
  placement: number;
}

export interface PrimitiveInfo {
  material: number;
  indices: Bytes;
  positions: Bytes;
  normals: Bytes;
  colours: Bytes;
  uvs: Bytes;
  bones: Bytes;
  weights: Bytes;
  targets: Bytes[];
}

export interface MeshInfo {
  joint: number;
  bones: number[];
  /** Each bone's inverse bind matrix, or a rigid mesh's offset. */
  matrices: Bytes;
  curves: string[];
  primitives: PrimitiveInfo[];
}

export interface ModelInfo {
  meshes: MeshInfo[];
  materials: { colour: Bytes; image: number }[];
  images: Bytes[];
}

export interface PlotInfo {
  group: string;
  name: string;
  /** `bool`, `trigger`, `request`, `rotator`, or else the unit. */
  kind: string;
  parts: string[];
  signal: number;
}

/** `from` and `to` count the states and then the conduits; -1 is `any`. */
export interface TransitionInfo {
  from: number;
  to: number;
  rule: string;
  fade: string;
}

export interface MachineInfo {
  /** What its engine calls `any`. */
  any: string;
  entry: number;
  conduits: string[];
  transitions: TransitionInfo[];
  exits: number[][];
  /** Signals, one for each of the current state's first exits, that index `Description.verdicts`. */
  firstVerdict: number;
  verdicts: number;
}

export interface SpaceInfo {
  axes: { value: string; least: number; most: number; wraps: boolean }[];
  /** Each axis's range is 0 to 1 here. `sample` is among the node's parts, or -1. */
  sites: { at: [number, number]; sample: number }[];
  triangles: number[][];
  edges: number[][];
  /** The first of an input and a position for each axis. */
  signal: number;
}

/** `weight`, `alpha`, `firstPart` and `current` are signals. A node that does not run has weight -1. */
export interface NodeInfo {
  id: number;
  name: string;
  type: string;
  children: number[];
  parts: string[];
  weight: number;
  /** How much of its own effect it has; 1 for most. */
  alpha: number;
  aims: boolean;
  firstPart: number;
  current: number;
  /** The group of the timeline that shows its parts' weights. */
  lane: 'states' | 'weights' | 'none';
  clip?: string;
  machine?: MachineInfo;
  space?: SpaceInfo;
}

export interface SocketInfo {
  name: string;
  /** The first of nine pose columns: position, direction and wanted direction. */
  pose: number;
  /** A signal, or -1 if it has no aim. */
  error: number;
}

export interface EventKind {
  type: string;
  node: number;
  name: string;
  source: string;
  /** The transitions that it went through. */
  legs: number[];
}

export interface FindingInfo {
  severity: 'error' | 'warning' | 'note';
  code: string;
  message: string;
  remedy: string;
  place: string;
  node?: string | null;
  /** Numbered as in the whole run. */
  frames?: [number, number];
}

export interface InputInfo {
  name: string;
  kind: 'float' | 'int' | 'bool' | 'trigger' | 'vector' | 'vector2' | 'rotator' | 'request';
  parts: string[];
  options: string[];
  /** Its default, as three numbers. */
  value: number[];
  /** A slider's range. */
  least: number;
  most: number;
}

export interface ControlsInfo {
  inputs: InputInfo[];
  constants: { name: string; value: number }[];
  /** The constants that a page has changed. */
  changed: string[];
}

export interface Description {
  title: string;
  subtitle: string;
  version: string;
  fps: number;
  firstFrame: number;
  frames: number;
  forward: [number, number, number];
  notes: string[];
  model: ModelInfo;
  figures: FigureInfo[];
  poses: TableInfo;
  signals: TableInfo;
  plots: PlotInfo[];
  findings: FindingInfo[];

  // Of a run.
  nodes?: NodeInfo[];
  sockets?: SocketInfo[];
  events?: { kinds: EventKind[]; entries: number[] };
  verdicts?: string[];
  /** Each request's. */
  options?: Record<string, string[]>;
  /** Only from `play`. */
  controls?: ControlsInfo;

  // Of a comparison.
  openAt?: number;
  /** The figure whose joints the model is bound to. */
  wearer?: number;
  /** For each of the wearer's joints, a 3 by 3 matrix from its axes to its partner's. Empty if they are the same. */
  axisChanges?: number[][];
  /** A signal: the first figure's joint that is furthest off, or -1. */
  worstJoint?: number;
}
