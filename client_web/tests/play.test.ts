import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { besideHero, heroPixels } from "./rig/hero";
import { build, patienceMs } from "./rig/program";
import { entityOf, press, says, scenario, shows } from "./rig/rig";

test("The whole page is under 500 kB when compressed", () => {
  const folder = join(build, "web");
  const files = readdirSync(folder);
  assert(files.includes("client.wasm"));
  const sizes = files.map((name) => gzipSync(readFileSync(join(folder, name))).length);
  const total = sizes.reduce((sum, size) => sum + size);
  assert(total < 500000, `it is ${total} bytes`);
});

scenario("A browser and a terminal see each other move, shoot and chat", async (rig) => {
  await rig.serve();
  const terminal = await rig.terminal("Tom");
  const page = await rig.join("Ada");

  await page.keyboard.down("KeyD");
  await terminal.until((line) => (entityOf("Ada", line)?.x ?? 0) > 9);
  await page.keyboard.down("KeyS");
  await shows(page, "way 1,1;");
  await page.keyboard.up("KeyD");
  await shows(page, "way 0,1;");
  await page.keyboard.up("KeyS");
  await shows(page, "way 0,0;");

  await page.keyboard.press("Space");
  await terminal.until((line) => entityOf("Ada", line)?.states.shots === 1);

  await page.keyboard.press("KeyT");
  await page.keyboard.type("wasd, hello");
  await page.keyboard.press("Enter");
  await terminal.until(({ chat }) => chat?.some(({ text }) => text === "wasd, hello"));
  terminal.write({ chat: "hello yourself" });
  await says(page, "Tom: hello yourself");

  // Space repeats while the question is up, and does not answer it.
  await page.keyboard.down("Space");
  await page.keyboard.press("Escape");
  await page.keyboard.down("Space");
  await page.keyboard.up("Space");
  await shows(page, /trigger up;\s+shots 2 /);
  await page.getByRole("dialog", { name: "Leave the match?" }).waitFor();
  await page.keyboard.press("Enter");
  await terminal.until(({ players }) => players?.length === 1);
  await says(page, "1 of 64 players");
});

scenario("Keys go by their places, and hints by what is printed on them", async (rig) => {
  await rig.serve();
  const page = await rig.join("Ada");
  const devtools = await page.context().newCDPSession(page);
  // The key in the place of W says Z on a French keyboard.
  await devtools.send("Input.dispatchKeyEvent", { type: "keyDown", code: "KeyW", key: "z" });
  await shows(page, "way 0,-1;");
  await says(page, "zasd");
  // Shift has come down meanwhile.
  const release = { type: "keyUp", code: "KeyW", key: "Z", modifiers: 8 } as const;
  await devtools.send("Input.dispatchKeyEvent", release);
  await shows(page, "way 0,0;");
});

scenario("The mouse aims, holds a button, and points at the very cell", async (rig) => {
  await rig.serve();
  const page = await rig.join("Ada", { deviceScaleFactor: 1.5 });
  await page.mouse.move(...(await besideHero(page, -4, 4)));
  await page.mouse.down();
  await shows(page, /trigger down;\s+shots 1 at -1,1;/);
  await page.mouse.move(...(await besideHero(page, 0, -4)));
  await shows(page, "shots 1 at 0,-1;");
  await page.mouse.up();
  await shows(page, "trigger up;");

  // The player stands in the middle of cell 8,6.
  await page.mouse.click(...(await besideHero(page, 3.4, 1.6)), { button: "right" });
  await shows(page, "mark 11,8;");
  await page.keyboard.press("KeyC");
  await says(page, "point on the map");
  await page.mouse.click(...(await besideHero(page, 3.6, 1.4)));
  await shows(page, "mark 12,7;");
});

scenario("A menu is used by keys and by the mouse, and its texts stay text", async (rig) => {
  await rig.serve();
  const page = await rig.join("Ada");
  const menu = page.getByRole("dialog", { name: "Shop" });
  await page.keyboard.press("KeyP");
  await menu.getByText("<script>alert(1)</script>").waitFor();
  await page.keyboard.press("ArrowDown");
  assert.equal(await page.locator(":focus").textContent(), "<i>Sword</i>");
  await page.keyboard.press("Enter");
  await shows(page, "gold 7;");
  await menu.waitFor({ state: "hidden" });

  await press(page, "Shop");
  await menu.getByRole("button", { name: "Crown", disabled: true }).click({ force: true });
  await press(page, "Bread");
  await shows(page, "gold 6;");

  await page.keyboard.press("F1");
  await page.getByRole("dialog", { name: "Yard <b>" }).getByText("<img src=x> Walk.").waitFor();
  await page.keyboard.press("Escape");
  await page.keyboard.down("KeyA");
  await shows(page, "way -1,0;");
  assert.equal(await page.locator("img, i, body script").count(), 0);
});

