import { type KeyLabels, keyName } from "./key_names";
import type { Send } from "./state";

const activating = ["enter", "space"];
const scrolling = ["up", "down", "page_up", "page_down", "home", "end"];

/** Whether a key is for the focused control, and not for the game. */
function isTheBrowsers(key: string, target: EventTarget | null): boolean {
  if (!(target instanceof HTMLElement)) return false;
  if (target.closest("input, #chat-form, dialog:not([data-game-keys])")) return true;
  const control = target.closest("dialog, button");
  if (!control) return false;
  if (key === "tab" || key === "shift+tab") return true;
  // The client steers through a menu's entries itself.
  if (control.matches(".entry, #menu")) return false;
  return activating.includes(key) || (scrolling.includes(key) && target.closest("#help") !== null);
}

/** Passes keys to the client, and sees to it that none stays down. */
export function watchKeyboard(isActive: () => boolean, labels: KeyLabels, send: Send): void {
  window.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (!event.shiftKey) labels.learn(event.code, event.key);
    const bareKey = keyName(event.code, false);
    // The hint for help says "?", which is in another place on nearly every layout.
    const key = event.key === "?" ? "?" : keyName(event.code, event.shiftKey);
    if (!isActive() || !key || !bareKey) return;
    if (isTheBrowsers(key, event.target)) {
      // A key that was held to fire must not press the button that has just got the focus.
      const isButton = event.target instanceof HTMLButtonElement;
      if (event.repeat && isButton && activating.includes(key)) event.preventDefault();
      return;
    }
    event.preventDefault();
    // Tab is the game's, so this is the way from the game to the buttons.
    if (key === "shift+tab") {
      document.querySelector<HTMLElement>("#bar button:not([hidden])")?.focus();
      return;
    }
    send({ type: "input", phase: event.repeat ? "repeat" : "press", key, bareKey });
  });
  window.addEventListener("keyup", (event) => {
    // macOS tells of no release while Command is down.
    if (event.key === "Meta") send({ type: "release_all" });
    const key = keyName(event.code, false);
    if (key) send({ type: "input", phase: "release", key, bareKey: key });
  });
}
