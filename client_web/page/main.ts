import { Core } from "./core";
import { byId, part, setModal, setText } from "./dom";
import { setUpKeyDialog } from "./key_dialog";
import { addressOf, type RoomLink, readLink } from "./link";
import { Lobby } from "./lobby";
import { Match } from "./match";
import { messageOf } from "./messages";
import { Profile } from "./profile";

/** The address says where the player is, so that a reload and the back button do what they should. */
function run(core: Core): void {
  const profile = new Profile();
  const go = (link?: RoomLink) => {
    if (addressOf(link) !== location.href) history.pushState(null, "", addressOf(link));
    route();
  };
  const lobby = new Lobby(core, profile, go);
  const match = new Match(core, profile, () => go());
  const route = () => {
    const link = readLink();
    if (link && (link.spectate || profile.name)) {
      lobby.hide();
      match.start(link);
    } else {
      match.stop();
      lobby.show(link);
    }
  };
  setUpKeyDialog(core, profile);
  window.addEventListener("popstate", route);
  part("starting").hidden = true;
  route();
}

function fail(text: string): void {
  part("starting").hidden = true;
  setText(part("failure-text"), text);
  setModal(byId("failure", HTMLDialogElement), true);
}

part("failure-reload").onclick = () => location.reload();
for (const closer of document.querySelectorAll<HTMLElement>("dialog [data-closes]")) {
  closer.onclick = () => closer.closest("dialog")?.close();
}
window.addEventListener("error", ({ error, filename }) => {
  // Extensions have their own errors, which are none of the page's.
  if (error && filename.startsWith(location.origin)) fail(messageOf(error));
});
Core.load()
  .then(run)
  .catch((error: unknown) => {
    const advice = "The page needs WebAssembly, in Chrome 102, Firefox 102, Safari 16 or later.";
    fail(`${messageOf(error)} ${advice}`);
  });
