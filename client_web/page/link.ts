import { byId, part, setText } from "./dom";

/** What a link says. It is all after the `#`, and has no place for a name, a key or a password. */
export interface RoomLink {
  room: string;
  spectate: boolean;
}

export function readLink(): RoomLink | undefined {
  const fields = new URLSearchParams(location.hash.slice(1));
  const room = fields.get("room");
  return room ? { room, spectate: fields.has("watch") } : undefined;
}

/** Without a room, it is the lobby's address. */
export function addressOf(link?: RoomLink): string {
  const base = location.origin + location.pathname;
  if (!link) return base;
  return `${base}#${new URLSearchParams({ room: link.room })}${link.spectate ? "&watch" : ""}`;
}

/** Shows a link, ready to be copied. */
export function share(link: RoomLink): void {
  const input = byId("share-link", HTMLInputElement);
  const outcome = part("share-outcome");
  input.value = addressOf(link);
  setText(outcome, "");
  part("share-copy").onclick = async () => {
    input.select();
    // A page over plain HTTP has no clipboard object, and only the older way works.
    const isCopied = await (navigator.clipboard?.writeText(input.value).then(
      () => true,
      () => false,
    ) ?? document.execCommand("copy"));
    setText(outcome, isCopied ? "Copied." : "The link is selected. Copy it from there.");
  };
  byId("share", HTMLDialogElement).showModal();
  input.select();
}
