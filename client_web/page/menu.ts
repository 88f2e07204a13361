import { byId, element, part, setText } from "./dom";
import type { Menu, Send } from "./state";

/** A game's menu. The client keeps the selection, and the focus follows it. */
export class MenuDialog {
  private readonly dialog = byId("menu", HTMLDialogElement);
  private readonly list = part("menu-entries");
  private readonly entries: HTMLButtonElement[] = [];
  private isFollowing = false;

  constructor(
    private readonly send: Send,
    private readonly onClose: () => void,
  ) {
    part("menu-close").onclick = () => send({ type: "close" });
  }

  /** The buttons are kept, so that a menu that changes under a finger does not lose the tap. */
  setMenu({ title, text, position, entries }: Menu): void {
    setText(part("menu-title"), title);
    part("menu-text").replaceChildren(...text.map((line) => element("p", { dir: "auto" }, line)));
    this.dialog.dataset.position = position;
    for (const extra of this.entries.splice(entries.length)) extra.remove();
    entries.forEach(({ label, disabled }, index) => {
      const entry = this.entries[index] ?? this.addEntry(index);
      setText(entry, label);
      entry.setAttribute("aria-disabled", String(disabled));
    });
  }

  /** `selected` is undefined while no menu is open. */
  show(selected: number | undefined): void {
    if (selected === undefined) {
      if (!this.dialog.open) return;
      this.dialog.open = false;
      this.onClose();
      return;
    }
    this.dialog.open = true;
    const entry = this.entries[Math.min(selected, this.entries.length - 1)];
    this.list.querySelector(".selected")?.classList.remove("selected");
    entry?.classList.add("selected");
    if (document.activeElement instanceof HTMLInputElement) return;
    this.isFollowing = true;
    (entry ?? this.dialog).focus();
    this.isFollowing = false;
  }

  private addEntry(entry: number): HTMLButtonElement {
    const made = element("button", {
      type: "button",
      className: "entry",
      dir: "auto",
      onclick: () => this.send({ type: "pick", entry }),
      onfocus: () => this.isFollowing || this.send({ type: "select", entry }),
    });
    if (entry < 9) made.setAttribute("aria-keyshortcuts", String(entry + 1));
    this.entries.push(made);
    this.list.append(made);
    return made;
  }
}
