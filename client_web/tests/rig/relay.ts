import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/**
 * The network between the browser and the server. Its port stays the same while servers come and go
 * on theirs, and it can fail as networks do.
 */
export class Relay {
  target = 0;
  private readonly sockets = new Set<Socket>();
  private readonly listener = createServer({ noDelay: true }, (browser) => {
    const server = connect({ port: this.target, host: "127.0.0.1", noDelay: true });
    this.pass(browser, server);
    this.pass(server, browser);
  });

  async listen(): Promise<string> {
    await once(this.listener.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.listener.address() as AddressInfo).port}/`;
  }

  /** The present connections stay open and carry nothing more, as after a change of network. */
  stall(): void {
    for (const socket of this.sockets) socket.unpipe();
  }

  cut(): void {
    for (const socket of this.sockets) socket.destroy();
  }

  close(): void {
    this.cut();
    this.listener.close();
  }

  private pass(from: Socket, to: Socket): void {
    this.sockets.add(from);
    from.pipe(to);
    from.on("error", () => to.destroy());
    from.on("close", () => {
      this.sockets.delete(from);
      to.end();
    });
  }
}
