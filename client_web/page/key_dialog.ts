import type { Core } from "./core";
import { byId, element, onSubmit, part, setText } from "./dom";
import { messageOf } from "./messages";
import type { Profile } from "./profile";

/** Far more than a key with any white space around it. */
const maxFileBytes = 4096;

/** Exports and imports the player's key, in the form of the terminal client's key file. */
export function setUpKeyDialog(core: Core, profile: Profile): void {
  const text = byId("key-text", HTMLInputElement);
  const file = byId("key-file", HTMLInputElement);
  const outcome = part("key-outcome");

  part("key-insecure").hidden = isSecureContext;
  setText(
    part("key-command"),
    `sametick play ${location.host} --name NAME --key-file sametick.key`,
  );
  part("open-key").onclick = () => {
    text.value = file.value = "";
    setText(outcome, "");
    byId("key", HTMLDialogElement).showModal();
  };
  part("key-export").onclick = () => {
    const href = URL.createObjectURL(
      new Blob([`${profile.key}\n`], { type: "application/octet-stream" }),
    );
    element("a", { href, download: "sametick.key" }).click();
    // Some browsers read it only once the player has agreed to the download.
    window.setTimeout(() => URL.revokeObjectURL(href), 60000);
  };
  file.onchange = async () => {
    const chosen = file.files?.[0];
    if (chosen) text.value = (await chosen.slice(0, maxFileBytes).text()).trim();
  };
  onSubmit("key-form", () => {
    try {
      profile.key = core.readKey(text.value);
      text.value = file.value = "";
      setText(outcome, "The key is imported. You play with it from your next match on.");
    } catch (error) {
      setText(outcome, `${messageOf(error)} Your key is unchanged.`);
    }
  });
}
