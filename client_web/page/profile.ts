import { bytesToHex, randomBytes } from "@noble/hashes/utils";

/** One of the browser's stores. Where it is forbidden or full, values last as long as the page. */
class Store {
  private readonly unsaved = new Map<string, string>();

  constructor(private readonly storage: () => Storage) {}

  get(name: string): string | undefined {
    try {
      return this.unsaved.get(name) ?? this.storage().getItem(`sametick.${name}`) ?? undefined;
    } catch {
      return undefined;
    }
  }

  set(name: string, value: string): void {
    try {
      this.storage().setItem(`sametick.${name}`, value);
      this.unsaved.delete(name);
    } catch {
      this.unsaved.set(name, value);
    }
  }

  isSaved(name: string): boolean {
    return !this.unsaved.has(name);
  }
}

/** Who the player is. The key is the browser's, and passwords are forgotten with the tab. */
export class Profile {
  private readonly lasting = new Store(() => localStorage);
  private readonly tab = new Store(() => sessionStorage);

  /** In hexadecimal, as in the terminal client's key file. */
  get key(): string {
    const kept = this.lasting.get("key");
    if (kept && /^[0-9a-f]{64}$/.test(kept)) return kept;
    const key = bytesToHex(randomBytes(32));
    this.key = key;
    return key;
  }

  set key(key: string) {
    this.lasting.set("key", key);
  }

  get keepsKey(): boolean {
    return this.key !== "" && this.lasting.isSaved("key");
  }

  /** A tab keeps its own, so that a reload finds its seat whatever other tabs are called. */
  get name(): string {
    return this.tab.get("name") ?? this.lasting.get("name") ?? "";
  }

  set name(name: string) {
    this.tab.set("name", name);
    this.lasting.set("name", name);
  }

  password(room: string): string {
    return this.tab.get(`password.${room}`) ?? "";
  }

  setPassword(room: string, password: string): void {
    this.tab.set(`password.${room}`, password);
  }
}
