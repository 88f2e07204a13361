// What passes between the page and the client, as JSON. glue/page_state.cpp writes the state, and
// glue/page_session.cpp reads the commands.

export interface Options {
  room: string;
  name: string;
  password: string;
  spectate: boolean;
  listRooms: boolean;
  key: string;
}

export interface Room {
  name: string;
  game: string;
  map: string;
  players: number;
  bots: number;
  spectators: number;
  /** Zero for a recording. */
  maxPlayers: number;
  needsPassword: boolean;
  halted: boolean;
}

export interface Status {
  state: "connecting" | "loading" | "playing" | "reconnecting" | "refused" | "ended";
  /** The name of a client::Cause. */
  cause: string;
  message: string;
  progress: number;
  /** Over, and with nothing left to send. */
  finished: boolean;
  room: string;
  rooms: Room[];
}

export function isOver(status: Status): boolean {
  return status.state === "refused" || status.state === "ended";
}

export interface Hint {
  keys: string;
  purpose: string;
}

export interface KeyButton {
  label: string;
  key: string;
}

export interface Controls {
  title: string;
  help: string;
  role: "player" | "spectator" | "replay";
  moves: boolean;
  hasTeams: boolean;
  paused: boolean;
  compares: boolean;
  inspects: boolean;
  briefHints: Hint[];
  allHints: Hint[];
  /** The game's buttons, which are held. */
  buttons: KeyButton[];
  /** What opens a menu or starts pointing. */
  openers: KeyButton[];
}

export interface Overlays {
  page: "none" | "help" | "scores" | "menu" | "leave";
  entry: number;
  typing: boolean;
  toTeam: boolean;
  /** What the player is asked to point at. */
  pointing: string | null;
}

export interface Menu {
  title: string;
  text: string[];
  position: "center" | "top" | "bottom" | "left" | "right";
  entries: { label: string; disabled: boolean }[];
}

export interface ChatLine {
  text: string;
  color: number;
  lifeMs: number;
}

/** Each part comes only when it has changed. */
export interface Changes {
  status?: Status;
  controls?: Controls;
  overlays?: Overlays;
  menu?: Menu;
  headline?: string;
  chat?: ChatLine[];
}

export type Pair = [number, number];
export type Phase = "press" | "repeat" | "release" | "move";

export type Command =
  /** A key or the mouse. `place` is in cells of the screen. */
  | { type: "input"; phase: Phase; key: string; bareKey: string; place?: Pair }
  | { type: "sticks"; move: Pair; aim: Pair }
  | { type: "select" | "pick"; entry: number }
  | { type: "open"; page: "help" | "scores" | "leave" }
  /** An empty text sends nothing. */
  | { type: "end_chat"; text: string; toTeam: boolean }
  | { type: "release_all" | "close" | "start_chat" | "toggle_minimap" | "leave" };

/** Returns why the command was refused, or an empty text. */
export type Send = (command: Command) => string;

export function keyCommand(phase: Phase, key: string): Command {
  return { type: "input", phase, key, bareKey: key };
}
