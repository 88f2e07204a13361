import { byId, element, part, setModal, setText } from "./dom";
import type { KeyLabels } from "./key_names";
import type { Controls, Overlays, Send } from "./state";

/** The help, and the question before leaving. The client says which of them is open. */
export class Pages {
  private readonly help = byId("help", HTMLDialogElement);
  private readonly leave = byId("leave", HTMLDialogElement);
  private page: Overlays["page"] = "none";

  constructor(send: Send, onClose: () => void) {
    part("leave-yes").onclick = () => send({ type: "leave" });
    for (const dialog of [this.help, this.leave]) {
      dialog.onclose = () => {
        if (dialog.open) return;
        if (this.page === dialog.id) send({ type: "close" });
        onClose();
      };
    }
  }

  describe({ title, help, allHints }: Controls, labels: KeyLabels): void {
    setText(part("help-title"), title);
    setText(part("help-text"), help);
    part("help-keys").replaceChildren(
      ...allHints.map(({ keys, purpose }) =>
        element("div", {}, element("dt", {}, purpose), element("dd", {}, labels.translate(keys))),
      ),
    );
  }

  show(page: Overlays["page"]): void {
    this.page = page;
    setModal(this.help, page === "help");
    setModal(this.leave, page === "leave");
  }
}
