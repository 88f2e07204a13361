import { boldFlag, cssColor, glyphMask, wideFlag } from "./picture";

const fonts =
  'ui-monospace, "SF Mono", Menlo, "Cascadia Mono", Consolas, "DejaVu Sans Mono", monospace';
/** A monospaced font's advance, over its size. */
const usualAdvance = 0.6;
const slotsAcross = 24;
const outlineColor = "#080808";

/** The top and the height, as shares of a cell, and the opacity. Fonts leave gaps between these. */
const blocks: Record<string, [number, number, number]> = {
  "█": [0, 1, 1],
  "▀": [0, 0.5, 1],
  "▄": [0.5, 0.5, 1],
  "▓": [0, 1, 0.75],
  "▒": [0, 1, 0.55],
  "░": [0, 1, 0.35],
};

/** The arms of a line-drawing character: left, right, up and down. Fonts leave gaps here too. */
const lines: Record<string, string> = {
  "─": "lr",
  "━": "lr",
  "│": "ud",
  "╭": "rd",
  "╮": "ld",
  "╰": "ru",
  "╯": "lu",
};

export function context(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const found = canvas.getContext("2d");
  if (!found) throw new Error("this browser gives the page no canvas");
  return found;
}

/**
 * Each glyph in each of its colours, set once and then copied pixel for pixel. That is quicker than
 * setting text, and keeps a glyph of any font within its cell.
 */
export class GlyphAtlas {
  private readonly sheet = document.createElement("canvas");
  private readonly pen = context(this.sheet);
  private readonly slots = new Map<number, number>();

  /** `outlined` glyphs stand out from whatever they pass over. */
  constructor(
    readonly cell: number,
    private readonly textOf: (glyph: number) => string,
    private readonly outlined = false,
  ) {
    this.sheet.width = this.sheet.height = slotsAcross * 2 * cell;
  }

  /** `word` is a glyph's number with its flags. */
  draw(target: CanvasRenderingContext2D, word: number, ink: number, x: number, y: number): void {
    const side = 2 * this.cell;
    const width = word & wideFlag ? side : this.cell;
    // The flags go below the number, so that the key stays an exact integer.
    const key = ((word & glyphMask) * 4 + (word >> 28)) * 0x1000000 + ink;
    let slot = this.slots.get(key);
    const isNew = slot === undefined;
    if (slot === undefined) {
      if (this.slots.size === slotsAcross * slotsAcross) this.slots.clear();
      slot = this.slots.size;
      this.slots.set(key, slot);
    }
    const left = (slot % slotsAcross) * side;
    const top = Math.floor(slot / slotsAcross) * side;
    if (isNew) this.set(word, ink, left, top, width);
    target.drawImage(this.sheet, left, top, width, side, x, y, width, side);
  }

  private set(word: number, ink: number, left: number, top: number, width: number): void {
    const { pen } = this;
    const height = 2 * this.cell;
    const text = this.textOf(word & glyphMask);
    pen.save();
    pen.translate(left, top);
    pen.beginPath();
    pen.rect(0, 0, width, height);
    pen.clip();
    pen.clearRect(0, 0, width, height);
    pen.fillStyle = cssColor(ink);
    const block = blocks[text];
    const arms = lines[text];
    if (block) {
      pen.globalAlpha = block[2];
      pen.fillRect(0, block[0] * height, width, block[1] * height);
    } else if (arms) {
      this.setArms(arms, Math.max(Math.round(this.cell / (text === "━" ? 3 : 9)), 1));
    } else {
      this.setText(text, (word & boldFlag) !== 0, width);
    }
    pen.restore();
  }

  private setArms(arms: string, thickness: number): void {
    const { pen, cell } = this;
    const x = Math.floor((cell - thickness) / 2);
    const y = cell - Math.ceil(thickness / 2);
    if (arms.includes("l")) pen.fillRect(0, y, x + thickness, thickness);
    if (arms.includes("r")) pen.fillRect(x, y, cell - x, thickness);
    if (arms.includes("u")) pen.fillRect(x, 0, thickness, y + thickness);
    if (arms.includes("d")) pen.fillRect(x, y, thickness, 2 * cell - y);
  }

  private setText(text: string, isBold: boolean, width: number): void {
    const { pen, cell } = this;
    pen.font = `${isBold ? "bold " : ""}${cell / usualAdvance}px ${fonts}`;
    pen.textAlign = "center";
    const baseline = Math.round(cell * 1.56);
    if (this.outlined) {
      pen.strokeStyle = outlineColor;
      pen.lineJoin = "round";
      pen.lineWidth = cell / 3;
      pen.strokeText(text, width / 2, baseline, width + 1);
    }
    pen.fillText(text, width / 2, baseline, width + 1);
  }
}
