import { type Core, Session } from "./core";
import { DatagramSocket } from "./socket";
import type { Options, Room, Status } from "./state";
import { isOver } from "./state";

const farewellLimitMs = 1200;
const longestSleepMs = 250;

/**
 * Gives a session its socket and its timer, as client::Driver does in a program. It runs on
 * datagrams too, so it stays connected in a hidden tab, whose timers are slowed.
 */
export class Connection {
  readonly session: Session;
  private readonly socket = new DatagramSocket((datagram) => {
    this.session.receive(datagram);
    this.serve();
  });
  private timer = 0;
  private isFreed = false;

  /** Throws for an option that is not valid. `onServed` is called after each datagram and timer. */
  constructor(
    core: Core,
    options: Options,
    private onServed: () => void,
  ) {
    this.session = new Session(core, options);
    this.timer = window.setTimeout(() => this.serve());
  }

  silenceMs(): number {
    return this.socket.silenceMs();
  }

  /** Gives up the seat, tells the server if it can, and frees the session. */
  close(): void {
    this.session.perform({ type: "leave" });
    const limit = performance.now() + farewellLimitMs;
    this.onServed = () => {
      if (this.session.takeChanges().status?.finished || performance.now() > limit) this.free();
    };
    window.clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.serve());
  }

  /** Stops at once, and leaves the seat to be kept. */
  free(): void {
    if (this.isFreed) return;
    this.isFreed = true;
    window.clearTimeout(this.timer);
    this.socket.close();
    this.session.free();
  }

  private serve(): void {
    for (let datagram = this.session.poll(); datagram; datagram = this.session.poll()) {
      this.socket.send(datagram);
    }
    const wait = Math.min(Math.ceil(this.session.deadline() - performance.now()), longestSleepMs);
    window.clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.serve(), wait);
    this.onServed();
  }
}

/** Resolves with the rooms, or with the status that says why there are none. */
export function listRooms(core: Core): Promise<Room[] | Status> {
  return new Promise((resolve) => {
    const options = { room: "", name: "guest", password: "", key: "" };
    const connection = new Connection(
      core,
      { ...options, spectate: false, listRooms: true },
      () => {
        const { status } = connection.session.takeChanges();
        if (!status || !isOver(status)) return;
        connection.close();
        resolve(status.cause === "done" ? status.rooms : status);
      },
    );
  });
}
