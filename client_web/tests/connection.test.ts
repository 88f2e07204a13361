import { join } from "node:path";
import type { Page } from "playwright-core";
import { entityOf, press, says, scenario, shows } from "./rig/rig";

/** The count of shots belongs to the seat's entity, and is not saved with the player. */
async function shoot(page: Page, count: number): Promise<void> {
  await page.keyboard.press("Space");
  await shows(page, `shots ${count} `);
}

function playsAgain(page: Page): Promise<void> {
  return page.locator("#waiting[hidden]").waitFor({ state: "attached" });
}

scenario("A reload returns to the same seat", async (rig) => {
  await rig.serve();
  const page = await rig.join("Ada");
  await shoot(page, 1);
  await page.reload();
  await shows(page, "shots 1 ");
  await shoot(page, 2);
});

scenario("The page rides out a restart, and a key let go meanwhile is up", async (rig) => {
  const server = await rig.serve();
  const page = await rig.join("Ada");
  await shoot(page, 1);
  await page.keyboard.down("KeyD");
  await shows(page, "way 1,0;");
  await server.stop();
  await says(page, "The server has stopped.");
  await page.keyboard.up("KeyD");
  await rig.serve();
  await shows(page, /way 0,0;.*\s+shots 1 /);
  await playsAgain(page);
  await shoot(page, 2);
});

scenario("The page rides out a crash, and says so if another server comes back", async (rig) => {
  const first = await rig.serve();
  const page = await rig.join("Ada");
  await first.stop("SIGKILL");
  await says(page, "The connection was lost.");
  const second = await rig.serve();
  await playsAgain(page);
  await shoot(page, 1);

  await second.stop();
  await rig.serve("--data", join(rig.folder, "other"));
  await says(page, "The server has come back with another key");
  await press(page, "Try again");
  await shows(page, "shots 0 ");
});

scenario("A link that is cut, or goes silent, is dialled again", async (rig) => {
  await rig.serve();
  const page = await rig.join("Ada");
  await shoot(page, 1);
  rig.relay.cut();
  await page.keyboard.down("KeyS");
  await shows(page, "way 0,1;");

  rig.relay.stall();
  await page.locator("#waiting:not([hidden])").waitFor({ state: "attached" });
  await page.keyboard.up("KeyS");
  await shows(page, "way 0,0;");
  await playsAgain(page);
  await shoot(page, 2);
});

scenario("A hidden tab lets go of its keys, and stays connected without frames", async (rig) => {
  await rig.serve();
  const terminal = await rig.terminal("Tom");
  const page = await rig.join("Ada");
  await page.keyboard.down("KeyD");
  await terminal.until((line) => entityOf("Ada", line)?.states.way === "1,0");
  // A browser under test never hides a tab, so this does to the page what hiding would.
  await page.evaluate(() => {
    const setTimer = window.setTimeout;
    Object.assign(window, {
      requestAnimationFrame: () => 0,
      setTimeout: (run: () => void) => setTimer(run, 60000),
    });
    document.dispatchEvent(new Event("visibilitychange"));
  });
  await terminal.until((line) => entityOf("Ada", line)?.states.way === "0,0");
  terminal.write({ chat: "still there?" });
  await page.getByText("Tom: still there?").waitFor({ state: "attached" });
});

scenario("A second tab takes the seat, and both tabs say so", async (rig) => {
  await rig.serve();
  const first = await rig.join("Ada");
  await shoot(first, 1);
  const second = await first.context().newPage();
  await second.goto(first.url());
  await says(second, "Your seat has moved here from another tab");
  await shows(second, "shots 1 ");
  await says(first, "You joined again from another tab or device");

  await press(first, "Play here");
  await says(second, "You are playing elsewhere");
  await shows(first, "shots 1 ");
  await shoot(first, 2);
});
