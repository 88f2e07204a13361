import type { Status } from "./state";

/** What the client's own messages call the server. See glue/page_session.cpp. */
const placeholder = "0.0.0.0:0";

/** The client's own words for these speak of UDP, files or flags. */
const ownWords: Record<string, string> = {
  unreachable:
    "The server does not answer. It may be down, or something on the way blocks WebSockets.",
  timed_out: "The connection was lost.",
  server_stopped: "The server has stopped.",
  key_changed:
    "The server has come back with another key, so it no longer knows you. You can join it afresh.",
  wrong_version: "The server runs another version than this page. Reload the page.",
  replaced: "You joined again from another tab or device, and your seat has moved there.",
};

export function sentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}${/[.!?]$/.test(text) ? "" : "."}`;
}

/** Why there is no play, for the player. */
export function explain({ cause, message }: Status): string {
  return (
    ownWords[cause] ??
    sentence(message.replace(`${placeholder} refused: `, "").replace(placeholder, location.host))
  );
}

export function messageOf(error: unknown): string {
  return sentence(error instanceof Error ? error.message : String(error));
}
