import { element, part } from "./dom";
import { type Controls, type KeyButton, keyCommand, type Pair, type Send } from "./state";

/** In CSS pixels: how far a thumb goes for a full push, and how far it may stray for none. */
const fullPush = 40;
const deadZone = 8;
const aimDeadZone = 18;

/** Follows one finger from where it lands on a control. `onEnd` is called however it leaves. */
function track(
  control: HTMLElement,
  onDrag: (way: Pair, isStart: boolean) => void,
  onEnd: () => void,
  origin = (event: PointerEvent): Pair => [event.clientX, event.clientY],
): void {
  let finger: { id: number; from: Pair } | undefined;
  const drag = (event: PointerEvent) => {
    if (event.pointerId !== finger?.id) return;
    const [x, y] = finger.from;
    onDrag([event.clientX - x, event.clientY - y], event.type === "pointerdown");
  };
  control.onpointerdown = (event) => {
    if (finger) return;
    event.preventDefault();
    finger = { id: event.pointerId, from: origin(event) };
    control.setPointerCapture(finger.id);
    control.classList.add("held");
    drag(event);
  };
  control.onpointermove = drag;
  const end = (event: PointerEvent) => {
    if (event.pointerId !== finger?.id) return;
    finger = undefined;
    control.classList.remove("held");
    onEnd();
  };
  control.onpointerup = control.onpointercancel = end;
  control.addEventListener("lostpointercapture", end);
  control.oncontextmenu = (event) => event.preventDefault();
}

/** A stick that moves, and the game's own buttons. A drag from a button aims while it is held. */
export class TouchControls {
  private readonly pad = part("pad");
  private readonly stick = part("stick");
  private readonly knob = part("knob");
  private move: Pair = [0, 0];
  private aim: Pair = [0, 0];
  private shown: KeyButton[] = [];

  constructor(private readonly send: Send) {
    const middle = (): Pair => {
      const { x, y, width, height } = this.stick.getBoundingClientRect();
      return [x + width / 2, y + height / 2];
    };
    track(
      this.stick,
      (way) => this.push(way),
      () => this.push([0, 0]),
      middle,
    );
    // A laptop with a touch screen gets the controls once a finger has used it.
    const { classList } = document.body;
    classList.toggle("touch", matchMedia("(pointer: coarse)").matches);
    window.addEventListener("pointerup", ({ pointerType }) => {
      if (pointerType === "touch") window.setTimeout(() => classList.add("touch"));
    });
  }

  update({ moves, role, buttons }: Controls): void {
    this.pad.hidden = !moves && role !== "player";
    if (JSON.stringify(buttons) === JSON.stringify(this.shown)) return;
    // A button that is taken away from under a finger never hears that it was let go.
    for (const { key } of this.shown) this.send(keyCommand("release", key));
    this.shown = buttons;
    part("buttons").replaceChildren(...buttons.map((button) => this.button(button)));
  }

  private push([x, y]: Pair): void {
    const length = Math.hypot(x, y);
    const scale = length < deadZone ? 0 : 1 / Math.max(length, fullPush);
    this.move = [x * scale, y * scale];
    this.knob.style.translate = this.move.map((share) => `${share * fullPush}px`).join(" ");
    this.sendSticks();
  }

  private sendSticks(): void {
    this.send({ type: "sticks", move: this.move, aim: this.aim });
  }

  private button({ label, key }: KeyButton): HTMLElement {
    const made = element("button", { type: "button", dir: "auto" }, label);
    track(
      made,
      ([x, y], isStart) => {
        if (isStart) this.send(keyCommand("press", key));
        const length = Math.hypot(x, y);
        if (length < aimDeadZone) return;
        this.aim = [x / length, y / length];
        this.sendSticks();
      },
      () => {
        this.aim = [0, 0];
        this.sendSticks();
        this.send(keyCommand("release", key));
      },
    );
    return made;
  }
}
