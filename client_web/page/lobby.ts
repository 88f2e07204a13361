import { listRooms } from "./connection";
import { type Core, Session } from "./core";
import { button, byId, element, onSubmit, part, setText } from "./dom";
import { type RoomLink, share } from "./link";
import { explain, messageOf } from "./messages";
import type { Profile } from "./profile";
import type { Room } from "./state";

const refreshMs = 5000;

function counted(count: number, noun: string): string {
  return count === 0 ? "" : `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function isRecording(room: Room): boolean {
  return room.maxPlayers === 0;
}

function factsOf(room: Room): string {
  return [
    isRecording(room) ? "a recording" : `${room.players} of ${room.maxPlayers} players`,
    counted(room.bots, "bot"),
    counted(room.spectators, "spectator"),
    room.needsPassword ? "needs a password" : "",
    room.halted ? "halted by an error" : "",
  ]
    .filter(Boolean)
    .join(" · ");
}

interface Card {
  item: HTMLElement;
  game: HTMLElement;
  facts: HTMLElement;
}

/** Asks for a name, and lists the rooms. */
export class Lobby {
  private readonly view = part("lobby");
  private readonly name = byId("name", HTMLInputElement);
  private readonly cards = new Map<string, Card>();
  private rooms: Room[] = [];
  private invitation: RoomLink | undefined;
  private timer = 0;
  private isAsking = false;
  /** A server that shows only a recording has nothing to choose, the first time. */
  private opensRecording = true;

  constructor(
    private readonly core: Core,
    private readonly profile: Profile,
    private readonly enter: (link: RoomLink) => void,
  ) {
    onSubmit("name-form", () => {
      const [only, second] = this.rooms;
      if (this.invitation) {
        this.join(this.invitation);
      } else if (only && !second) {
        this.join({ room: only.name, spectate: isRecording(only) });
      } else {
        part("rooms").querySelector("button")?.focus();
      }
    });
    onSubmit("other-form", () => {
      const room = byId("other-room", HTMLInputElement).value.trim();
      const password = byId("other-password", HTMLInputElement);
      profile.setPassword(room, password.value);
      password.value = "";
      this.join({ room, spectate: false });
    });
    setText(part("host"), location.host);
    part("key-warning").hidden = profile.keepsKey;
  }

  show(invitation?: RoomLink): void {
    this.invitation = invitation;
    this.view.hidden = false;
    document.title = "Sametick";
    this.name.value = this.profile.name;
    part("accept").hidden = !invitation;
    setText(part("accept"), `Join ${invitation?.room ?? ""}`);
    setText(part("name-problem"), "");
    this.name.focus();
    void this.refresh();
  }

  hide(): void {
    this.view.hidden = true;
    this.opensRecording = false;
  }

  private join(link: RoomLink): void {
    const name = this.name.value.trim();
    const problem = name ? this.problemWith(name) : link.spectate ? "" : "Give a name first.";
    setText(part("name-problem"), problem);
    this.name.setAttribute("aria-invalid", String(problem !== ""));
    if (problem) {
      this.name.focus();
      return;
    }
    if (name) this.profile.name = name;
    this.enter(link);
  }

  /** The client has the rules for names, and checks them as it is made. */
  private problemWith(name: string): string {
    try {
      const options = { room: "", password: "", key: "", spectate: false, listRooms: false };
      new Session(this.core, { ...options, name }).free();
      return "";
    } catch (error) {
      return messageOf(error);
    }
  }

  private async refresh(): Promise<void> {
    if (this.view.hidden || this.isAsking) return;
    window.clearTimeout(this.timer);
    if (!document.hidden || this.rooms.length === 0) {
      this.isAsking = true;
      const answer = await listRooms(this.core);
      this.isAsking = false;
      this.list(Array.isArray(answer) ? answer : []);
      const empty = "There is no room yet. If this server makes them on demand, name one below.";
      const note = Array.isArray(answer) ? (answer.length > 0 ? "" : empty) : explain(answer);
      setText(part("rooms-note"), note);
    }
    this.timer = window.setTimeout(() => void this.refresh(), refreshMs);
  }

  /** The cards are kept, so that a refresh does not take the focus from one. */
  private list(rooms: Room[]): void {
    this.rooms = rooms;
    const names = new Set(rooms.map(({ name }) => name));
    for (const [name, { item }] of this.cards) {
      if (!names.has(name) && this.cards.delete(name)) item.remove();
    }
    for (const room of rooms) {
      const card = this.cards.get(room.name) ?? this.addCard(room);
      setText(card.game, [room.game, room.map].filter(Boolean).join(" · "));
      setText(card.facts, factsOf(room));
    }
    const [only, second] = rooms;
    if (this.opensRecording && only && !second && isRecording(only)) {
      this.enter({ room: only.name, spectate: true });
    }
  }

  private addCard(room: Room): Card {
    const action = (label: string, act: () => void, className = "") => {
      const made = button(label, act, className);
      made.setAttribute("aria-label", `${label} ${room.name}`);
      return made;
    };
    const link = { room: room.name, spectate: isRecording(room) };
    const actions = element(
      "div",
      { className: "row" },
      action("Watch", () => this.join({ ...link, spectate: true })),
      action("Share", () => share(link)),
    );
    if (!isRecording(room)) actions.prepend(action("Join", () => this.join(link), "primary"));
    const game = element("p", { dir: "auto" });
    const facts = element("p", { className: "faint" });
    const about = element("div", {}, element("h3", { dir: "auto" }, room.name), game, facts);
    const card = { item: element("li", {}, about, actions), game, facts };
    part("rooms").append(card.item);
    this.cards.set(room.name, card);
    return card;
  }
}
