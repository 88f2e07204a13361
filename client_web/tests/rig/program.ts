import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";

/** How long any condition may take. Only a test that fails waits this long. */
export const patienceMs = 60000;
/** The tests run in client_web. */
export const build = join(process.cwd(), "../build/release");

/** One of the built programs, which writes lines of JSON. */
export class Program<Line> {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly lines: Line[] = [];
  private readonly news = new EventEmitter();
  private readonly closed: Promise<unknown>;
  private isClosed = false;
  private log = "";

  constructor(name: string, flags: string[]) {
    this.child = spawn(join(build, "bin", name), flags);
    this.closed = once(this.child, "close").then(() => {
      this.isClosed = true;
      this.news.emit("news");
    });
    this.child.stderr.on("data", (text) => {
      this.log += text;
    });
    createInterface(this.child.stdout).on("line", (line) => {
      this.lines.push(JSON.parse(line));
      this.news.emit("news");
    });
  }

  write(line: object): void {
    this.child.stdin.write(`${JSON.stringify(line)}\n`);
  }

  /** Reads on until `pick` finds something in a line. */
  async until<Found>(pick: (line: Line) => Found | undefined | false): Promise<Found> {
    const signal = AbortSignal.timeout(patienceMs);
    for (;;) {
      for (let line = this.lines.shift(); line; line = this.lines.shift()) {
        const found = pick(line);
        if (found) return found;
      }
      if (this.isClosed || signal.aborted) throw new Error(`no line had ${pick}\n${this.log}`);
      await once(this.news, "news", { signal }).catch(() => undefined);
    }
  }

  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    this.child.kill(signal);
    await this.closed;
  }

  /** For a program that ends by itself. Gives its exit status. */
  async status(): Promise<number | null> {
    await this.closed;
    return this.child.exitCode;
  }
}
