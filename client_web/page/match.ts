import { Chat } from "./chat";
import { Connection } from "./connection";
import type { Core, Grid } from "./core";
import { part, setText } from "./dom";
import { KeyLabels } from "./key_names";
import { watchKeyboard } from "./keyboard";
import { type RoomLink, share } from "./link";
import { MenuDialog } from "./menu";
import { messageOf } from "./messages";
import { Pages } from "./pages";
import { watchPointer } from "./pointer";
import type { Profile } from "./profile";
import { Stage } from "./stage";
import type { Changes, Command, Controls, Overlays, Status } from "./state";
import { isOver } from "./state";
import { StatusView } from "./status_view";
import { Toolbar } from "./toolbar";
import { TouchControls } from "./touch";

/** Even a server with nothing to tell sends five datagrams a second. */
const silenceMs = 1500;
/** Without frames, as in a hidden tab, the client's news is still taken this often. */
const undrawnStepMs = 250;
const screenTextMs = 250;

/** One visit to a room, from connecting until the player goes back to the lobby. */
interface Visit {
  link: RoomLink;
  name: string;
  gavePassword: boolean;
  connection: Connection;
  status?: Status;
  controls?: Controls;
  overlays?: Overlays;
  isSilent?: boolean;
}

/** The match's part of the page. It joins input to the client, and the client's state to views. */
export class Match {
  private readonly send = (command: Command) => this.perform(command);
  private readonly focus = () => {
    if (this.visit && !document.querySelector("dialog[open], body.typing")) {
      this.stage.element.focus();
    }
  };
  private readonly view = part("match");
  private readonly stage = new Stage();
  private readonly labels = new KeyLabels(() => this.showControls());
  private readonly chat = new Chat(this.send, this.focus);
  private readonly menu = new MenuDialog(this.send, this.focus);
  private readonly pages = new Pages(this.send, this.focus);
  private readonly toolbar = new Toolbar(this.send, this.labels);
  private readonly touch = new TouchControls(this.send);
  private readonly statusView: StatusView;
  /** Tabs tell each other here when one has lost its seat. */
  private readonly tabs = new BroadcastChannel("sametick");
  private link: RoomLink | undefined;
  private visit: Visit | undefined;
  private isStepping = false;
  private steppedAt = 0;
  private describedAt = 0;
  private animation = 0;

  constructor(
    private readonly core: Core,
    private readonly profile: Profile,
    private readonly backToRooms: () => void,
  ) {
    this.statusView = new StatusView({ backToRooms, retry: (password) => this.retry(password) });
    watchKeyboard(() => this.visit !== undefined, this.labels, this.send);
    watchPointer(this.stage, this.send, this.focus);
    const releaseAll = () => this.send({ type: "release_all" });
    window.addEventListener("blur", releaseAll);
    document.addEventListener("visibilitychange", releaseAll);
    part("open-share").onclick = () => this.link && share(this.link);
    this.tabs.onmessage = ({ data }) => {
      if (this.visit && data === seatOf(this.visit) && this.visit.status?.cause !== "replaced") {
        this.chat.notify("Your seat has moved here from another tab, which has stopped playing.");
      }
    };
  }

  start(link: RoomLink): void {
    this.stop();
    this.link = link;
    this.view.hidden = false;
    const name = this.profile.name || `guest ${Math.floor(Math.random() * 9000) + 1000}`;
    // From now on the name is this tab's own, even if it came from another.
    if (this.profile.name) this.profile.name = name;
    const password = this.profile.password(link.room);
    const options = { ...link, name, password, key: this.profile.key, listRooms: false };
    try {
      const connection = new Connection(this.core, options, () => {
        if (performance.now() - this.steppedAt > undrawnStepMs) this.step();
      });
      this.visit = { link, name, connection, gavePassword: password !== "" };
      this.stage.reset((glyph) => connection.session.glyph(glyph));
    } catch (error) {
      this.profile.setPassword(link.room, "");
      this.statusView.end("You cannot join", messageOf(error));
      return;
    }
    this.focus();
    this.animate();
  }

