// The client, built as WebAssembly. glue/exports.cpp is the other side of these calls.

import { imports } from "./libraries";
import { type Picture, readPicture } from "./picture";
import type { Changes, Command, Options } from "./state";

interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  argument_buffer(size: number): number;
  last_error(): number;
  read_key(): number;
  session_open(now: number): number;
  session_close(session: number): void;
  session_receive(session: number, now: number): void;
  session_poll(session: number, now: number): number;
  session_datagram(): number;
  session_deadline(session: number): number;
  session_perform(session: number, now: number): number;
  session_frame(session: number, now: number, columns: number, rows: number, cell: number): number;
  session_changes(session: number): number;
  session_glyph(session: number, glyph: number): number;
  session_text(session: number): number;
}

/** The screen's size in cells, and the width of a cell in device pixels. */
export interface Grid {
  columns: number;
  rows: number;
  cell: number;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export class Core {
  private constructor(readonly exports: Exports) {}

  static async load(): Promise<Core> {
    const bytes = (address: number, size: number | bigint) =>
      new Uint8Array(exports.memory.buffer, address, Number(size));
    const { instance } = await WebAssembly.instantiateStreaming(
      fetch("client.wasm"),
      imports(bytes),
    );
    const exports: Exports = instance.exports as unknown as Exports;
    exports._initialize();
    return new Core(exports);
  }

  /** The key in the text of a key file. Throws if there is none. */
  readKey(text: string): string {
    this.pass(text);
    return this.text(this.checked(this.exports.read_key()));
  }

  /** Sets the argument of the next call. */
  pass(argument: string | Uint8Array): void {
    const bytes = typeof argument === "string" ? encoder.encode(argument) : argument;
    const address = this.exports.argument_buffer(bytes.length);
    new Uint8Array(this.exports.memory.buffer).set(bytes, address);
  }

  text(address: number): string {
    const memory = new Uint8Array(this.exports.memory.buffer);
    return decoder.decode(memory.subarray(address, memory.indexOf(0, address)));
  }

  checked(address: number): number {
    if (address === 0) throw new Error(this.text(this.exports.last_error()));
    return address;
  }
}

/** Half of a surrogate pair would come out as an escape that is not valid JSON to C++. */
function json(value: Options | Command): string {
  return JSON.stringify(value, (_, item) =>
    typeof item === "string" ? item.replace(/\p{Surrogate}/gu, "\ufffd") : item,
  );
}

/** One client. Like the C++ beneath it, it has no socket. */
export class Session {
  private readonly exports: Exports;
  private readonly address: number;

  /** Throws for an option that is not valid. */
  constructor(
    private readonly core: Core,
    options: Options,
  ) {
    this.exports = core.exports;
    core.pass(json(options));
    this.address = core.checked(this.exports.session_open(performance.now()));
  }

  free(): void {
    this.exports.session_close(this.address);
  }

  receive(datagram: Uint8Array): void {
    this.core.pass(datagram);
    this.exports.session_receive(this.address, performance.now());
  }

  /** Does all that is due. Call it until it gives nothing. */
  poll(): Uint8Array<ArrayBuffer> | undefined {
    const size = this.exports.session_poll(this.address, performance.now());
    if (size === 0) return undefined;
    const address = this.exports.session_datagram();
    return new Uint8Array(this.exports.memory.buffer, address, size).slice();
  }

  deadline(): number {
    return this.exports.session_deadline(this.address);
  }

  perform(command: Command): string {
    this.core.pass(json(command));
    return this.core.text(this.exports.session_perform(this.address, performance.now()));
  }

  /** Without a grid nothing is drawn. The picture is valid until the next call of any kind. */
  frame({ columns, rows, cell }: Grid = { columns: 0, rows: 0, cell: 0 }): Picture | undefined {
    const words = this.exports.session_frame(this.address, performance.now(), columns, rows, cell);
    if (words === 0) return undefined;
    return readPicture(new Int32Array(this.exports.memory.buffer, words));
  }

  takeChanges(): Changes {
    return JSON.parse(this.core.text(this.exports.session_changes(this.address)));
  }

  /** This one leaves a picture valid. */
  glyph(number: number): string {
    return this.core.text(this.exports.session_glyph(this.address, number));
  }

  screenText(): string {
    return this.core.text(this.exports.session_text(this.address));
  }
}