scenario("Chat takes an input method and any script, and keeps a refused line", async (rig) => {
  await rig.serve();
  const terminal = await rig.terminal("<u>Tom</u>");
  const page = await rig.join("アダ");
  const devtools = await page.context().newCDPSession(page);
  await page.keyboard.press("Enter");
  const composition = { text: "にほん", selectionStart: 3, selectionEnd: 3 };
  await devtools.send("Input.imeSetComposition", composition);
  await page.keyboard.insertText("日本");
  await page.keyboard.insertText(" مرحبا 🙂");
  await page.keyboard.press("Enter");
  const heard = await terminal.until(({ chat }) => chat?.find(({ sender }) => sender === "アダ"));
  assert.equal(heard.text, "日本 مرحبا 🙂");

  terminal.write({ chat: "<img src=x onerror=alert(1)>" });
  await says(page, "<u>Tom</u>: <img src=x onerror=alert(1)>");

  await page.keyboard.press("KeyT");
  await page.keyboard.insertText("x".repeat(257));
  await page.keyboard.press("Enter");
  await says(page, "Not sent: a line of chat has 1 to 256 characters.");
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Enter");
  await terminal.until(({ chat }) => chat?.some(({ text }) => text === "x".repeat(256)));
});

scenario("The canvas has the device's pixels, and a player moves between cells", async (rig) => {
  await rig.serve();
  const page = await rig.join("Ada", { deviceScaleFactor: 1.25 });
  for (const viewport of [
    { width: 333, height: 555 },
    { width: 1111, height: 643 },
  ]) {
    await page.setViewportSize(viewport);
    await page.waitForFunction(({ width }) => {
      const canvas = document.querySelector<HTMLCanvasElement>("#screen");
      const shown = canvas?.getBoundingClientRect().width ?? 0;
      const isExact = Math.abs(shown * devicePixelRatio - (canvas?.width ?? 0)) < 0.1;
      return isExact && shown <= width && shown > width - 10;
    }, viewport);
  }

  await page.keyboard.down("KeyD");
  const offsets = new Set<number>();
  for (const limit = Date.now() + patienceMs; offsets.size < 5 && Date.now() < limit; ) {
    const { x, side } = await heroPixels(page);
    offsets.add(x % (side / 2));
  }
  assert.equal(offsets.size, 5);
});

scenario("Two fingers move and fire at once, and one buys and points", async (rig) => {
  await rig.serve();
  const viewport = { width: 390, height: 750 };
  const page = await rig.join("Ada", { viewport, hasTouch: true, isMobile: true });
  await page.getByRole("button", { name: "Mark" }).tap();
  await page.touchscreen.tap(...(await besideHero(page, 2, 5)));
  await shows(page, "mark 10,11;");

  await page.getByRole("button", { name: "Shop" }).tap();
  const bread = page.getByRole("button", { name: "Bread" });
  assert(((await bread.boundingBox())?.height ?? 0) >= 44);
  await bread.tap();
  await shows(page, "gold 9;");

  const finger = async (id: number, selector: string, right: number, down: number) => {
    const box = (await page.locator(selector).boundingBox()) ?? assert.fail(selector);
    return { id, x: box.x + box.width / 2 + right, y: box.y + box.height / 2 + down };
  };
  const devtools = await page.context().newCDPSession(page);
  const thumb = await finger(1, "#stick", 0, 45);
  await devtools.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [thumb] });
  for (const [type, right] of [
    ["touchStart", 0],
    ["touchMove", -50],
  ] as const) {
    const touchPoints = [thumb, await finger(2, "#buttons > :text('Fire')", right, 0)];
    await devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
  await shows(page, /way 0,1; trigger down;\s+shots 1 at -1,0;/);
  await devtools.send("Input.dispatchTouchEvent", { type: "touchCancel", touchPoints: [] });
  await shows(page, "way 0,0; trigger up;");
});

scenario(
  "A recording opens at its link, its timeline seeks, and it can be taken over",
  async (rig) => {
    const file = join(rig.folder, "match.tick");
    const flags = ["--game", "arena", "--bots", "2", "--ticks", "600", "--record", file, "--json"];
    assert.equal(await rig.run("sametick-server", ["simulate", ...flags]).status(), 0);
    await rig.listen(["replay", "serve", file, "--at", "100"]);
    const page = await rig.open();
    await shows(page, /paused .* tick 100\b/);
    await press(page, "+5 s");
    await shows(page, /tick 250\b/);
    await page.keyboard.press("Period");
    await shows(page, /tick 251\b/);

    const box = (await page.locator("#screen").boundingBox()) ?? assert.fail("no screen");
    await page.mouse.click(box.x + box.width * 0.7, box.y + box.height - 5);
    await shows(page, /tick [45]\d\d\b/);
    await press(page, "Play");
    await shows(page, /tick 600\b/);

    await rig.listen(["replay", "serve", file, "--at", "100", "--take-over"]);
    const player = await rig.open();
    await player.getByLabel("Your name").fill("Ada");
    await press(player, "Join replay");
    await says(player, "space fire");
  },
);