  /** Gives up the seat. */
  stop(): void {
    const { visit } = this;
    this.visit = undefined;
    visit?.connection.close();
    cancelAnimationFrame(this.animation);
    this.view.hidden = true;
    this.statusView.hide();
    this.chat.reset();
    this.menu.show(undefined);
    this.pages.show("none");
    setText(part("screen-text"), "");
    setText(part("headline"), "");
  }

  private retry(password?: string): void {
    if (!this.link) return;
    if (password !== undefined) this.profile.setPassword(this.link.room, password);
    this.start(this.link);
  }

  private perform(command: Command): string {
    const refusal = this.visit?.connection.session.perform(command) ?? "";
    // What a press opens is shown at once: the next key may be meant for it, and a phone brings up
    // its keyboard only during a tap.
    const isMotion =
      command.type === "sticks" || (command.type === "input" && command.phase === "move");
    if (!isMotion) this.step();
    return refusal;
  }

  private animate(): void {
    this.animation = requestAnimationFrame(() => this.animate());
    this.step(this.stage.grid());
  }

  /** Moves the client on, draws it if there is a grid, and shows what else has changed. */
  private step(grid?: Grid): void {
    const { visit } = this;
    if (!visit || this.isStepping) return;
    const { session } = visit.connection;
    this.steppedAt = performance.now();
    const picture = session.frame(grid);
    if (picture && grid) this.stage.draw(picture, grid);
    if (picture && this.steppedAt - this.describedAt > screenTextMs) {
      this.describedAt = this.steppedAt;
      setText(part("screen-text"), readable(session.screenText()));
    }
    // A view may send a command while it is updated, and the next step shows what came of it.
    this.isStepping = true;
    try {
      this.show(visit, session.takeChanges());
    } finally {
      this.isStepping = false;
    }
    if (visit.status?.cause === "left") this.backToRooms();
  }

  private show(visit: Visit, { status, controls, overlays, menu, headline, chat }: Changes): void {
    if (controls) {
      visit.controls = controls;
      this.showControls();
    }
    if (menu) this.menu.setMenu(menu);
    if (headline !== undefined) setText(part("headline"), headline);
    for (const line of chat ?? []) this.chat.add(line);
    if (status) visit.status = status;
    if (overlays) visit.overlays = overlays;
    if (overlays || menu || status) this.showOverlays(visit);
    if (status?.cause === "wrong_password") this.profile.setPassword(visit.link.room, "");
    if (status?.cause === "replaced") this.tabs.postMessage(seatOf(visit));

    const isSilent = visit.connection.silenceMs() > silenceMs;
    if (visit.status && visit.status.cause !== "left" && (status || isSilent !== visit.isSilent)) {
      this.statusView.show(visit.status, isSilent, visit.gavePassword);
    }
    visit.isSilent = isSilent;
  }

  private showControls(): void {
    if (!this.visit?.controls) return;
    const { controls, link } = this.visit;
    document.title = `${controls.title} · ${link.room} · Sametick`;
    this.toolbar.setControls(controls);
    this.touch.update(controls);
    this.pages.describe(controls, this.labels);
    this.chat.setHasTeams(controls.hasTeams && controls.role === "player");
  }

  private showOverlays({ status, overlays }: Visit): void {
    if (!status || !overlays) return;
    const page = isOver(status) || status.state === "reconnecting" ? "none" : overlays.page;
    this.chat.setTyping(overlays.typing, overlays.toTeam);
    this.menu.show(page === "menu" ? overlays.entry : undefined);
    this.pages.show(page);
    this.toolbar.setOverlays(overlays);
  }
}

function seatOf({ link, name }: Visit): string {
  return JSON.stringify([link.room, name]);
}

/** The screen's words, without its frames, bars and minimap. */
function readable(screen: string): string {
  return screen
    .replace(/[\u2500-\u259f•●]/g, " ")
    .split("\n")
    .map((line) => line.trim().replace(/ +/g, " "))
    .filter((line) => line.length > 1)
    .join("\n");
}
