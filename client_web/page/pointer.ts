import type { Stage } from "./stage";
import type { Phase, Send } from "./state";

/** The bits of PointerEvent.buttons. A finger is the left one. */
const buttons = [
  [1, "mouse_left"],
  [2, "mouse_right"],
] as const;

/** Passes the mouse, or one finger on the map, to the client. */
export function watchPointer(stage: Stage, send: Send, focus: () => void): void {
  const surface = stage.element;
  let held = 0;
  let holder: number | undefined;

  // A second button that goes down or up comes as a move, so the buttons are compared each time.
  const update = (event: PointerEvent) => {
    if (event.type === "pointerdown" && holder === undefined) {
      holder = event.pointerId;
      surface.setPointerCapture(holder);
      focus();
    }
    if (holder === undefined ? event.pointerType === "touch" : event.pointerId !== holder) return;
    const now = holder === undefined || event.type === "pointercancel" ? 0 : event.buttons;
    const place = stage.placeOf(event);
    const report = (phase: Phase, key: string) =>
      send({ type: "input", phase, key, bareKey: key, place });
    const before = held;
    held = now;
    if (now === 0) holder = undefined;
    if (now === before) report(now & 1 ? "repeat" : "move", now & 1 ? "mouse_left" : "");
    for (const [bit, key] of buttons) {
      if ((now ^ before) & bit) report(now & bit ? "press" : "release", key);
    }
  };
  for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"] as const) {
    surface.addEventListener(type, update);
  }
  surface.addEventListener("contextmenu", (event) => event.preventDefault());
  // Or the click that brought up a dialog would take the focus back from it.
  surface.addEventListener("mousedown", (event) => event.preventDefault());
}
