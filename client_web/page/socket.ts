/** Past this, datagrams are dropped as a full link would drop them. TCP alone would queue them. */
const maxQueuedBytes = 8192;
/** A socket that has brought nothing for this long is taken for dead, as after a change of network. */
const patienceMs = 5000;
const redialPauseMs = 500;

/** Carries datagrams to the server that the page came from, and dials whenever it has to. */
export class DatagramSocket {
  private socket: WebSocket | undefined;
  private dialedAt = Number.NEGATIVE_INFINITY;
  private heardAt = performance.now();
  private waiting: Uint8Array<ArrayBuffer> | undefined;

  constructor(private readonly onDatagram: (datagram: Uint8Array) => void) {}

  silenceMs(): number {
    return performance.now() - this.heardAt;
  }

  send(datagram: Uint8Array<ArrayBuffer>): void {
    const age = performance.now() - this.dialedAt;
    const isClosed = !this.socket || this.socket.readyState >= WebSocket.CLOSING;
    if (isClosed ? age > redialPauseMs : Math.min(age, this.silenceMs()) > patienceMs) this.dial();
    if (this.socket?.readyState !== WebSocket.OPEN) {
      this.waiting = datagram;
    } else if (this.socket.bufferedAmount < maxQueuedBytes) {
      this.socket.send(datagram);
    }
  }

  close(): void {
    if (!this.socket) return;
    this.socket.onopen = this.socket.onmessage = null;
    this.socket.close();
    this.socket = undefined;
  }

  private dial(): void {
    this.close();
    const address = new URL("play", location.href);
    address.protocol = location.protocol === "https:" ? "wss:" : "ws:";
    const socket = new WebSocket(address);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      if (this.waiting) socket.send(this.waiting);
      this.waiting = undefined;
    };
    socket.onmessage = ({ data }) => {
      if (!(data instanceof ArrayBuffer)) return;
      this.heardAt = performance.now();
      this.onDatagram(new Uint8Array(data));
    };
    this.socket = socket;
    this.dialedAt = performance.now();
  }
}
