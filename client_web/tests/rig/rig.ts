import assert from "node:assert/strict";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { build, Program, patienceMs } from "./program";
import { Relay } from "./relay";

export const yard = join(process.cwd(), "tests/yard");

interface Ready {
  address: string;
  web: string;
}

/** The parts of a line of `sametick headless` that the tests read. */
interface Heard {
  type: string;
  entities?: { x: number; y: number; player: number | null; states: Record<string, unknown> }[];
  players?: { name: string; number: number }[];
  chat?: { sender: string; text: string }[];
  seat?: Record<string, unknown>;
}

export type Terminal = Program<Heard>;

/** The entity of a player, as a terminal sees it. */
export function entityOf(name: string, { entities, players }: Heard) {
  const number = players?.find((player) => player.name === name)?.number;
  return entities?.find(({ player }) => player === number);
}

function findChromium(): string {
  const found = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);
  return process.env.CHROMIUM ?? found ?? assert.fail("put chromium on the PATH, or set CHROMIUM");
}

/** A real server, real terminal clients and a real browser, all on loopback. */
export class Rig {
  readonly folder = mkdtempSync(join(tmpdir(), "sametick-web-"));
  readonly relay = new Relay();
  /** Errors in the page, breaches of its policy, and requests to other hosts. */
  readonly faults: string[] = [];
  url = "";
  private address = "";
  private readonly programs: Program<unknown>[] = [];

  constructor(private readonly browser: Browser) {}

  run<Line>(name: string, flags: string[]): Program<Line> {
    const program = new Program<Line>(name, flags);
    this.programs.push(program);
    return program;
  }

  /** A later server takes the place of an earlier one, and has the same data folder. */
  serve(...flags: string[]): Promise<Program<Ready>> {
    const game = flags.includes("--game") ? [] : ["--game", yard];
    const data = flags.includes("--data") ? [] : ["--data", join(this.folder, "data")];
    return this.listen(["serve", "--http", "off", ...game, ...data, ...flags]);
  }

  async listen(command: string[]): Promise<Program<Ready>> {
    const flags = [...command, "--listen", "127.0.0.1:0", "--json"];
    const server = this.run<Ready>("sametick-server", flags);
    const { address, web } = await server.until((ready) => ready);
    this.address = address;
    this.relay.target = Number(web.split(":")[1]);
    this.url ||= await this.relay.listen();
    return server;
  }

  async terminal(name: string, keyFile = join(this.folder, `${name}.key`)): Promise<Terminal> {
    const files = ["--key-file", keyFile, "--known-servers", join(this.folder, "known")];
    const terminal = this.run<Heard>("sametick", [
      "headless",
      this.address,
      "--name",
      name,
      ...files,
    ]);
    await terminal.until(({ type }) => type === "tick");
    return terminal;
  }

  /** A new browser profile. */
  async open(fragment = "", options: BrowserContextOptions = {}): Promise<Page> {
    const context = await this.browser.newContext({
      viewport: { width: 1000, height: 600 },
      ...options,
    });
    context.setDefaultTimeout(patienceMs);
    context.on("weberror", (error) => this.faults.push(String(error.error())));
    context.on("console", (message) => {
      if (/Content Security Policy/.test(message.text())) this.faults.push(message.text());
    });
    context.on("request", (request) => {
      if (!request.url().includes(this.url)) this.faults.push(`asked for ${request.url()}`);
    });
    const page = await context.newPage();
    await page.goto(this.url + fragment);
    return page;
  }

  /** Goes through the lobby into the room `main`, and waits for play. */
  async join(name: string, options: BrowserContextOptions = {}): Promise<Page> {
    const page = await this.open("", options);
    await enter(page, name);
    await shows(page, "way 0,0;");
    await page.getByRole("button", { name: "Shop" }).waitFor();
    return page;
  }

  async photograph(name: string): Promise<void> {
    const pages = this.browser.contexts().flatMap((context) => context.pages());
    for (const [index, page] of pages.entries()) {
      const path = join(build, "../web-tests/failures", `${name} ${index + 1}.png`);
      await page.screenshot({ path }).catch(() => undefined);
    }
  }

  async close(): Promise<void> {
    await this.browser.close();
    await Promise.all(this.programs.map((program) => program.stop("SIGKILL")));
    this.relay.close();
    rmSync(this.folder, { recursive: true });
  }
}

export async function enter(page: Page, name: string): Promise<void> {
  await page.getByLabel("Your name").fill(name);
  await press(page, "Join main");
}

export function press(page: Page, name: string): Promise<void> {
  return page.getByRole("button", { name, exact: true }).click();
}

/** Waits until the screen, as a screen reader is given it, has a text. */
export function shows(page: Page, text: string | RegExp): Promise<void> {
  return page.locator("#screen-text", { hasText: text }).waitFor({ state: "attached" });
}

export function says(page: Page, text: string | RegExp): Promise<void> {
  return page.getByText(text).filter({ visible: true }).first().waitFor();
}

/** A test with a rig of its own. One that fails leaves screenshots in build/web-tests/failures. */
export function scenario(name: string, body: (rig: Rig) => Promise<void>): void {
  test(name, async () => {
    const rig = new Rig(await chromium.launch({ executablePath: findChromium() }));
    try {
      await body(rig);
      assert.deepEqual(rig.faults, []);
    } catch (error) {
      await rig.photograph(name);
      throw error;
    } finally {
      await rig.close();
    }
  });
}
