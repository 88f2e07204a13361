import { byId, element, onSubmit, part, setText } from "./dom";
import { cssColor } from "./picture";
import type { ChatLine, Send } from "./state";

const maxLines = 100;

/** The chat is HTML, so that the browser shapes any script, and its input methods work. */
export class Chat {
  private readonly log = part("chat-log");
  private readonly form = byId("chat-form", HTMLFormElement);
  private readonly input = byId("chat-input", HTMLInputElement);
  private readonly toTeam = byId("chat-team", HTMLInputElement);
  private readonly problem = part("chat-problem");

  constructor(
    private readonly send: Send,
    private readonly onClose: () => void,
  ) {
    onSubmit("chat-form", () => this.end(this.input.value.trim()));
    part("chat-cancel").onclick = () => this.end("");
    this.form.onkeydown = (event) => {
      // While an input method is at work, Escape is its own.
      if (event.key !== "Escape" || event.isComposing) return;
      event.stopPropagation();
      this.end("");
    };
  }

  reset(): void {
    this.log.replaceChildren();
    this.setTyping(false, false);
  }

  add({ text, color, lifeMs }: ChatLine): void {
    const line = element("p", { dir: "auto" }, text);
    line.style.color = cssColor(color);
    window.setTimeout(() => line.classList.add("old"), lifeMs);
    this.log.append(line);
    if (this.log.childElementCount > maxLines) this.log.firstElementChild?.remove();
    this.log.scrollTop = this.log.scrollHeight;
  }

  notify(text: string): void {
    this.add({ text, color: 0xffd75f, lifeMs: 12000 });
  }

  setHasTeams(hasTeams: boolean): void {
    part("chat-team-label").hidden = !hasTeams;
  }

  setTyping(isTyping: boolean, toTeam: boolean): void {
    if (isTyping === !this.form.hidden) return;
    this.form.hidden = !isTyping;
    document.body.classList.toggle("typing", isTyping);
    this.input.value = "";
    this.toTeam.checked = toTeam;
    setText(this.problem, "");
    this.log.scrollTop = this.log.scrollHeight;
    if (isTyping) {
      this.input.focus();
    } else {
      this.onClose();
    }
  }

  /** A line that is refused stays, to be mended or sent again. */
  private end(text: string): void {
    const refusal = this.send({ type: "end_chat", text, toTeam: this.toTeam.checked });
    setText(this.problem, refusal && `Not sent: ${refusal}.`);
  }
}
