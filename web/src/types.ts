/** What a viewer shows at first. Most options are flags of the command line, and take the same values. */
export interface Options {
  /** The text of a pattern file, in RLE or any other format that cellwright reads. */
  rle?: string;
  /** The name of a built-in pattern, such as `gosper-gun`, or an apgcode. With no pattern, the board is a soup. */
  pattern?: string;
  rule?: string;
  /** A finite board: `"100x80"`, or one number for a square. */
  size?: string | number;
  /** What lies beyond a finite board, such as `"dead"` or `"wrap"`. */
  edges?: string;
  /** The chance that a cell of the soup lives, such as `0.3` or `"30%"`. */
  density?: number | string;
  /** The exact number of live cells in the soup. */
  cells?: number;
  /** Makes the soup a patch of this size. */
  soup?: string | number;
  /** A seed gives the same soup in every browser and in the desktop program. */
  seed?: number | bigint | string;
  /** The board first runs to this generation, and pauses there. */
  generation?: number | bigint | string;
  /** The milliseconds between steps. 0 is flat out. */
  interval?: number;
  engine?: "auto" | "gpu" | "cpu" | "hashlife" | "streamlife" | "sparse" | "reference";
  paused?: boolean;
  /** A theme's name, such as `"light"`, or two colours, such as `"navy,gold"`. */
  theme?: string;
}

export interface State {
  generation: bigint;
  population: bigint;
  paused: boolean;
  rule: string;
  /** The engine that has the board now. */
  engine: string;
  graphics: "Canvas" | "WebGPU" | "WebGL 2";
}

/** Steers a viewer. Calls can be made at once, and are carried out in order. One that fails changes nothing. */
export interface Handle {
  /** Resolves once the first board is there. If the options are bad it rejects, and the board is empty. */
  readonly ready: Promise<void>;
  run(): Promise<State>;
  pause(): Promise<State>;
  /** Pauses, and advances by this many generations, or by one. */
  step(generations?: number | bigint): Promise<State>;
  /** Returns to the first generation. */
  reset(): Promise<State>;
  /** Replaces the board with the content of a pattern file. */
  load(pattern: string | Uint8Array): Promise<State>;
  state(): Promise<State>;
  /** The board as an RLE file. */
  rle(): Promise<string>;
  /** A hash of the live cells, which equals the one that `cellwright run` prints. */
  digest(): Promise<string>;
  /** An address that opens this board in the full page. */
  link(): Promise<string>;
  /** Removes the viewer, and frees its memory and its graphics. Later calls reject. */
  destroy(): void;
}
