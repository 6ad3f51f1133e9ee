import type { ColumnInfo, TableInfo } from './description';

/** Reads what series.h describes. */
function unpack(column: ColumnInfo, bytes: Uint8Array): Float32Array {
  const values = new Float32Array(column.count);
  const bits = new Uint32Array(values.buffer);
  let at = 0;
  const next = (): number => {
    let number = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = bytes[at++];
      number += (byte & 127) * scale;
      if (!(byte >= 128)) return number;
    }
  };
  let value = 0;
  let slope = 0;
  for (let row = 0; row < values.length;) {
    const code = next();
    slope += code % 2 === 0 ? -code / 2 : (code - 1) / 2;
    const end = Math.min(row + (code === 1 ? next() : 1), values.length);
    for (; row < end; ++row) {
      value += slope;
      if (column.step > 0) values[row] = value * column.step;
      else bits[row] = value < 0 ? 2 ** 31 - value : value;
      if (row === 0) slope = 0;
    }
  }
  return values;
}

/** Columns of numbers by frame, counted from the page's first. Each is unpacked when it is first read. */
export class Table {
  readonly stride: number;
  private readonly unpacked: (Float32Array | undefined)[];

  constructor(
    private readonly info: TableInfo,
    private readonly payload: ArrayBuffer,
  ) {
    this.stride = info.stride;
    this.unpacked = info.columns.map(() => undefined);
  }

  /** A value for every `stride` frames, or a single one if it never changes. */
  values(index: number): Float32Array {
    const column = this.info.columns[index];
    return (this.unpacked[index] ??= unpack(column, new Uint8Array(this.payload, ...column.bytes)));
  }

  at(index: number, frame: number): number {
    const values = this.values(index);
    const row = this.info.columns[index].peak ? Math.ceil(frame / this.stride) : Math.floor(frame / this.stride);
    return values[Math.min(row, values.length - 1)];
  }

  /** On the line between the two kept rows around the frame. */
  between(index: number, frame: number): number {
    const values = this.values(index);
    const place = Math.min(frame / this.stride, values.length - 1);
    const row = Math.floor(place);
    return row === place ? values[row] : values[row] + (values[row + 1] - values[row]) * (place - row);
  }

  /** The least and the most value from one frame to another, both included. */
  extent(index: number, first: number, last: number): [number, number] {
    const values = this.values(index);
    const end = Math.min(Math.floor(last / this.stride), values.length - 1);
    let least = this.at(index, first);
    let most = this.at(index, last);
    if (least > most) [least, most] = [most, least];
    for (let row = Math.ceil(first / this.stride); row <= end; ++row) {
      if (values[row] < least) least = values[row];
      if (values[row] > most) most = values[row];
    }
    return [least, most];
  }
}

/** A table that is given its rows as they are made. */
export class GrowingTable extends Table {
  readonly width: number;
  private columns: Float32Array[];
  private rows = 0;

  constructor(info: TableInfo) {
    super(info, new ArrayBuffer(0));
    this.width = info.columns.length;
    this.columns = info.columns.map(() => new Float32Array(256));
  }

  append(row: Float32Array): void {
    this.columns = this.columns.map((column, index) => {
      const roomy = this.rows < column.length ? column : new Float32Array(2 * this.rows);
      if (roomy !== column) roomy.set(column);
      roomy[this.rows] = row[index];
      return roomy;
    });
    ++this.rows;
  }

  override values(index: number): Float32Array {
    return this.columns[index].subarray(0, this.rows);
  }
}
