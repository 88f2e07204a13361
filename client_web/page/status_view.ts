import { byId, onSubmit, part, setModal, setText } from "./dom";
import { explain } from "./messages";
import { isOver, type Status } from "./state";

export interface StatusActions {
  /** With a password if the player has just given one. */
  retry(password?: string): void;
  backToRooms(): void;
}

/** Says why there is no play: a panel while the client waits, and a dialog once it has given up. */
export class StatusView {
  private readonly waiting = part("waiting");
  private readonly progress = byId("waiting-progress", HTMLProgressElement);
  private readonly ended = byId("ended", HTMLDialogElement);
  private readonly asking = byId("password", HTMLDialogElement);
  private readonly password = byId("password-input", HTMLInputElement);

  constructor(actions: StatusActions) {
    part("ended-retry").onclick = () => actions.retry();
    onSubmit("password-form", () => actions.retry(this.password.value));
    for (const id of ["waiting-back", "ended-back", "password-back"]) {
      part(id).onclick = actions.backToRooms;
    }
    this.ended.oncancel = this.asking.oncancel = actions.backToRooms;
  }

  hide(): void {
    this.waiting.hidden = true;
    this.ended.close();
    this.asking.close();
    this.password.value = "";
  }

  /** `isSilent` tells of a link that has gone quiet, before the client gives it up. */
  show(status: Status, isSilent: boolean, gavePassword: boolean): void {
    this.waiting.hidden = isOver(status) || (status.state === "playing" && !isSilent);
    if (status.cause === "wrong_password") {
      setText(part("password-problem"), gavePassword ? explain(status) : "");
      setModal(this.asking, true);
    } else if (status.cause === "replaced") {
      this.end("You are playing elsewhere", explain(status), "Play here");
    } else if (isOver(status)) {
      this.end(status.state === "refused" ? "You cannot join" : "Disconnected", explain(status));
    } else if (status.state === "reconnecting") {
      this.wait("Reconnecting", `${explain(status)} The page tries again for a minute.`);
    } else if (status.state === "playing") {
      this.wait("Waiting for the server", "Nothing has come from it for a moment.");
    } else if (status.state === "loading") {
      this.wait("Loading the map", "", status.progress);
    } else {
      this.wait("Connecting", location.host);
    }
  }

  end(title: string, text: string, retry = "Try again"): void {
    setText(part("ended-title"), title);
    setText(part("ended-text"), text);
    setText(part("ended-retry"), retry);
    setModal(this.ended, true);
  }

  private wait(title: string, text: string, progress?: number): void {
    setText(part("waiting-title"), title);
    setText(part("waiting-text"), text);
    if (progress === undefined) {
      this.progress.removeAttribute("value");
    } else {
      this.progress.value = progress;
    }
  }
}
