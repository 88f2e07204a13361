// Keys go by their places, and are named as on a US keyboard, which is how games and the client's
// bindings spell them.

const named: Record<string, string> = {
  Space: "space",
  Enter: "enter",
  NumpadEnter: "enter",
  Tab: "tab",
  Backspace: "backspace",
  Escape: "esc",
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
  Home: "home",
  End: "end",
  PageUp: "page_up",
  PageDown: "page_down",
  Insert: "insert",
  Delete: "delete",
  F1: "f1",
  F2: "f2",
  F3: "f3",
  F4: "f4",
};

/** Without shift, and with it. */
const signs: Record<string, string> = {
  Backquote: "`~",
  Minus: "-_",
  Equal: "=+",
  BracketLeft: "[{",
  BracketRight: "]}",
  Backslash: "\\|",
  Semicolon: ";:",
  Quote: "'\"",
  Comma: ",<",
  Period: ".>",
  Slash: "/?",
  NumpadAdd: "++",
  NumpadSubtract: "--",
  NumpadMultiply: "**",
  NumpadDivide: "//",
  NumpadDecimal: "..",
};
for (let digit = 0; digit <= 9; digit++) {
  signs[`Digit${digit}`] = `${digit}${")!@#$%^&*("[digit]}`;
  signs[`Numpad${digit}`] = `${digit}${digit}`;
}

/** Undefined for a key that cannot be bound. */
export function keyName(code: string, shift: boolean): string | undefined {
  const sign = signs[code];
  if (sign) return sign[shift ? 1 : 0];
  const name = /^Key[A-Z]$/.test(code) ? code.slice(3).toLowerCase() : named[code];
  return name && shift ? `shift+${name}` : name;
}

interface LayoutSource {
  keyboard?: { getLayoutMap?(): Promise<Map<string, string>> };
}

/**
 * What is printed on this keyboard's keys, so that hints can say "zqsd" where that is true. Only
 * Chromium tells, and only over HTTPS. Elsewhere each key is learnt when it is first pressed.
 */
export class KeyLabels {
  private readonly printed = new Map<string, string>();

  constructor(private readonly onChange: () => void) {
    (navigator as LayoutSource).keyboard
      ?.getLayoutMap?.()
      .then((layout) => {
        for (const [code, character] of layout) this.learn(code, character);
      })
      // A browser may refuse, and the keys are then learnt one by one.
      .catch(() => undefined);
  }

  learn(code: string, character: string): void {
    const name = keyName(code, false);
    const label = character.toLowerCase();
    // Digits are printed on their keys even where they need shift.
    if (name?.length !== 1 || /^(Digit|Numpad)/.test(code) || [...character].length !== 1) return;
    if ((this.printed.get(name) ?? name) === label) return;
    this.printed.set(name, label);
    this.onChange();
  }

  /** Rewrites the keys of a hint, such as "wasd, arrows" or "T". */
  translate(keys: string): string {
    const relabel = (character: string) => {
      const label = this.printed.get(character.toLowerCase()) ?? character;
      return /[A-Z]/.test(character) ? label.toUpperCase() : label;
    };
    return keys.replace(/(^| )(wasd|hjkl|yubn|\S)(?=,? |$)/gi, (word) =>
      [...word].map(relabel).join(""),
    );
  }
}
