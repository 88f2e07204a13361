import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { enter, press, says, scenario, shows } from "./rig/rig";

scenario("The lobby lists the rooms, and is used by keyboard alone", async (rig) => {
  const config = join(rig.folder, "rooms.toml");
  writeFileSync(config, '[[room]]\nname = "a"\ngame = "arena"\nbots = 2\n[[room]]\nname = "b"\n');
  await rig.serve("--config", config);
  const page = await rig.open();
  await page
    .getByRole("listitem")
    .filter({ hasText: /Arena.*0 of 64 players · 2 bots/ })
    .waitFor();
  await page.getByRole("listitem").filter({ hasText: "Yard <b>" }).waitFor();

  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await says(page, "Give a name first.");
  await page.keyboard.type("n".repeat(33));
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await says(page, "a name has 1 to 32 characters");
  await page.keyboard.press("Control+a");
  await page.keyboard.type("Ada");
  for (let presses = 0; presses < 4; presses++) await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await shows(page, "Yard <b>");

  // Tab is the game's, so there must be another way out of it.
  await page.keyboard.press("Shift+Tab");
  await page.locator("#bar :focus").waitFor();
  await page.goBack();
  await page.getByLabel("Your name").waitFor();
});

scenario("A room asks for its password, and its link holds none", async (rig) => {
  await rig.serve("--password", "sesame");
  const page = await rig.open();
  await says(page, "needs a password");
  await enter(page, "Ada");
  const password = page.getByLabel("Password", { exact: true });
  await password.fill("barley");
  await password.press("Enter");
  await says(page, "Wrong password");
  await password.fill("sesame");
  await password.press("Enter");
  await shows(page, "gold 10;");
  await page.reload();
  await shows(page, "gold 10;");

  await press(page, "Share");
  const link = await page.getByLabel("Link").inputValue();
  assert.equal(link, `${rig.url}#room=main`);
  assert.equal(page.url(), link);

  const friend = await rig.open(new URL(link).hash);
  await friend.getByLabel("Your name").fill("Bo");
  await friend.keyboard.press("Enter");
  await friend.getByRole("dialog", { name: "This room needs a password" }).waitFor();
});

scenario("A visitor watches without a name, where that is allowed", async (rig) => {
  const server = await rig.serve();
  await rig.terminal("Tom");
  const page = await rig.open();
  await press(page, "Watch main");
  await shows(page, "following Tom");

  await server.stop();
  await rig.serve("--no-spectators");
  const refused = await rig.open("#room=main&watch");
  await says(refused, "The room takes no spectators");
  await refused.goto(`${rig.url}#room=nowhere&watch`);
  await says(refused, "No such room");
  await press(refused, "Back to the rooms");
  await says(refused, "Yard <b>");
});

scenario("A key carries a saved character to the terminal and to another browser", async (rig) => {
  await rig.serve();
  const page = await rig.join("Ada");
  await page.keyboard.press("KeyP");
  await page.keyboard.press("Digit2");
  await shows(page, "gold 7;");
  await page.goBack();
  await press(page, "Your key");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Export")]);
  const file = join(rig.folder, download.suggestedFilename());
  await download.saveAs(file);

  const terminal = await rig.terminal("Ada", file);
  await terminal.until(({ seat }) => seat?.gold === 7);
  await terminal.stop();

  const tom = await rig.terminal("Tom");
  tom.write({ choose: "buy", arguments: [8] });
  await tom.until(({ seat }) => seat?.gold === 2);
  await tom.stop();
  const other = await rig.open();
  await press(other, "Your key");
  await other.getByLabel("Or its 64 digits").fill("g".repeat(64));
  await press(other, "Replace my key");
  await says(other, "Not a secret key: expected 64 hexadecimal digits. Your key is unchanged.");
  await other.getByLabel("Or its 64 digits").clear();
  await other.getByLabel("A key file").setInputFiles(join(rig.folder, "Tom.key"));
  await other.locator("#key-text:valid").waitFor();
  await press(other, "Replace my key");
  await says(other, "The key is imported.");
  await other.keyboard.press("Escape");
  await enter(other, "Tom");
  await shows(other, "gold 2;");
});

scenario("A browser that stores nothing still plays, and is warned", async (rig) => {
  await rig.serve();
  const page = await rig.open();
  await page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
    localStorage.clear();
  });
  await page.reload();
  await says(page, "This browser does not let the page store it");
  await enter(page, "Ada");
  await shows(page, "gold 10;");
});
