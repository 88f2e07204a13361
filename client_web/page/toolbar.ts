import { button, element, part, setText } from "./dom";
import type { KeyLabels } from "./key_names";
import { type Controls, type KeyButton, keyCommand, type Overlays, type Send } from "./state";

/** The purposes of the hints that a button stands for. */
const stockButtons = ["help", "scores", "chat", "leave"];
const arrows: Record<string, string> = { left: "←", right: "→", up: "↑", down: "↓" };

function watchingButtons({ role, paused, compares, inspects }: Controls): KeyButton[] {
  const buttons: [string, string][] = [];
  if (role === "replay") {
    buttons.push([paused ? "Play" : "Pause", "p"], ["−5 s", "left"], ["+5 s", "right"]);
    buttons.push(["−1 tick", ","], ["+1 tick", "."], ["Slower", "-"], ["Faster", "+"]);
    buttons.push(["Inspect", "e"]);
    if (compares) buttons.push(["Old or new", "v"]);
  }
  if (role !== "player") buttons.push(["Next player", "]"]);
  if (inspects) buttons.push(["Fields up", "up"], ["Fields down", "down"], ["Hide fields", "esc"]);
  return buttons.map(([label, key]) => ({ label, key }));
}

/** The bar under the match: a button for all that a key opens, and hints for the other keys. */
export class Toolbar {
  private readonly actions = part("actions");
  private keys: string[] = [];
  private page: Overlays["page"] = "none";

  constructor(
    private readonly send: Send,
    private readonly labels: KeyLabels,
  ) {
    part("open-chat").onclick = () => send({ type: "start_chat" });
    part("open-map").onclick = () => send({ type: "toggle_minimap" });
    part("pointing-cancel").onclick = () => send({ type: "close" });
    for (const page of ["scores", "help", "leave"] as const) {
      part(`open-${page}`).onclick = () =>
        send(this.page === page ? { type: "close" } : { type: "open", page });
    }
    // A click leaves the focus with the game, so that the next space fires and does not click again.
    part("bar").onmousedown = (event) => event.preventDefault();
  }

  setControls(controls: Controls): void {
    const buttons = [...controls.openers, ...watchingButtons(controls)];
    this.setActions(buttons);
    const covered = [...stockButtons, ...buttons.map(({ label }) => label.toLowerCase())];
    const hints = controls.role === "replay" ? [] : controls.briefHints;
    part("hints").replaceChildren(
      ...hints
        .filter(({ purpose }) => !covered.includes(purpose.toLowerCase()))
        .map(({ keys, purpose }) =>
          element("span", {}, element("kbd", {}, this.labels.translate(keys)), ` ${purpose} `),
        ),
    );
    for (const name of stockButtons) {
      const hint = controls.briefHints.find(({ purpose }) => purpose === name);
      this.showKey(part(`open-${name}`), hint?.keys);
    }
    part("open-chat").hidden = controls.role === "replay";
  }

  setOverlays({ page, pointing }: Overlays): void {
    this.page = page;
    part("open-scores").setAttribute("aria-pressed", String(page === "scores"));
    part("pointing").hidden = pointing === null;
    setText(part("pointing-label"), pointing ?? "");
  }

  private showKey(target: HTMLElement, key: string | undefined): void {
    const isKey = key !== undefined && !key.startsWith("mouse_");
    target.dataset.key = isKey ? (arrows[key] ?? this.labels.translate(key)) : "";
  }

  /** The buttons are kept, so that one whose label changes keeps the focus. */
  private setActions(buttons: KeyButton[]): void {
    this.keys = buttons.map(({ key }) => key);
    while (this.actions.childElementCount > buttons.length) this.actions.lastChild?.remove();
    buttons.forEach(({ label, key }, index) => {
      const kept = this.actions.children[index];
      const action =
        kept instanceof HTMLElement
          ? kept
          : this.actions.appendChild(button("", () => this.tap(this.keys[index] ?? "")));
      setText(action, label);
      this.showKey(action, key);
    });
  }

  private tap(key: string): void {
    this.send(keyCommand("press", key));
    this.send(keyCommand("release", key));
  }
}
